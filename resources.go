package kith

import (
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/progress"
)

// Resources says what a long call may use. The zero value sets no limits.
type Resources struct {
	Threads int // 0 means every core
	// Memory is the most bytes that the call should keep alive, the dataset
	// included; 0 means no limit. What does not fit is streamed from disk, and
	// if that is not enough the call fails at the start with a *MemoryError. To
	// bound the process, give runtime/debug.SetMemoryLimit the same figure.
	// Text and features stay out of memory only if formats.Read had the limit too.
	Memory int64
	// TempDir is where streamed data goes; "" means os.TempDir.
	TempDir  string
	Progress progress.Func
}

// MemoryError says that a job cannot be done in Resources.Memory.
type MemoryError struct{ Need, Limit int64 }

func (e *MemoryError) Error() string {
	return "this needs " + english.Shortfall(e.Need, e.Limit)
}

// EstimateMemory is about the least Memory in which Fit can run on data of the
// given size, such as a [dataset.SizeError] reports. It errs on the high side.
func (o FitOptions) EstimateMemory(size dataset.Size) int64 {
	o.IgnoreSeeds = o.IgnoreSeeds || size.Memberships == 0
	return estimate(func(s sizes) *memory.Plan { return o.plan(s, nil, o.pins().LeastMemory) }, size, o.Threads)
}

// EstimateMemory is [FitOptions.EstimateMemory] for m.Predict, with every core.
func (m *Model) EstimateMemory(size dataset.Size) (need int64) {
	_ = m.View(func(*Contents) error { // a model that cannot predict needs nothing
		if m.recipe != nil {
			need = estimate(m.planPrediction, size, 0)
		}
		return nil
	})
	return need
}
