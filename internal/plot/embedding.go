package plot

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/english"
	"github.com/kith/kith/internal/kernel"
	"github.com/kith/kith/internal/layout"
	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/matrix"
)

// EmbeddingOptions chooses how [Embedding] flattens the vectors.
type EmbeddingOptions struct {
	Linear   bool // by principal components, not by nearest neighbours
	MaxNodes int  // default 3000
	// Outliers says which rows of the drawn sample to cross out; it may be nil.
	Outliers func(sample *matrix.Dense) ([]bool, error)
	Seed     uint64
	Threads  int
}

// Embedding draws the direction of each node's vector as a point in the colour of its
// strongest community. By default it lays out the graph of nearest neighbours,
// which, like t-SNE or UMAP, keeps clusters apart that a projection would pile up.
func Embedding(ctx context.Context, vectors matrix.Rows, c *cover.Cover, o EmbeddingOptions) (*Figure, error) {
	rows, cols := vectors.Shape()
	if rows == 0 || cols == 0 {
		return nil, errors.New("there are no embeddings to draw")
	}
	nodes := evenly(upTo(rows), cmp.Or(o.MaxNodes, 3000))
	sample := matrix.NewDense(len(nodes), cols)
	for i, v := range nodes {
		if err := vectors.ReadRows(sample.Row(i), int(v), int(v)+1); err != nil {
			return nil, err
		}
		scaleToUnit(sample.Row(i))
	}
	outliers := make([]bool, len(nodes))
	var err error
	if o.Outliers != nil {
		if outliers, err = o.Outliers(sample); err != nil {
			return nil, err
		}
	}
	s, note, err := flatten(ctx, sample, o)
	if err != nil {
		return nil, err
	}
	if len(nodes) < rows {
		note += english.Sprintf(" An even sample of %d of %d nodes.", len(nodes), rows)
	}

	r := rank(cover.FromLabels(c.Labels(), c.Names))
	figure := &Figure{Note: note, height: s.height, legend: r.legend(), body: func(p page) {
		discs := s.fit(p, 3)
		for i, d := range discs {
			p.mark(r.lookOf(nodes[i]), d.at, max(d.radius, 1.2))
		}
		for i, d := range discs {
			if outliers[i] {
				p.cross(d.at, max(d.radius, 1.2)*1.8)
			}
		}
		p.nameClouds(r, nodes, discs)
	}}
	if slices.ContainsFunc(nodes, func(v int32) bool { return !c.Has(v) }) {
		figure.legend = append(figure.legend, markEntry("in none", noLook))
	}
	if slices.Contains(outliers, true) {
		figure.legend = append(figure.legend, entry{"outlier", func(p page, at vg.Point) { p.cross(at, 3) }})
	}
	return figure, nil
}

// scaleToUnit keeps a vector's direction. Its length mostly tells a node's degree.
func scaleToUnit(vector []float32) {
	squares := 0.0
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	if squares > 1e-60 {
		kernel.Scale(vector, float32(1/math.Sqrt(squares)), vector)
	}
}

// nameClouds labels each of the largest communities where its points are
// thickest, which serves better than a legend when they are small or grey.
func (p page) nameClouds(r *ranking, nodes []int32, discs []disc) {
	clouds := make([][]vg.Point, min(distinct, len(r.order)))
	for i, v := range nodes {
		if l := r.lookOf(v); l != noLook && l < distinct {
			clouds[l] = append(clouds[l], discs[i].at)
		}
	}
	var labels []label
	var spots []disc
	for l, cloud := range clouds {
		if cloud = evenly(cloud, 200); len(cloud) < 10 {
			continue
		}
		thickest := top(upTo(len(cloud)), 1, func(i int32) (nearness float64) {
			for _, other := range cloud {
				away := other.Sub(cloud[i]).Scale(12 / p.Size().X)
				nearness += 1 / float64(1+away.Dot(away))
			}
			return nearness
		})
		labels, spots = append(labels, label{len(spots), r.Names[r.order[l]], plainText}), append(spots, disc{at: cloud[thickest[0]]})
	}
	p.drawLabels(labels, spots)
}

func flatten(ctx context.Context, sample *matrix.Dense, o EmbeddingOptions) (s scene, note string, err error) {
	if o.Linear {
		// Each axis has unit length, so a point's share of the area is about 1/rows.
		s = scene{layout.Principal(sample), slices.Repeat([]float64{0.3 / float64(sample.Rows)}, sample.Rows)}
		return s, "The first two principal components.", nil
	}
	k := min(10, sample.Rows/3)
	g, err := nearestNeighbours(ctx, sample, k, o.Threads)
	if err != nil {
		return s, "", err
	}
	s.radii = slices.Repeat([]float64{1}, sample.Rows)
	s.points, err = layout.Place(ctx, g, layout.Options{Fill: 0.14, Pull: 12, Seed: o.Seed, Threads: o.Threads})
	return s, english.Sprintf("Laid out by each point's %d nearest neighbours; longer distances mean little.", k), err
}

func nearestNeighbours(ctx context.Context, points *matrix.Dense, k, threads int) (*graph.Graph, error) {
	const block = 128
	n := points.Rows
	all := kernel.View(points.Data, n, points.Cols)
	halves := make([]float32, n) // of the squared lengths
	for i := range halves {
		for _, x := range points.Row(i) {
			halves[i] += x * x / 2
		}
	}
	nearest := make([][]int32, n)
	err := parallel.Try(ctx, threads, n, block, func(_, lo, hi int) error {
		// The nearest to p has the least |q|²/2 - p·q.
		far := kernel.View(make([]float32, (hi-lo)*n), hi-lo, n)
		kernel.MulABt(far, all.Slice(lo, hi), all, kernel.Blend{Alpha: -1, Beta: -1, Base: kernel.Repeat(halves, hi-lo)})
		for i := lo; i < hi; i++ {
			nearest[i] = least(far.Row(i-lo), k, i)
		}
		return nil
	})
	var b graph.Builder
	for i, others := range nearest {
		for _, j := range others {
			b.Add(int32(i), j)
		}
	}
	g, _ := b.Build(n, threads)
	return g, err
}

// least finds the k smallest values other than one. Ties go by a start that
// differs for each, so that equal points do not all choose the same few.
func least(values []float32, k, except int) (best []int32) {
	start := int(uint32(except) * 2654435761 % uint32(len(values)))
	for step := 0; step < len(values) && k > 0; step++ {
		j := start + step
		if j >= len(values) {
			j -= len(values)
		}
		at := len(best)
		for at > 0 && values[j] < values[best[at-1]] {
			at--
		}
		if at < k && j != except {
			best = slices.Insert(best[:min(len(best), k-1)], at, int32(j))
		}
	}
	return best
}
