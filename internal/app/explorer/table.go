package explorer

import (
	"cmp"

	"github.com/kith/kith/formats"
)

// table has a row for every member of some of a listing's communities. Its
// columns are named as in the files of search and of export.
func (a *atlas) table(l *listing, entries []*entry, all *chart) formats.Table {
	fields := []formats.Field{formats.TextField("node"), formats.TextField("community")}
	if l.Search != nil {
		fields = append(fields, formats.BoolField("matched"), formats.FloatField("influence"), formats.TextField("name"))
	} else {
		fields = append(fields, formats.FloatField("membership"), formats.BoolField("seed"), formats.FloatField("influence"),
			formats.TextField("name"), formats.TextField("community_id"))
	}
	return formats.Table{Fields: fields, Rows: func(yield func([]formats.Value) bool) {
		var row []formats.Value
		for _, e := range entries {
			for _, m := range e.members {
				name := nameOf(a.Data, m.node)
				if row = append(row[:0], formats.Text(name.ID)); l.Search != nil {
					row = append(row, formats.Text(e.ID), formats.Bool(m.match), formats.Float(m.influence), formats.Text(name.Name))
				} else {
					row = append(row, formats.Text(cmp.Or(e.Name, e.ID)), formats.Float(all.strength(m.node, e)), formats.Bool(all.seeds.Has(m.node)),
						formats.Float(m.influence), formats.Text(name.Name), formats.Text(e.ID))
				}
				if !yield(row) {
					return
				}
			}
		}
	}}
}
