package links

import (
	"fmt"
	"math"

	"github.com/kith/kith/formats/options"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/reading"
)

// Weigher applies the rules for weights that all formats share.
type Weigher struct {
	*reading.Reader
	File    string
	Numbers *number.Parser

	absent, Dropped int
	named           bool // whether any link had the attribute for weights
	Expected        bool // whether links without a weight are worth a note
}

// NewWeigher is for the file that messages call name, whose numbers have a decimal point.
func NewWeigher(r *reading.Reader, name string) *Weigher {
	return &Weigher{Reader: r, File: name, Numbers: &number.Parser{Mark: '.'}}
}

// Parse gives a weight as dataset.Builder.Connect takes it, and whether to keep
// the link. A missing weight is 1.
func (w *Weigher) Parse(cell string) (weight float32, keep bool, err error) {
	if w.EdgeWeight == options.None {
		return 0, true, nil
	}
	if missing.Is(cell) || w.Missing != nil && w.Missing.Has(cell) {
		w.absent, w.Expected = w.absent+1, w.Expected || cell != ""
		return 0, true, nil
	}
	x, err := w.Numbers.Parse(cell)
	if err != nil {
		return 0, false, fmt.Errorf("weight %s %w; --edge-weight names another column, or none", english.Quote(cell), err)
	}
	return w.check(x)
}

func (w *Weigher) check(x float64) (weight float32, keep bool, err error) {
	switch {
	case w.EdgeWeight == options.None:
		return 0, true, nil
	case x > 0 && x <= math.MaxFloat32:
		w.Expected, w.Found.Weighed = true, true
		return w.Found.Fit(x), true, nil
	case math.IsNaN(x):
		return w.Parse("NaN")
	case x > 0:
		return 0, false, fmt.Errorf("weight %v is not a number below 3e38; fix it, or use --edge-weight none", x)
	case w.DropNonPositive:
		w.Dropped++
		return 0, false, nil
	}
	return 0, false, fmt.Errorf("weight %v is not positive; --drop-nonpositive leaves such links out, and --edge-weight none counts every link as 1", x)
}

// Finish notes what became of unusual weights.
func (w *Weigher) Finish() {
	if w.absent > 0 && w.Expected {
		w.Notef("%s: links whose weight is missing, which weigh 1: %d; --edge-weight none makes them all weigh 1.", w.File, w.absent)
	}
	if w.Dropped > 0 {
		w.Notef("%s: links that weigh zero or less, left out: %d.", w.File, w.Dropped)
	}
	if w.Found.Scale != 0 {
		w.Notef("%s: the weights are too small to hold, so all were multiplied by %s.", w.File, fmt.Sprint(w.Found.Scale))
	}
	if w.Found.Raised > 0 {
		w.Notef("%s: weights too small to hold beside the others, raised to 1e-38: %d.", w.File, w.Found.Raised)
	}
}
