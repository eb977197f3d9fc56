package features

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/modelfile"
)

// words is the sparse input: the terms of the Text columns, and the named
// features. Those that it has not seen are left out of later data.
type words struct {
	Plain           bool `json:"plain,omitempty"`
	terms, features vocabulary
}

func (w *words) Choose(c *Choice) (bool, error) {
	w.Plain = c.Plain
	isFair := c.fairColumns(c.Keywords.Counts, &c.Keywords.Words)
	// A word that only one node has says nothing about any other.
	w.terms = newVocabulary(c.Keywords.Counts, &c.Keywords.Terms, true, func(term, nodes int) bool {
		return nodes > 1 && !lexicon.IsStopWord(c.Keywords.Words.View(term)) && isFair(term, nodes)
	})
	if d := c.Data; d.Sparse != nil {
		isFair := c.fairColumns(d.Sparse, &d.SparseNames)
		// Values that are not counts have been weighted already.
		w.features = newVocabulary(d.Sparse, &d.SparseNames, !c.Plain && areWhole(d.Sparse.Values), func(col, nodes int) bool { return nodes > 0 && isFair(col, nodes) })
	}
	return w.Width().Sparse > 0, nil
}

func areWhole(values []float32) bool {
	for chunk := range mapped.Chunks(values) {
		if slices.ContainsFunc(chunk, func(x float32) bool { return float64(x) != math.Trunc(float64(x)) }) {
			return false
		}
	}
	return true
}

func (w *words) Width() Width { return Width{Sparse: w.terms.names.Len() + w.features.names.Len()} }

func (w *words) Plan(before Shape, _ bool, p *memory.Plan) {
	p.Keep(memory.Bytes(8*before.Nodes), memory.Lists(4, 4*before.Entries)) // its size is known, so it needs no room to grow
}

func (w *words) Add(_ context.Context, in *Input) (err error) {
	var blocks []sparseBlock
	if w.terms.names.Len() > 0 {
		if in.Keywords.Terms.Len() == 0 {
			return errors.New("the model learned from text, and this data has no text column")
		}
		blocks = append(blocks, w.terms.block(in.Keywords.Counts, &in.Keywords.Terms))
	}
	if w.features.names.Len() > 0 {
		if in.Data.Sparse == nil {
			return errors.New("the model learned from a feature table, and this data has none")
		}
		blocks = append(blocks, w.features.block(in.Data.Sparse, &in.Data.SparseNames))
	}
	in.Sparse, err = joinSparse(blocks, w.Plain)
	return err
}

func (w *words) Bind(b *modelfile.Binder) {
	w.terms.bind(b, "encoder.terms")
	w.features.bind(b, "encoder.features")
}

func (w *words) Valid(Width) bool { return w.terms.valid() && w.features.valid() }
