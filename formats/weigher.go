package formats

import (
	"fmt"
	"math"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/base/number"
)

// weigher applies the rules for weights that all formats share.
type weigher struct {
	*reader
	name    string
	numbers *number.Parser

	absent, dropped int
	named           bool // whether any link had the attribute for weights
	expected        bool // whether links without a weight are worth a note
}

func (r *reader) newWeigher(name string) *weigher {
	return &weigher{reader: r, name: name, numbers: &number.Parser{Mark: '.'}}
}

// parse gives a weight as dataset.Builder.Connect takes it, and whether to keep
// the link. A missing weight is 1.
func (w *weigher) parse(cell string) (weight float32, keep bool, err error) {
	if w.EdgeWeight == None {
		return 0, true, nil
	}
	if missing.Is(cell) || w.Missing != nil && w.Missing.Has(cell) {
		w.absent, w.expected = w.absent+1, w.expected || cell != ""
		return 0, true, nil
	}
	x, err := w.numbers.Parse(cell)
	if err != nil {
		return 0, false, fmt.Errorf("weight %s %w; --edge-weight names another column, or none", english.Quote(cell), err)
	}
	return w.check(x)
}

func (w *weigher) check(x float64) (weight float32, keep bool, err error) {
	switch {
	case w.EdgeWeight == None:
		return 0, true, nil
	case x > 0 && x <= math.MaxFloat32:
		w.expected, w.found.weighed = true, true
		return w.found.fit(x), true, nil
	case math.IsNaN(x):
		return w.parse("NaN")
	case x > 0:
		return 0, false, fmt.Errorf("weight %v is not a number below 3e38; fix it, or use --edge-weight none", x)
	case w.DropNonPositive:
		w.dropped++
		return 0, false, nil
	}
	return 0, false, fmt.Errorf("weight %v is not positive; --drop-nonpositive leaves such links out, and --edge-weight none counts every link as 1", x)
}

// finish notes what became of unusual weights.
func (w *weigher) finish() {
	if w.absent > 0 && w.expected {
		w.notef("%s: links whose weight is missing, which weigh 1: %d; --edge-weight none makes them all weigh 1.", w.name, w.absent)
	}
	if w.dropped > 0 {
		w.notef("%s: links that weigh zero or less, left out: %d.", w.name, w.dropped)
	}
	if w.found.scale != 0 {
		w.notef("%s: the weights are too small to hold, so all were multiplied by %s.", w.name, fmt.Sprint(w.found.scale))
	}
	if w.found.raised > 0 {
		w.notef("%s: weights too small to hold beside the others, raised to 1e-38: %d.", w.name, w.found.raised)
	}
}
