// Package number reads numbers as spreadsheets in any locale write them.
package number

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// The ways in which a cell fails to be a number.
var (
	ErrMissing   = errors.New("is not a finite number")
	ErrSyntax    = errors.New("is not a number")
	ErrAmbiguous = errors.New("could have a decimal comma or a decimal point; say which with --decimal")
)

// Parser reads the numbers of one column, which share a decimal mark. The zero
// value learns the mark from the cells it sees.
type Parser struct {
	Mark byte // '.' or ',' once it is known
	Hint byte // the mark to assume for 1,234 while no cell has settled it

	assumed byte // the mark that an earlier, ambiguous cell was read with
}

// Learn settles the decimal mark if cell can be read in only one way.
func (p *Parser) Learn(cell string) {
	if p.Mark != 0 || !strings.ContainsAny(cell, ".,") {
		return
	}
	cell = tidy(cell)
	_, point := read(cell, '.')
	_, comma := read(cell, ',')
	switch {
	case point && !comma:
		p.Mark = '.'
	case comma && !point:
		p.Mark = ','
	}
}

// Parse reads one cell. The result is finite.
func (p *Parser) Parse(cell string) (float64, error) {
	if x, whole, ok := plain(cell); ok && (whole || p.Mark == '.') {
		return x, nil
	}
	if p.Mark == '.' {
		if x, ok := strict(cell); ok {
			return x, nil
		}
	}
	if Missing(cell) {
		return 0, ErrMissing
	}
	p.Learn(cell)
	mark := p.Mark
	switch {
	case mark != 0 && p.assumed != 0 && mark != p.assumed:
		return 0, ErrAmbiguous
	case mark == 0 && strings.Contains(cell, ","):
		mark, p.assumed = p.Hint, p.Hint
	case mark == 0:
		mark = '.'
		if _, _, ok := plain(cell); ok {
			p.assumed = mark
		}
	}
	cell = tidy(cell)
	if x, ok := read(cell, mark); ok && mark != 0 {
		return x, nil
	}
	if Is(cell) {
		return 0, ErrAmbiguous
	}
	return 0, ErrSyntax
}

// Is reports whether cell is a finite number with either decimal mark.
func Is(cell string) bool {
	if _, _, ok := plain(cell); ok {
		return true
	}
	if _, ok := strict(cell); ok {
		return true
	}
	if !strings.ContainsAny(cell, "0123456789０１２３４５６７８９") {
		return false
	}
	cell = tidy(cell)
	_, ok := read(cell, '.')
	if !ok {
		_, ok = read(cell, ',')
	}
	return ok
}

// Missing reports whether cell is empty or stands for a number that is absent
// or not finite.
func Missing(cell string) bool {
	if len(cell) > len("-infinity") {
		return false
	}
	switch strings.ToLower(strings.TrimLeft(cell, "+-")) {
	case "", "na", "n/a", "<na>", "nan", "null", "none", "?", "inf", "infinity", "∞",
		"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!":
		return true
	}
	return false
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// plain reads short runs of digits with at most one point. Both the digits and
// the power of ten are exact, so one division rounds correctly.
func plain(cell string) (x float64, whole, ok bool) {
	if len(cell) == 0 || len(cell) >= len(powersOfTen) {
		return 0, false, false
	}
	var digits int64
	point, start := -1, 0
	if cell[0] == '-' {
		start = 1
	}
	for i := start; i < len(cell); i++ {
		switch c := cell[i]; {
		case c-'0' <= 9:
			digits = digits*10 + int64(c-'0')
		case c == '.' && point < 0:
			point = i
		default:
			return 0, false, false
		}
	}
	if start == 1 {
		digits = -digits
	}
	if point < 0 {
		return float64(digits), true, len(cell) > start
	}
	return float64(digits) / powersOfTen[len(cell)-1-point], false, len(cell) > start+1
}

// strict reads a number as a program writes one, such as -0.30000000000000004 or 1e-05.
func strict(cell string) (float64, bool) {
	for i := range len(cell) {
		if c := cell[i]; c-'0' > 9 && c != '.' && c != '-' && c != '+' && c|0x20 != 'e' { // strconv would take Go's own syntax
			return 0, false
		}
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil
}

var signsAndSpaces = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "'", " ", "\u2019", " ")

// tidy respells wide digits, unusual group marks and accountants' negatives,
// and takes off a currency sign.
func tidy(cell string) string {
	if strings.ContainsFunc(cell, func(r rune) bool { return r > '~' || r == '\'' }) {
		cell = signsAndSpaces.Replace(width.Narrow.String(cell))
	}
	sign, cell := "", trimMoney(cell)
	switch last := len(cell) - 1; {
	case last < 1:
	case cell[0] == '(' && cell[last] == ')':
		sign, cell = "-", cell[1:last]
	case cell[last] == '-':
		sign, cell = "-", cell[:last]
	case cell[0] == '-':
		sign, cell = "-", cell[1:]
	}
	return sign + trimMoney(cell)
}

func trimMoney(cell string) string {
	if r, size := utf8.DecodeRuneInString(cell); unicode.Is(unicode.Sc, r) {
		return strings.TrimLeft(cell[size:], " ")
	}
	if r, size := utf8.DecodeLastRuneInString(cell); unicode.Is(unicode.Sc, r) {
		return strings.TrimRight(cell[:len(cell)-size], " ")
	}
	return cell
}

// read parses cell with the given decimal mark. The other mark, or a space,
// may separate thousands.
func read(cell string, mark byte) (float64, bool) {
	if percent, ok := strings.CutSuffix(cell, "%"); ok && !strings.Contains(percent, "%") {
		x, ok := read(strings.TrimRight(percent, " "), mark)
		return x / 100, ok
	}
	groupMarks := ", "
	if mark == ',' {
		groupMarks = ". "
	}
	if mark == ',' || strings.ContainsAny(cell, groupMarks) {
		whole, fraction, cut := strings.Cut(cell, string(mark))
		if at := strings.IndexAny(whole, groupMarks); at >= 0 {
			groups := strings.Split(whole, whole[at:at+1])
			if lead := strings.TrimLeft(groups[0], "+-"); lead == "" || len(lead) > 3 || lead[0] == '0' {
				return 0, false
			}
			for _, group := range groups[1:] {
				if len(group) != 3 || strings.Trim(group, "0123456789") != "" {
					return 0, false
				}
			}
			whole = strings.Join(groups, "")
		}
		if cell = whole; cut {
			cell += "." + fraction
		}
	}
	return strict(cell)
}
