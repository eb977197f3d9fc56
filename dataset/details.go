package dataset

import (
	"slices"
	"strings"
)

// LinkDetails holds the text and the times of links. It has a row for each time
// that a link was given with either, so repeats stay apart. A nil *LinkDetails
// has no rows.
type LinkDetails struct {
	Sources, Targets []int32
	Columns          []Column // each of role Text or Time
}

// Len is the number of rows.
func (l *LinkDetails) Len() int {
	if l == nil {
		return 0
	}
	return len(l.Sources)
}

// Texts lists the columns to search, as [NewKeywords] takes them.
func (l *LinkDetails) Texts() []*Strings {
	if l == nil {
		return nil
	}
	return (&Papers{Columns: l.Columns}).Texts()
}

// Times is [Dataset.Times] for each row.
func (l *LinkDetails) Times() []float64 {
	if l == nil {
		return nil
	}
	return timesOf(l.Columns)
}

// Without is l without the named columns, in any letter case, or nil if none is
// left. It shares l's memory.
func (l *LinkDetails) Without(columns ...string) *LinkDetails {
	if l == nil {
		return nil
	}
	rest := slices.DeleteFunc(slices.Clone(l.Columns), func(c Column) bool {
		return slices.ContainsFunc(columns, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), c.Name) })
	})
	if len(rest) == 0 {
		return nil
	}
	return &LinkDetails{l.Sources, l.Targets, rest}
}

// Valid reports whether l, perhaps read from a file, is whole and names only so many nodes.
func (l *LinkDetails) Valid(nodes int) bool {
	if l == nil {
		return true
	}
	damaged := func(c Column) bool {
		return c.Cells.Len() != l.Len() || !c.Cells.Valid() || c.Role != Text && (c.Role != Time || len(c.Numbers) != l.Len())
	}
	outside := func(v int32) bool { return v < 0 || int(v) >= nodes }
	return len(l.Targets) == l.Len() && !slices.ContainsFunc(l.Columns, damaged) &&
		!slices.ContainsFunc(l.Sources, outside) && !slices.ContainsFunc(l.Targets, outside)
}

// attachLinkDetails gives the details the nodes' final numbers.
func (b *Builder) attachLinkDetails(d *Dataset, position []int32) error {
	if b.LinkDetails.Len() == 0 {
		return nil
	}
	d.LinkDetails = b.LinkDetails
	for _, ends := range [][]int32{d.LinkDetails.Sources, d.LinkDetails.Targets} {
		for i, v := range ends {
			ends[i] = position[v]
		}
	}
	return b.parseTimes(d.LinkDetails.Columns, "links")
}
