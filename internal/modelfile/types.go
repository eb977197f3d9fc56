package modelfile

import (
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/matrix"
)

// BindStrings ties a list of strings to a name.
func BindStrings(b *Binder, name string, s *dataset.Strings) {
	Bind(b, name+".ends", &s.Ends)
	Bind(b, name+".bytes", &s.Bytes)
}

// BindSparse ties a matrix of so many columns to a name.
func BindSparse(b *Binder, name string, m *matrix.Sparse, cols int) {
	if b.Reading() {
		m.Cols = cols
	}
	Bind(b, name+".offsets", &m.Offsets)
	Bind(b, name+".indices", &m.Indices)
	Bind(b, name+".values", &m.Values)
}

// BindGraph ties a graph to a name.
func BindGraph(b *Binder, name string, g *graph.Graph) {
	Bind(b, name+".offsets", &g.Offsets)
	Bind(b, name+".targets", &g.Targets)
	BindOptional(b, name+".weights", &g.Weights)
}

// BindCover ties a cover to a name. If its names are damaged it is read without them.
func BindCover(b *Binder, name string, c **cover.Cover) {
	if b.Reading() {
		*c = &cover.Cover{}
	}
	names := dataset.NewStrings((*c).Names...)
	BindStrings(b, name+".names", &names)
	Bind(b, name+".offsets", &(*c).Offsets)
	Bind(b, name+".indices", &(*c).Communities)
	BindOptional(b, name+".strengths", &(*c).Strengths)
	if b.Reading() && names.Valid() {
		for i := range names.Len() {
			(*c).Names = append((*c).Names, names.At(i))
		}
	}
}
