package learn

import (
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/scratch"
)

// Size describes a task before its features are made.
type Size struct {
	gnn.Size        // Parts is left to the plan
	Seeds       int // how many
	ProfileCols int // 0 if there is no profile
	// LinksOnly says that there are no attributes, Anchored that there are no given seeds.
	LinksOnly, Anchored bool
	HasVal              bool
	Remote              bool // see isRemote
}

// Size describes t.
func (t *Task) Size(threads int) Size {
	s := Size{
		Size:  gnn.Size{Nodes: t.Graph.Nodes(), Links: t.Graph.Links(), Classes: len(t.Seeds.Names), Threads: threads},
		Seeds: len(t.Seeds.Assigned()), LinksOnly: t.Derived && t.Features.Sparse == nil, Anchored: t.Anchored,
		HasVal: len(t.valNodes()) > 0, Remote: t.Remote != nil,
	}
	if sparse := t.Features.Sparse; sparse != nil {
		s.SparseCols, s.SparseEntries, s.SparseOnDisk = sparse.Cols, len(sparse.Values), scratch.SpaceOf(sparse.Values) != nil
	}
	if t.Features.Dense != nil {
		_, s.DenseCols = t.Features.Dense.Shape()
	}
	if profile := t.Views[Profile].Dense; profile != nil {
		_, s.ProfileCols = profile.Shape()
	}
	return s
}

// LeastMemory is the fewest bytes, besides the task itself, in which Fit and
// then Recipe.Apply can run, given scratch storage.
func (pins Pins) LeastMemory(size Size) int64 {
	p := newPlan(size, pins, 1)
	least := p.trainingBytes(size)
	if p.parts > 1 || size.Remote {
		least = max(least, partitionBytes(size))
	}
	for _, network := range p.networks {
		least = max(least, applyBytes(network.config, network.view, size))
	}
	if p.adapts {
		least = max(least, waryBytes(size))
	}
	return least
}

// LeastMemory is the fewest bytes, besides the task itself, in which Apply can
// run, given scratch storage.
func (r *Recipe) LeastMemory(size Size) (least int64) {
	for _, network := range r.Networks {
		least = max(least, applyBytes(network.Config, network.View, size))
	}
	if r.Wary {
		least = max(least, waryBytes(size))
	}
	return least
}

// Bytes for each node, as measured on large generated graphs.
const (
	foldBytes  = 16 * foldCount
	rulesBytes = 2*8*linkWidth + 12
	sumBytes   = 8*networkWidth + 16
)

func taskBytes(size Size) int64 {
	return 4*int64(size.Nodes*(size.DenseCols+size.ProfileCols)) + 16*int64(size.Links) + 8*int64(size.SparseEntries)
}

func partitionBytes(size Size) int64 { return 100*int64(size.Nodes) + 14*int64(size.Links) }

func waryBytes(size Size) int64 {
	if size.Nodes > mostCheckedNodes {
		return 0
	}
	return int64(size.Nodes*(sumBytes+3*4*min(pointWidth, size.SparseCols+size.DenseCols)) + 8*size.Links)
}

func applyBytes(c gnn.Config, view View, size Size) int64 {
	if size.isRemote(view) {
		return (sumBytes + rulesBytes) * int64(size.Nodes)
	}
	return sumBytes*int64(size.Nodes) + max(c.InferenceBytes(size.seenBy(view).Size), rulesBytes*int64(size.Nodes))
}

func (p *plan) trainingBytes(size Size) int64 {
	size.Parts = p.parts
	bytes := (foldBytes + rulesBytes) * int64(size.Nodes)
	for _, view := range p.localViews(size) { // the order of the nodes, and a copy of the links and words
		if view != Everything {
			bytes += 24*int64(size.Nodes) + 8*int64(size.Links+size.seenBy(view).SparseEntries)
		}
	}
	folds := max(1, p.folds)
	if p.miniature > 0 {
		small := miniatureSize(size, p.miniature)
		small.SparseCols = min(small.SparseCols, small.SparseEntries/2)
		most := taskBytes(small) + p.runsBytes(small, sideBySide(size.Threads), folds)
		if p.sample > 0 {
			sample := miniatureSize(size, p.sample)
			most = max(most, taskBytes(sample)+p.runsBytes(sample, 1, 0))
		}
		bytes, folds = bytes+most, 1
	}
	return bytes + p.runsBytes(size, p.sideBySide, folds) - rulesBytes*int64(size.Nodes)
}

// runsBytes is what it takes to train so many networks at a time, while each
// has so many runs that wait or are being saved, with a copy of their state.
func (p *plan) runsBytes(size Size, atOnce, waiting int) int64 {
	most, states := rulesBytes*int64(size.Nodes), int64(0)
	for _, network := range p.networks {
		if size.isRemote(network.view) {
			continue
		}
		c, size := network.config, size.seenBy(network.view)
		most = max(most, c.TrainingBytes(size.Size))
		firstLayer := int64(size.SparseCols+size.DenseCols+size.Classes) * int64(c.Hidden)
		if c.Model == gnn.SAGE {
			firstLayer *= 2
		}
		states += 20 * (firstLayer + 3*int64((c.Layers-1)*c.Hidden*c.Hidden)) // and two copies of the weights
		if c.Consistency > 0 {
			states += 4 * int64(size.Nodes) * int64(size.Classes)
		}
	}
	return most*int64(atOnce) + states*int64(waiting)
}
