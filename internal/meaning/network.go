package meaning

import (
	"fmt"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
)

// network is a BERT (Devlin et al., 2019), or one of its near relatives.
type network struct {
	*config
	words    tensor
	places   kernel.Mat
	norm     kernel.LayerNorm
	nearness kernel.Mat // may be empty; a head adds [Length+j-i] of its row to the attention of token i to j
	layers   []layer
}

// step names a dense part of a layer.
type step int

const (
	project step = iota // to queries, keys and values
	merge               // the heads' results
	widen
	narrow
	steps
)

type layer struct {
	linears [steps]dense
	norms   [2]kernel.LayerNorm
}

// batch is some texts' tokens, one after another without padding, and the space to work on them.
type batch struct {
	ids  []int32
	ends []int

	x                                                 kernel.Mat // a row for each token
	states, projected, mixed, wide, out, keys, scores []float32
	mask                                              []float32
	levels                                            kernel.Levels
}

func shaped(buffer *[]float32, rows, cols int) kernel.Mat {
	*buffer = list.Resize(*buffer, rows*cols)
	return kernel.View(*buffer, rows, cols)
}

// eachText visits the bounds of each text's tokens.
func (b *batch) eachText(visit func(text, lo, hi int)) {
	lo := 0
	for text, hi := range b.ends {
		visit(text, lo, hi)
		lo = hi
	}
}

// run sets a row of dst to each text's vector, of length 1.
func (n *network) run(dst kernel.Mat, b *batch) error {
	const cachedRows = 48 // whose wide states stay in a core's own cache
	if err := n.embed(b); err != nil {
		return err
	}
	for i := range n.layers {
		l := &n.layers[i]
		n.pass(l, b, cachedRows, func(s step, dst, x kernel.Mat) { l.linears[s].apply(dst, x, &b.levels) })
	}
	b.eachText(func(text, lo, hi int) {
		for i := lo + 1; i < hi && n.PoolsMean; i++ {
			kernel.AddScaled(b.x.Row(lo), 1, b.x.Row(i))
		}
		kernel.ToLength(dst.Row(text), 1, b.x.Row(lo))
	})
	return nil
}

func (n *network) embed(b *batch) error {
	b.x = shaped(&b.states, len(b.ids), n.Width)
	for i, id := range b.ids {
		if id < 0 || int(id) >= n.Words {
			return fmt.Errorf("%s has a token %d, which the network lacks", tokeniserFile, id)
		}
		if err := n.words.read(b.x.Row(i), int(id)*n.Width); err != nil {
			return err
		}
	}
	b.eachText(func(_, lo, hi int) {
		for i, next := lo, n.firstPlace; i < hi; i++ {
			place := n.Padding // where RoBERTa and MPNet put a <pad>, even one that the text spells out
			if n.firstPlace == 0 || int(b.ids[i]) != n.Padding {
				place, next = next, next+1
			}
			n.norm.AddApply(b.x.Slice(i, i+1), n.places.Slice(place, place+1))
		}
	})
	return nil
}

// pass takes the batch through a layer. After attention it works on so many rows at a time.
func (n *network) pass(l *layer, b *batch, rows int, linear func(s step, dst, x kernel.Mat)) {
	projected, mixed := shaped(&b.projected, b.x.Rows, 3*n.Width), shaped(&b.mixed, b.x.Rows, n.Width)
	linear(project, projected, b.x)
	b.eachText(func(_, lo, hi int) { n.attend(mixed.Slice(lo, hi), projected.Slice(lo, hi), b) })
	for lo := 0; lo < b.x.Rows; lo += rows {
		x := b.x.Slice(lo, min(lo+rows, b.x.Rows))
		out, wide := shaped(&b.out, x.Rows, n.Width), shaped(&b.wide, x.Rows, n.Inner)
		linear(merge, out, mixed.Slice(lo, lo+x.Rows))
		l.norms[0].AddApply(x, out)
		linear(widen, wide, x)
		kernel.GELU(wide.Data)
		linear(narrow, out, wide)
		l.norms[1].AddApply(x, out)
	}
}

// attend mixes the values of one text's tokens. Rows of scores are filled up to
// whole vectors, which are faster, with scores that get no attention.
func (n *network) attend(dst, projected kernel.Mat, b *batch) {
	const lanes, never = 8, -1e9
	tokens, size := dst.Rows, n.Width/n.Heads
	filled := (tokens + lanes - 1) / lanes * lanes
	keys, scores, mask := shaped(&b.keys, size, filled), shaped(&b.scores, tokens, filled), shaped(&b.mask, 1, filled).Data
	clear(keys.Data)
	clear(mask)
	for j := tokens; j < filled; j++ {
		mask[j] = never
	}
	for head := range n.Heads {
		part := func(m kernel.Mat, i int) kernel.Mat {
			return m.Columns(i*n.Width+head*size, i*n.Width+(head+1)*size)
		}
		kernel.Transpose(keys.Columns(0, tokens), part(projected, 1))
		kernel.Mul(scores, part(projected, 0), keys, kernel.Onto(kernel.Repeat(mask, tokens)))
		for i := 0; i < tokens && n.nearness.Rows > 0; i++ {
			kernel.AddScaled(scores.Row(i)[:tokens], 1, n.nearness.Row(head)[n.Length-i:])
		}
		kernel.Softmax(scores)
		kernel.Mul(part(dst, 0), scores.Columns(0, tokens), part(projected, 2), kernel.Set())
	}
}
