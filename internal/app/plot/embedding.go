package plot

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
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
	nodes := evenly(list.Indices[int32](rows), cmp.Or(o.MaxNodes, 3000))
	sample, err := matrix.Pick(vectors, nodes)
	if err != nil {
		return nil, err
	}
	for i := range nodes {
		kernel.ToLength(sample.Row(i), 1, sample.Row(i)) // its own length mostly tells its degree
	}
	outliers := make([]bool, len(nodes))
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
		thickest := list.SortDown(list.Indices[int32](len(cloud)), func(i int32) (nearness float64) {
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
