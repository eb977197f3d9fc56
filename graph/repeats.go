package graph

import (
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// mergeRepeats sorts each row and leaves one of each link in it. Weights add up.
// If there are none, count makes the repeats weights, unless every link was
// given just twice and mirrored says that was once each way.
func (g *Graph) mergeRepeats(count, mirrored bool, threads int) {
	const blockNodes = 1024
	kept := make([]int32, g.Nodes())
	parallel.For(threads, g.Nodes(), blockNodes, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			targets := g.Neighbours(int32(v))
			if g.Weights != nil {
				kept[v] = list.AddRepeats(targets, g.WeightsOf(int32(v))) // both ends of a link agree
			} else {
				slices.Sort(targets)
				kept[v] = countRuns(targets)
			}
		}
	})
	total := 0
	for _, count := range kept {
		total += int(count)
	}
	switch {
	case total == len(g.Targets):
	case g.Weights != nil:
		g.closeGaps(kept)
	case !count || mirrored && 2*total == len(g.Targets):
		g.compactRuns(kept, nil)
	default:
		g.compactRuns(kept, slices.Repeat([]float32{1}, total))
	}
}

func countRuns(sorted []int32) (runs int32) {
	last := int32(-1)
	for _, v := range sorted {
		if v != last {
			runs++
		}
		last = v
	}
	return runs
}

// compactRuns keeps one of each run of equal targets, and the run's length as
// its weight if there are weights, which start as ones.
func (g *Graph) compactRuns(kept []int32, weights []float32) {
	var end int64
	for v := range g.Nodes() {
		row := g.Neighbours(int32(v))
		if g.Offsets[v] = end; int(kept[v]) == len(row) {
			end += int64(copy(g.Targets[end:], row))
			continue
		}
		for i := 0; i < len(row); end++ {
			first, u := i, row[i]
			for i++; i < len(row) && row[i] == u; {
				i++
			}
			if g.Targets[end] = u; weights != nil {
				weights[end] = float32(i - first)
			}
		}
	}
	g.Offsets[g.Nodes()], g.Targets, g.Weights = end, g.Targets[:end], weights
}

// closeGaps keeps the start of each row.
func (g *Graph) closeGaps(kept []int32) {
	var end int64
	for v, count := range kept {
		start := g.Offsets[v]
		g.Offsets[v] = end
		copy(g.Targets[end:], g.Targets[start:start+int64(count)])
		copy(g.Weights[end:], g.Weights[start:start+int64(count)])
		end += int64(count)
	}
	g.Offsets[len(kept)], g.Targets, g.Weights = end, g.Targets[:end], g.Weights[:end]
}
