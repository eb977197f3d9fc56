// Package number reads numbers as spreadsheets in any locale write them.
package number

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/kith/kith/internal/base/missing"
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

	assumed byte   // the mark that an earlier, ambiguous cell was read with
	doubt   string // what that cell was, if it could well have had the other

	// What is known of a column whose points all have three digits after them.
	whole     bool // a cell has no mark
	ungrouped bool // and four digits or more
	padded    bool // a cell with a point ends in 0
}

// Learn settles the decimal mark if cell can be read in only one way.
func (p *Parser) Learn(cell string) {
	if p.Mark != 0 {
		return
	}
	if !strings.ContainsAny(cell, ".,") {
		if _, _, ok := plain(cell); ok {
			p.whole, p.ungrouped = true, p.ungrouped || len(strings.TrimPrefix(cell, "-")) > 3
		}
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
	case point:
		p.padded = p.padded || strings.HasSuffix(cell, "0")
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
	mark, doubtful := p.Mark, false
	switch {
	case mark != 0 && p.assumed != 0 && mark != p.assumed:
		return 0, ErrAmbiguous
	case mark != 0:
	case !strings.ContainsAny(cell, ".,"):
		mark = '.'
	case p.assumed != 0:
		mark = p.assumed
	case Is(cell):
		mark, doubtful = p.guess(cell)
		p.assumed = mark
	}
	if x, ok := read(tidy(cell), mark); ok && mark != 0 {
		if doubtful {
			p.doubt = fmt.Sprintf("%q was read as %v; --decimal names the decimal mark", cell, x)
		}
		return x, nil
	}
	if Is(cell) {
		return 0, ErrAmbiguous
	}
	return 0, ErrSyntax
}

// guess chooses the mark for a cell such as 1,300 or 1.300, or gives 0. A program
// that writes 12 does not write 1.300 for 1.3, so beside whole numbers that is a thousand.
func (p *Parser) guess(cell string) (mark byte, doubtful bool) {
	if strings.Contains(cell, ",") {
		return p.Hint, true
	}
	grouped := p.whole && !p.ungrouped && (p.padded || p.Hint == ',')
	if grouped && p.Hint != '.' {
		return ',', true
	}
	return '.', grouped || p.Hint == ','
}

// Doubt says how a cell was read that could have had the other mark, if one was.
func (p *Parser) Doubt() string { return p.doubt }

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

// Missing reports whether cell is missing, or stands for a number that is
// unknown or not finite.
func Missing(cell string) bool {
	if missing.Is(cell) {
		return true
	}
	cell = strings.TrimLeft(cell, "+-")
	return slices.ContainsFunc(notNumbers, func(word string) bool { return len(word) == len(cell) && strings.EqualFold(word, cell) })
}

var notNumbers = []string{"", "?", "nan", "inf", "infinity", "∞"}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// plain reads short runs of digits with at most one point. Both the digits and
// the power of ten are exact, so one division rounds correctly. With strconv
// alone, reading a table of 60,000 by 128 features takes twice as long.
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
