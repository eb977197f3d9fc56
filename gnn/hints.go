package gnn

import (
	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/matrix"
)

// A network with Config.Hints reads the seeds' labels as more dense features, a
// column for each community (Shi et al., 2021). A training step shows it some
// seeds, and takes the loss on the others.

// veil says which seeds a step hides. The zero value hides none.
type veil struct {
	share float32
	key   uint64
}

// newVeil shows up to the share most, and sometimes next to none, so that the
// network also serves a graph that has no seeds.
func newVeil(most float64, key uint64) veil {
	u := fraction(key)
	return veil{1 - float32(most)*(1-u*u*u), key}
}

func (v veil) hides(node int32) bool {
	return v.share >= 1 || fraction(mix(v.key, int(node))) < v.share
}

// readHints fills the last columns of a tile of the dense features.
func (p *pass) readHints(dst kernel.Mat, lo int) {
	for i := range dst.Rows {
		if clear(dst.Row(i)); !p.noise.veil.hides(p.batch.nodes[lo+i]) {
			hint(dst.Row(i), p.seeds, p.batch.places[lo+i])
		}
	}
}

func hint(row []float32, seeds *cover.Cover, v int32) {
	for _, c := range seeds.Of(v) {
		row[c] = 1
	}
}

// hintRows is seeds, which may be nil, as a matrix.
type hintRows struct {
	seeds          *cover.Cover
	nodes, classes int
}

func (h hintRows) Shape() (rows, cols int) { return h.nodes, h.classes }

func (h hintRows) ReadRows(dst []float32, lo, hi int) error {
	clear(dst[:(hi-lo)*h.classes])
	for v := lo; v < hi && h.seeds != nil; v++ {
		hint(dst[(v-lo)*h.classes:], h.seeds, int32(v))
	}
	return nil
}

// input is f as a sweep of n reads it. Embeddings come without hints, which
// would set the seeds apart from the nodes that are like them.
func (n Network) input(f Features, nodes int, s sweep) Features {
	if s.out.Embeddings != nil {
		f.Seeds = nil
	}
	if n.Config.Hints > 0 {
		f.Dense = matrix.Beside(f.Dense, hintRows{f.Seeds, nodes, n.Classes})
	}
	return f
}
