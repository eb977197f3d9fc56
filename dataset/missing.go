package dataset

import (
	"strings"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/base/scratch"
)

// SetQuoted says that a node's cell is a value, though it reads NA or the like.
func (b *Builder) SetQuoted(node int32, column string) {
	a := b.attribute(column)
	if a.quoted == nil {
		a.quoted = map[int32]bool{}
	}
	a.quoted[node] = true
}

func (b *Builder) takeLabels(d *Dataset, a *attribute, position []int32) {
	b.Labels.Reset("column " + english.Quote(a.name))
	var verdicts missing.Verdicts
	for row, cell := range a.given.All() {
		if node := a.nodes[row]; node >= 0 && !verdicts.Judge(b.Missing, strings.TrimSpace(cell), a.quoted[node]) {
			b.Labels.AddPartial(d.IDs.View(int(position[node])), cell, 1)
		}
	}
	b.notes = append(b.notes, verdicts.Notes("Column "+english.Quote(a.name), "labels", "quoted")...)
}

// blankMissing empties the cells of a Text column that read NA or the like, which
// would else be a keyword that makes their nodes alike.
func (b *Builder) blankMissing(c *Column, a *attribute, position []int32) (err error) {
	if everyCell(&c.Cells, func(_ int, cell string) bool { return cell == "" || !b.Missing.Has(cell) }) {
		return nil
	}
	quoted := map[int]bool{}
	for node := range a.quoted {
		if node >= 0 {
			quoted[int(position[node])] = true
		}
	}
	var verdicts missing.Verdicts
	kept := scratch.NewStrings(b.space, 1)
	for v, cell := range c.Cells.All() {
		if verdicts.Judge(b.Missing, cell, quoted[v]) {
			cell = ""
		}
		kept.Append(cell)
	}
	b.notes = append(b.notes, verdicts.Notes("Column "+english.Quote(c.Name), "cells", "quoted")...)
	c.Cells, err = collected(&kept)
	return err
}
