package dataset

import (
	"fmt"
	"math"
	"strings"

	"github.com/kith/kith/internal/base/dates"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/base/scratch"
)

// Times dates each node, as a year with its fraction: 2015.5 is early in July
// 2015. A time is NaN where it is unknown, and the list is nil if no column has
// the role Time.
func (d *Dataset) Times() []float64 { return timesOf(d.Columns) }

func timesOf(columns []Column) []float64 {
	for i := range columns {
		if columns[i].Role == Time {
			return columns[i].Numbers
		}
	}
	return nil
}

// HasColumn reports whether any node was given an attribute of this name, in any letter case.
func (b *Builder) HasColumn(name string) bool {
	for i := range b.attributes {
		if strings.EqualFold(b.attributes[i].name, strings.TrimSpace(name)) {
			return true
		}
	}
	return false
}

// parseTimes sets the Numbers of the columns of role Time. Rows are what messages call their rows.
func (b *Builder) parseTimes(columns []Column, rows string) error {
	for i := range columns {
		if columns[i].Role != Time {
			continue
		}
		if err := b.parseTime(&columns[i], rows); err != nil {
			return err
		}
	}
	return nil
}

func (b *Builder) parseTime(c *Column, rows string) (err error) {
	var parser dates.Parser
	isMissing := func(cell string) bool { return b.Missing.Has(cell) || missing.Is(cell) }
	for _, cell := range c.Cells.All() {
		if !isMissing(cell) {
			parser.Learn(cell)
		}
	}
	var unread english.Tally
	undated, years := 0, scratch.NewList[float64](b.space, 1)
	years.Grow(c.Cells.Len())
	for _, cell := range c.Cells.All() {
		year := math.NaN()
		if isMissing(cell) {
			undated++
		} else if x, ok := parser.Parse(cell); ok {
			year = x
		} else {
			unread.Add(cell)
		}
		years.Append(year)
	}
	name := english.Quote(c.Name) + " of the " + rows
	if unread.Count > 0 && undated+unread.Count == c.Cells.Len() {
		return fmt.Errorf("column %s, which --time names, has no years or dates such as 2020-01-31; its cells: %v", name, unread)
	}
	if unread.Count > 0 {
		b.notes.addf("Column %s: cells that are not years or dates, read as missing: %v.", name, unread)
	}
	if undated > 0 {
		b.notes.addf("Column %s: cells without a time: %d.", name, undated)
	}
	if parser.Doubt() != "" {
		b.notes.addf("Column %s: %s.", name, parser.Doubt())
	}
	c.Numbers, err = years.Slice()
	return err
}
