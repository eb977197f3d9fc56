package learn

import (
	"context"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// Assignment is what a Recipe says of each node. As a matrix.Rows, it has the
// chance that each node is in each community.
type Assignment struct {
	Communities []int32   // the likeliest, or cover.None
	Confidence  []float32 // the chance that it is right
	// Memberships has those too that are likelier than not, with their chances.
	// It is nil unless the recipe was learned from seeds with several labels.
	Memberships *cover.Cover
	// Regions are sets of nodes that resemble no seed, largest first.
	Regions [][]int32

	seeds    *cover.Cover
	classes  int
	several  bool
	chances  tally.Table // if the node is in any seed's community; the communities left out share the rest
	unseeded []float32   // the chance that it is not; may be nil
}

// assign takes over the sum of the evidence.
func (r *Recipe) assign(ctx context.Context, task *Task, evidence tally.Table, threads int) (*Assignment, error) {
	nodes, informed := task.Graph.Nodes(), task.informed()
	a := &Assignment{
		Communities: make([]int32, nodes), Confidence: make([]float32, nodes),
		classes: len(task.Seeds.Names), several: r.Several != nil, chances: evidence,
	}
	if !task.Anchored {
		a.seeds = task.Seeds
	}
	parallel.For(threads, nodes, nodeBlock, func(_, lo, hi int) {
		for v := int32(lo); v < int32(hi); v++ {
			row := evidence.Row(int(v))
			if softmax(row, a.classes); a.several {
				toOwnChances(row, r.Several)
			}
			switch {
			case a.seeds.Has(v):
				a.Communities[v], a.Confidence[v] = likeliest(row, a.seeds.Of(v)), 1
			case informed(v) && row[0].Amount > 0:
				a.Communities[v], a.Confidence[v] = row[0].Label, min(1, row[0].Amount)
			default:
				a.Communities[v] = cover.None
			}
		}
	})
	if r.Wary {
		if err := a.findUnseeded(ctx, task, threads); err != nil {
			return nil, err
		}
	}
	for v, chance := range a.unseeded {
		a.Confidence[v] *= 1 - chance
	}
	if a.several {
		a.Memberships = a.likely(task.Seeds.Names)
	}
	return a, nil
}

func likeliest(row []tally.Share, labels []int32) int32 {
	for _, s := range row {
		if s.Amount > 0 && slices.Contains(labels, s.Label) {
			return s.Label
		}
	}
	return labels[0]
}

func (a *Assignment) likely(names []string) *cover.Cover {
	var memberships []cover.Membership
	row := make([]float32, a.classes)
	for v, first := range a.Communities {
		a.readRow(row, v)
		for c, chance := range row {
			if int32(c) == first || chance > 0.5 {
				memberships = append(memberships, cover.Membership{Node: int32(v), Community: int32(c), Strength: max(chance, 1e-6)})
			}
		}
	}
	return cover.New(len(a.Communities), names, memberships)
}

// Shape implements matrix.Rows.
func (a *Assignment) Shape() (rows, cols int) { return len(a.Communities), a.classes }

// ReadRows implements matrix.Rows.
func (a *Assignment) ReadRows(dst []float32, lo, hi int) error {
	for v := lo; v < hi; v++ {
		a.readRow(dst[(v-lo)*a.classes:][:a.classes], v)
	}
	return nil
}

func (a *Assignment) readRow(dst []float32, v int) {
	if clear(dst); a.seeds.Has(int32(v)) {
		for _, c := range a.seeds.Of(int32(v)) {
			dst[c] = 1
		}
		return
	}
	if a.Communities[v] == cover.None {
		return
	}
	left, unlisted, seeded := float32(1), a.classes, float32(1)
	for _, s := range a.chances.Row(v) {
		if !s.IsEmpty() {
			dst[s.Label], left, unlisted = min(1, s.Amount), left-s.Amount, unlisted-1
		}
	}
	if a.unseeded != nil {
		seeded -= a.unseeded[v]
	}
	for c, chance := range dst {
		if chance == 0 && !a.several {
			chance = max(0, left) / float32(unlisted)
		}
		dst[c] = chance * seeded
	}
}
