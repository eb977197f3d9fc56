package kith

import (
	"errors"
	"runtime/debug"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/leiden"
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
	task, f := likelySize(size, o.Threads), &footprint{}
	task.Remote, task.Anchored = o.Remote != nil, o.IgnoreSeeds || size.Memberships == 0
	f.structure, f.topics = o.derives(task.SparseCols, task.DenseCols)
	if !task.Anchored {
		return f.estimate(size, task, o.pins().LeastMemory)
	}
	task.Seeds, f.anchoring = size.Nodes/2, o.anchoringBytes(size)
	return f.estimate(size, task, func(task learn.Size) (most int64) {
		// Few communities can take more than many: the graph is then evaluated whole.
		for _, task.Classes = range []int{2, learn.MostAnchored} {
			most = max(most, o.pins().LeastMemory(task))
		}
		return most
	})
}

// EstimateMemory is [FitOptions.EstimateMemory] for m.Predict, with every core.
func (m *Model) EstimateMemory(size dataset.Size) (need int64) {
	_ = m.View(func(*Contents) error { // a model that cannot predict needs nothing
		if m.recipe != nil {
			task := likelySize(size, 0)
			task.SparseCols, task.DenseCols = m.encoder.Widths()
			task.Classes = len(m.teachers.Names)
			need = m.ownFootprint().estimate(size, task, m.recipe.LeastMemory)
		}
		return nil
	})
	return need
}

// wholeNeed has an error from counting words name what the whole job needs.
func wholeNeed(err error, estimate func(dataset.Size) int64) error {
	if refusal := new(dataset.SizeError); errors.As(err, &refusal) {
		return &MemoryError{Need: max(refusal.Need, estimate(refusal.Size)), Limit: refusal.Limit}
	}
	return err
}

// checkRoomForAnchors comes before the communities are known, and so before the budget.
func (o FitOptions) checkRoomForAnchors(data *dataset.Dataset) error {
	size := data.Size()
	f := &footprint{nodes: int64(size.Nodes), links: int64(size.Links), anchoring: o.anchoringBytes(size)}
	if f.addDataset(data); o.Memory == 0 || f.fits(o.Memory) {
		return nil
	}
	o.IgnoreSeeds = true
	return &MemoryError{Need: max(f.need(o.Memory), o.EstimateMemory(size)), Limit: o.Memory}
}

func (o FitOptions) anchoringBytes(size dataset.Size) int64 {
	return leiden.Options{Threads: o.Threads}.Bytes(size.Nodes, size.Links, size.Weighted)
}

// budget divides a memory limit between what a call holds throughout and what
// its steps may use in turn.
type budget struct {
	Resources
	held int64
}

// newBudget fails unless task, once it has the features that m derives,
// leaves room for the largest step.
func (m *Model) newBudget(r Resources, task *learn.Task, keywords *dataset.Keywords, largestStep func(learn.Size) int64) (budget, error) {
	f := m.footprint(task, keywords, r.Threads, largestStep)
	if r.Memory > 0 && !f.fits(r.Memory) {
		return budget{}, &MemoryError{Need: f.need(r.Memory), Limit: r.Memory}
	}
	return budget{r, f.held(r.Memory)}, nil
}

// withScratch calls step with options whose Memory is all that a step may use.
func (b budget) withScratch(step func(gnn.Options) error) error {
	options := gnn.Options{Threads: b.Threads, Progress: b.Progress}
	if b.freeGarbage(); b.Memory > 0 {
		file := scratch.New(b.TempDir)
		defer file.Close()
		options.Scratch, options.Memory = file, max(1, usable(b.Memory)-b.held)
	}
	return step(options)
}

// freeGarbage comes between steps where memory is tight: the collector would
// not act until the next step had made its large arrays.
func (b budget) freeGarbage() {
	if b.Memory > 0 && b.held > b.Memory/16 {
		debug.FreeOSMemory()
	}
}
