package community

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/community/internal/likeness"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// divider divides one community, or the whole graph, into parts that come back under resampling.
type divider struct {
	effort
	top        bool    // whether it divides the whole graph
	count      int     // of the parts; 0 leaves that open
	resolution float64 // 0 estimates it
	seed       uint64
	threads    int

	coarse  bool            // whether the resolution was estimated for fields
	plain   bool            // whether it finds fields by plain modularity
	capped  bool            // whether the largest field is worth cutting down
	natural float64         // the resolution that explains the links best, if a count needs it
	cloud   *likeness.Cloud // nil unless attributes settle the borders
}

// division is the parts of a graph, numbered by falling size.
type division struct {
	labels     []int32
	confidence []float32
	count      int
	// stability is how much more often than by chance a resampled run keeps a node in its part, from 0 to 1.
	stability float64
	// foreseen says that the parts foretell links that they were not found from.
	foreseen bool
	ties     *graph.Graph // the links and likenesses that they were found from
}

// divide finds the parts of g. The points may be nil, and shape the parts only if told to.
func (d *divider) divide(ctx context.Context, g *graph.Graph, points *matrix.Dense, shape bool) (*division, error) {
	ties, err := d.tie(ctx, g, points, shape)
	if err != nil {
		return nil, err
	}
	return d.divideTies(ctx, g, ties, points, shape)
}

func (d *divider) divideTies(ctx context.Context, g, ties *graph.Graph, points *matrix.Dense, shape bool) (*division, error) {
	if err := d.chooseResolution(ctx, g, ties, points); err != nil {
		return nil, err
	}
	runs, err := d.resample(ctx, ties)
	if err != nil {
		return nil, err
	}
	v := &division{ties: ties, foreseen: shape}
	if !shape {
		const least, deviations = 0.02, 3
		modularity, deviation := d.foresight(ties, runs)
		v.foreseen = modularity > least+deviations*deviation || d.top && isForest(ties)
	}
	if err := d.agree(ctx, v, runs); err != nil {
		return nil, err
	}
	if d.isThinned(g) {
		v.polish(g)
	}
	v.absorbMinor(ties, points, cmp.Or(d.count, d.majorParts(v.labels)))
	return v, nil
}

func (d *divider) isThinned(g *graph.Graph) bool {
	return float64(g.Links()) > d.linksPerNode*float64(g.Nodes())
}

// thin is g, or a sample of its links if it has too many. Repeated fits draw the same.
func (d *divider) thin(g *graph.Graph) *graph.Graph {
	if !d.isThinned(g) {
		return g
	}
	const key = 2
	share := d.linksPerNode * float64(g.Nodes()) / float64(g.Links())
	return g.Filter(func(u, v int32) bool { return parallel.Drawn(key, u, v, share) })
}

// tie gives the graph to divide: g's links, blended with likeness if that shapes the parts.
func (d *divider) tie(ctx context.Context, g *graph.Graph, points *matrix.Dense, shape bool) (*graph.Graph, error) {
	if g = d.thin(g); !shape {
		return g, nil
	}
	const nodesPerNeighbour = 10 // in a small graph, more neighbours would reach beyond a node's part
	cloud := likeness.Smooth(ctx, g, points, d.steps, d.threads)
	if d.neighbours > 0 && d.top {
		d.cloud = cloud
	}
	return cloud.Blend(ctx, min(d.neighbours, g.Nodes()/nodesPerNeighbour), d.threads)
}

// manyRuns are enough to halve, which raises the ARI between seeds on cora from 0.90 to 0.96.
const manyRuns = 16

// agree sets v's labels to the consensus of the runs, with their confidence and stability.
func (d *divider) agree(ctx context.Context, v *division, runs ensemble) (err error) {
	jury := runs
	if d.count > 0 && d.cloud != nil {
		jury = d.tightest(runs)
	}
	if len(jury) >= manyRuns && (v.foreseen || d.top) {
		if jury, err = d.halves(ctx, v.ties, jury); err != nil {
			return err
		}
	}
	if v.labels, err = d.agreeOn(ctx, v.ties, jury, d.key(-1), d.threads); err != nil {
		return err
	}
	voted := slices.Clone(v.labels)
	if jury.translate(v.labels, false).vote(voted); d.majorParts(voted) >= d.count {
		v.labels = voted
	}
	// The halves share their runs, and so agree more than fits do; single runs agree less.
	const singleSay = 0.3
	v.confidence, _ = jury.translate(v.labels, true).support(v.labels)
	shares, _ := runs.translate(v.labels, true).support(v.labels)
	for u, share := range shares {
		v.confidence[u] += singleSay * (share - v.confidence[u])
	}
	_, kept := runs.translate(v.labels, false).support(v.labels)
	if chance := float64(slices.Max(sizesOf(v.labels))) / float64(linkedNodes(v.ties)); chance < 1 {
		v.stability = (kept - chance) / (1 - chance)
	}
	return nil
}

// Parts that foretell links must be fairly stable. A few small teams
// have too few links to foretell any, and must be stable, which random graphs are not.
const stable, fairlyStable = 0.8, 0.5

// isReal reports whether the parts are more than chance.
func (v *division) isReal(top bool) bool {
	if v.count < 2 {
		return false
	}
	if v.foreseen {
		return top || v.stability >= fairlyStable
	}
	return v.stability >= stable && !isArbitrary(v.ties, v.labels)
}

// isForest reports whether g is large and has next to no cycles, as a hierarchy has.
// Its branches are communities, though no link that is left out could be foretold.
func isForest(g *graph.Graph) bool {
	const leastNodes, linksPerNode = 20, 1.05
	linked := linkedNodes(g)
	return linked >= leastNodes && float64(g.Links()) < linksPerNode*float64(linked)
}

func linkedNodes(g *graph.Graph) (count int) {
	for v := range int32(g.Nodes()) {
		count += list.OneIf(g.Degree(v) > 0)
	}
	return count
}

// ofComponents is the division of g into its connected components.
func (d *divider) ofComponents(g *graph.Graph, points *matrix.Dense) *division {
	v := &division{confidence: slices.Repeat([]float32{1}, g.Nodes()), ties: g}
	v.labels, _ = g.Components()
	v.absorbMinor(g, points, d.majorParts(v.labels))
	return v
}

// strays counts the nodes that are in no part.
func (v *division) strays() (count int) {
	for _, label := range v.labels {
		count += list.OneIf(label == cover.None)
	}
	return count
}
