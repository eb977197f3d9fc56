package leiden

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// FindAuto is Find at a resolution estimated from the graph, which it also
// returns. Plain modularity merges small communities on a large graph; this
// does not. Starting from options.Resolution, it fits a planted partition model
// to the communities found and searches again at the resolution where
// modularity equals that model's likelihood (Newman, 2016), up to three times.
// It keeps the communities that the model fits best for their number.
func FindAuto(ctx context.Context, g *graph.Graph, options Options) (labels []int32, count int, resolution float64, err error) {
	const rounds = 4
	next, err := options.resolution()
	if err != nil {
		return nil, 0, 0, err
	}
	s, best := newSolver(g, options), 0.0
	var small shortcut
	if g.Links() > shortcutLinks {
		s.onContraction = func(l *level, nodeOf []int32) { small = newShortcut(s.base, l, nodeOf) }
	}
	for round := range rounds {
		options.Progress.Report(stage, round, rounds)
		tried := next
		found, err := s.try(ctx, small, tried, max(options.passes(g)-1, 1))
		if err != nil {
			return nil, 0, 0, err
		}
		model := fitPlanted(g, found)
		if merit := model.merit(g.Links()); round == 0 || merit > best {
			labels, resolution, best = found, tried, merit
		}
		var ok bool
		if next, ok = model.resolution(); !ok || math.Abs(next-tried) < 0.01*tried {
			break
		}
	}
	if err := s.improve(ctx, s.base, labels, resolution, min(options.passes(g)-1, 1), nil); err != nil {
		return nil, 0, 0, err
	}
	options.Progress.Report(stage, rounds, rounds)
	return labels, numberBySize(labels), resolution, nil
}

// shortcut is the first contraction of a large graph. Its nodes are so small that
// they serve at any resolution, which spares later rounds most of a pass.
type shortcut struct {
	*level // nil if there is none
	nodeOf []int32
}

const shortcutLinks = 1 << 19

// newShortcut copies l, if it has at most half the links of the base.
func newShortcut(base, l *level, nodeOf []int32) shortcut {
	if l.Links() > base.Links()/2 {
		return shortcut{}
	}
	kept := *l
	kept.Targets, kept.Weights = slices.Clone(l.Targets), slices.Clone(l.Weights)
	return shortcut{&kept, slices.Clone(nodeOf)}
}

// try finds communities from scratch, by way of the shortcut if there is one.
func (s *solver) try(ctx context.Context, small shortcut, resolution float64, passes int) ([]int32, error) {
	l := cmp.Or(small.level, s.base)
	labels := list.Indices[int32](l.Nodes())
	err := s.improve(ctx, l, labels, resolution, passes, nil)
	if l != s.base {
		labels = list.Pick(labels, small.nodeOf)
	}
	return labels, err
}

// Resolution is the resolution at which Find looks for communities like the
// given ones. Nodes with a negative label are left out. There is no answer if
// all links are in one community, or are no denser inside than between.
func Resolution(g *graph.Graph, labels []int32) (resolution float64, ok bool) {
	return fitPlanted(g, labels).resolution()
}

// Densities gives the density of the links within the given communities and
// between them, each relative to chance. Either may be NaN if there are no such pairs of nodes.
func Densities(g *graph.Graph, labels []int32) (within, between float64) {
	p := fitPlanted(g, labels)
	return p.within, p.between
}

// Merit says how well the given communities explain the links, for their number.
// FindAuto keeps those with the most.
func Merit(g *graph.Graph, labels []int32) float64 { return fitPlanted(g, labels).merit(g.Links()) }

// planted is a model with one density of links inside communities and another
// between them, each relative to chance.
type planted struct {
	inside, expected float64 // the share of link weight inside, and that by chance
	within, between  float64
	naming           float64 // the information in the nodes' labels, in nats
}

func fitPlanted(g *graph.Graph, labels []int32) (p planted) {
	var volumes, sizes []float64
	var total float64
	for v, c := range labels {
		if c < 0 {
			continue
		}
		for int(c) >= len(volumes) {
			volumes, sizes = append(volumes, 0), append(sizes, 0)
		}
		sizes[c]++
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			w := float64(g.Weight(at))
			volumes[c] += w
			total += w
			if labels[g.Targets[at]] == c {
				p.inside += w
			}
		}
	}
	p.inside /= total
	for c, volume := range volumes {
		if volume > 0 {
			p.expected += volume / total * volume / total
			p.naming += sizes[c] * math.Log(float64(len(labels))/sizes[c])
		}
	}
	p.within, p.between = p.inside/p.expected, max((1-p.inside)/(1-p.expected), 0.001)
	return p
}

func (p planted) resolution() (resolution float64, ok bool) {
	if !(p.expected < 1-1e-9 && p.within > p.between) { // also without links, where they are NaN
		return 0, false
	}
	return (p.within - p.between) / math.Log(p.within/p.between), true
}

// merit is the model's log-likelihood less a third of the cost of naming each
// node's community. With no cost, noise in a small graph splits its communities;
// with all of it, communities that overlap merge.
func (p planted) merit(links int) float64 {
	if _, ok := p.resolution(); !ok {
		return 0
	}
	return float64(links)*(p.inside*math.Log(p.within)+(1-p.inside)*math.Log(p.between)) - p.naming/3
}
