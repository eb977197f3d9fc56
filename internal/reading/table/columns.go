package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/base/number"
)

// Key reduces a column's name to lower-case letters and digits, without a
// remark in brackets: "Source ID (required)" becomes "sourceid".
func Key(name string) string {
	name = norm.NFKC.String(name)
	if at := strings.IndexAny(name, "(["); at > 0 {
		name = name[:at]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Find gives the column of the first of the keys that the header has, or -1.
func (t *Table) Find(keys ...string) int {
	for _, key := range keys {
		if at := slices.Index(t.Keys, key); at >= 0 {
			return at
		}
	}
	return -1
}

// Named finds the column that the user named with flag, by name or by number from 1.
func (t *Table) Named(flag, name string) (int, error) {
	if at := slices.Index(t.Header, name); at >= 0 {
		return at, nil
	}
	if at := t.Find(Key(name)); at >= 0 && Key(name) != "" {
		return at, nil
	}
	for at := range t.Width {
		if name == fmt.Sprint(at+1) {
			return at, nil
		}
	}
	return 0, fmt.Errorf("%s has no column %s for %s; %s", t.Name, english.Quote(name), flag, t.Describe())
}

// Describe lists the columns for a message.
func (t *Table) Describe() string {
	if t.Header == nil {
		return fmt.Sprintf("it has no header, so its columns are 1 to %d", t.Width)
	}
	var names []string
	for _, name := range t.Header[:min(t.Width, 30)] {
		names = append(names, english.Quote(name))
	}
	return "its columns are " + strings.Join(names, ", ")
}

// Title is the name of a column, made up if it has none.
func (t *Table) Title(column int) string {
	if t.Header != nil && t.Header[column] != "" {
		return t.Header[column]
	}
	return fmt.Sprint("column ", column+1)
}

// Used lists the columns that have a name or a value in the sample, but for those given.
func (t *Table) Used(except ...int) []int {
	var used []int
	for c := range t.Width {
		if !slices.Contains(except, c) && (t.Header != nil && t.Header[c] != "" ||
			slices.ContainsFunc(t.Sample, func(row []string) bool { return row[c] != "" })) {
			used = append(used, c)
		}
	}
	return used
}

// Numeric reports whether a column of the sample has numbers and, but for a
// rare slip, nothing else.
func (t *Table) Numeric(column int) bool {
	return numeric(t.Sample, column, max(len(t.Sample)/10, min(len(t.Sample)/3, 1)))
}

func numeric(rows [][]string, column, slips int) bool {
	found := false
	for _, row := range rows {
		switch {
		case column >= len(row):
		case number.Is(row[column]):
			found = true
		case !number.Missing(row[column]):
			if slips--; slips < 0 {
				return false
			}
		}
	}
	return found
}

// Numbers gives a parser for the given columns, which share a decimal mark.
func (t *Table) Numbers(columns ...int) *number.Parser {
	p := t.decimal
	for _, row := range t.Sample {
		for _, c := range columns {
			p.Learn(row[c])
		}
	}
	t.parsers = append(t.parsers, &p)
	return &p
}

// HoldsIDs marks a column as ids. If all of them are whole numbers saved as
// floats, as pandas and NumPy do, Next gives 7 for 7.0 or 7.000e+00.
func (t *Table) HoldsIDs(column int) {
	example := ""
	for _, row := range t.Sample {
		if _, ok := wholeNumber(row[column]); ok {
			example = row[column]
		} else if !missing.Is(row[column]) {
			return
		}
	}
	if example != "" {
		if len(t.whole) == 0 {
			t.Notef("ids such as %s were read as whole numbers.", english.Quote(example))
		}
		t.whole = append(t.whole, column)
	}
}

func wholeNumber(cell string) (string, bool) {
	if digits, ok := strings.CutSuffix(cell, ".0"); ok && digits != "" && strings.Trim(digits, "0123456789") == "" {
		return digits, true
	}
	if strings.Contains(cell, "0e+") {
		if x, err := strconv.ParseFloat(cell, 64); err == nil && x == float64(int32(x)) {
			return strconv.Itoa(int(x)), true
		}
	}
	return cell, false
}
