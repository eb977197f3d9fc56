package community

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/community/internal/likeness"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/parallel"
)

const (
	mostLevels = 8
	// leastDivided is the size of the smallest community that may have parts.
	leastDivided = 12
	// leastShaped is that of the smallest whose parts attributes shape. Below it the parts are teams, which links make.
	leastShaped = 100
)

// deepen divides t's communities, level by level, until none has real parts.
func (s *finder) deepen(ctx context.Context, t *Tree) error {
	first := slices.IndexFunc(t.Communities, func(c Community) bool { return c.Level == t.Levels() })
	for t.Levels() < cmp.Or(s.Levels, mostLevels) && !t.Chance {
		s.Progress.Report("dividing communities", t.Levels()-1, 0)
		families := t.membersFrom(first)
		divisions, err := s.divideEach(ctx, families, t.Levels())
		if err != nil {
			return err
		}
		count := len(t.Communities)
		if t.addLevel(first, families, divisions); len(t.Communities) == count {
			break
		}
		first = count
	}
	if t.Measure(); s.compass != nil {
		t.Guide = newGuide(t, s.compass, s.points)
	}
	return nil
}

// membersFrom lists the nodes of each community from the given place on, which are those of the last level.
func (t *Tree) membersFrom(first int) [][]int32 {
	labels := make([]int32, len(t.Deepest))
	for v, place := range t.Deepest {
		labels[v] = max(place-int32(first), cover.None)
	}
	return cover.FromLabels(labels, make([]string, len(t.Communities)-first)).Members()
}

// divideEach gives the real parts of each set of nodes, or nil. Threads share a
// set that has much of the graph, and take one each of the others.
func (s *finder) divideEach(ctx context.Context, families [][]int32, level int) ([]*division, error) {
	const muchOfGraph = 8
	workers := min(parallel.Workers(s.Threads), muchOfGraph)
	divisions, places := make([]*division, len(families)), make([][]int32, workers)
	divide := func(worker, i, threads int) (err error) {
		if places[worker] == nil {
			places[worker] = make([]int32, s.g.Nodes())
		}
		d := &divider{effort: s.effort, seed: parallel.Random(s.Seed+uint64(level)<<32) + uint64(i), threads: threads}
		divisions[i], err = s.divideOne(ctx, d, families[i], places[worker])
		return err
	}
	var small []int
	for i, nodes := range families {
		if len(nodes) >= leastDivided && len(nodes) < s.g.Nodes()/muchOfGraph {
			small = append(small, i)
		} else if len(nodes) >= leastDivided {
			if err := divide(0, i, s.Threads); err != nil {
				return nil, err
			}
		}
	}
	return divisions, parallel.Try(ctx, workers, len(small), 1, func(worker, i, _ int) error { return divide(worker, small[i], 1) })
}

func (s *finder) divideOne(ctx context.Context, d *divider, nodes, place []int32) (*division, error) {
	g, points := s.g.InducedWith(nodes, place), likeness.Pick(s.points, nodes)
	if g.Links() == 0 {
		return nil, nil
	}
	shape := s.shape && d.neighbours > 0 && len(nodes) >= leastShaped && differWithin(g, points)
	d.runs = max(d.runs/2, 4)
	v, err := d.divide(ctx, g, points, shape)
	if err != nil || !v.isReal(false) || 2*v.strays() > len(nodes) {
		return nil, err
	}
	v.ties = nil
	return v, nil
}

// addLevel adds the parts of the communities from the given place on, if any has some.
func (t *Tree) addLevel(first int, families [][]int32, divisions []*division) {
	if !slices.ContainsFunc(divisions, func(v *division) bool { return v != nil }) {
		return
	}
	confidence := slices.Clone(t.Confidence[t.Levels()-1])
	if confidence == nil {
		confidence = slices.Repeat([]float32{1}, len(t.Deepest))
	}
	for i, v := range divisions {
		if v == nil {
			continue
		}
		for j, u := range families[i] {
			// Parts hold all the nodes, so one that nothing places is in the largest, with no confidence.
			t.Deepest[u] = int32(len(t.Communities)) + max(v.labels[j], 0)
			confidence[u] *= v.confidence[j]
		}
		for range v.count {
			t.Communities = append(t.Communities, Community{Parent: int32(first + i)})
		}
	}
	t.Confidence = append(t.Confidence, confidence)
}
