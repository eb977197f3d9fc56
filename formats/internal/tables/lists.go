package tables

import (
	"slices"
	"strings"

	"github.com/kith/kith/formats/options"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/table"
	"github.com/kith/kith/internal/reading/text"
)

// recipientKeys name columns that may list several nodes in a cell; the
// plural ones surely do.
var (
	recipientKeys = strings.Fields("to recipient receiver")
	pluralKeys    = strings.Fields("recipients receivers targets mentions neighbors neighbours friends references")
)

// lister cuts cells that list several nodes.
type lister struct {
	separator string
	mail      bool // whether the items are addresses, which any separator may divide
	bare      bool // whether "Ann <ann@example.org>" stands for the address
	cut       english.Tally
	items     []string
}

// findLists gives the lister for a column, or nil if its cells are single nodes.
func findLists(r *reading.Reader, t *table.Table, column, other int) *lister {
	if r.ListSeparator != "" {
		if r.ListSeparator == options.None {
			return nil
		}
		return &lister{separator: r.ListSeparator}
	}
	count := func(c int, holds func(cell string) bool) (n int) {
		for _, row := range t.Sample {
			if row[c] != "" && holds(row[c]) {
				n++
			}
		}
		return n
	}
	with := func(c int, part string) int {
		return count(c, func(cell string) bool { return strings.Contains(cell, part) })
	}
	filled := with(column, "")
	if 2*with(column, "@") > filled {
		return &lister{mail: true, bare: count(column, func(cell string) bool { return strings.Count(cell, "@") > 1 }) > 0}
	}
	if with(other, "[") == 0 && filled > 0 && count(column, isBracketed) == filled {
		return &lister{separator: ","}
	}
	plural := t.Header != nil && slices.Contains(pluralKeys, t.Keys[column])
	named := plural || t.Header != nil && slices.Contains(recipientKeys, t.Keys[column])
	for _, separator := range []string{";", "|", ","} {
		known, items := countKnownItems(t, column, other, separator)
		// Names and places hold commas, so those take more evidence.
		if items > 0 && (2*known > items || with(other, separator) == 0 &&
			(plural || separator != "," && (named || known > 0) || named && 4*known >= items)) {
			return &lister{separator: separator}
		}
		if items > 0 && separator == ";" && with(other, separator) == 0 {
			t.Notef("cells of %s that hold ; were each read as one node; --list-separator ';' reads them as lists.", english.Quote(t.Title(column)))
		}
	}
	if named && with(other, ";") == 0 { // the first list may come later
		return &lister{separator: ";"}
	}
	return nil
}

// countKnownItems counts the items that a separator would cut a column's cells
// into, and those of them that are an end of a link by themselves.
func countKnownItems(t *table.Table, column, other int, separator string) (known, items int) {
	alone := map[string]bool{}
	for _, row := range t.Sample {
		alone[row[column]], alone[row[other]] = true, true
	}
	l := lister{separator: separator}
	for _, row := range t.Sample {
		if !strings.Contains(row[column], separator) {
			continue
		}
		for _, item := range l.split(row[column]) {
			if items++; alone[item] {
				known++
			}
		}
	}
	return known, items
}

// isBracketed reports a list as Python and JSON write one.
func isBracketed(cell string) bool {
	return cell == "[]" || len(cell) > 2 && cell[0] == '[' && cell[len(cell)-1] == ']' && strings.ContainsAny(cell[1:2], `'"0123456789`)
}

// split gives at least one item, which is empty if the cell has none. They are
// valid until the next call.
func (l *lister) split(cell string) []string {
	l.items = l.items[:0]
	switch {
	case l.mail && (strings.Count(cell, "@") > 1 || strings.Contains(cell, ";") || l.bare && strings.ContainsAny(cell, "<[{,")):
		l.addAddresses(cell)
	case l.separator == "," && isBracketed(cell):
		for item := range strings.SplitSeq(cell[1:len(cell)-1], ",") {
			l.add(strings.Trim(item, `'" `))
		}
	case !l.mail && strings.Contains(cell, l.separator):
		for item := range strings.SplitSeq(cell, l.separator) {
			l.add(text.Trim(item))
		}
	default:
		l.items = append(l.items, cell)
	}
	if len(l.items) > 1 {
		l.cut.Add(cell)
	} else if len(l.items) == 0 {
		l.items = append(l.items, "")
	}
	return l.items
}

func (l *lister) add(item string) {
	if item != "" && (len(l.items) == 0 || item != l.items[len(l.items)-1]) {
		l.items = append(l.items, item)
	}
}

// addAddresses takes the addresses out of a mail's header, and any name that stands without one.
func (l *lister) addAddresses(cell string) {
	for part := range strings.SplitSeq(cell, ";") {
		if !strings.Contains(part, "@") && !isBracketed(part) {
			l.add(text.Trim(part))
		}
		for word := range strings.FieldsFuncSeq(part, func(r rune) bool { return strings.ContainsRune(" \t\r\n,|<>\"[](){}", r) }) {
			if strings.Contains(word, "@") {
				l.add(strings.Trim(word, "'"))
			}
		}
	}
}
