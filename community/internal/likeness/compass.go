// Package likeness tells how alike nodes are in the attributes that matter to
// their links. A [Compass] gives each node a point, and [Blend] adds links
// between the nodes whose points lie close.
package likeness

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// Width is the number of coordinates of a point.
const Width = 32

const nodeBlock = 1024

// Attributes has a row for each node. Either part may be nil. Rows should be of
// about unit length, and dense columns centred.
type Attributes struct {
	Sparse *matrix.Sparse
	Dense  matrix.Rows
}

// Widths counts the sparse and the dense columns.
func (a Attributes) Widths() (sparse, dense int) {
	if a.Sparse != nil {
		sparse = a.Sparse.Cols
	}
	if a.Dense != nil {
		_, dense = a.Dense.Shape()
	}
	return sparse, dense
}

// Compass holds the mixtures of attributes on which linked nodes agree.
type Compass struct {
	Words  []int32   // the sparse columns that it reads, in ascending order
	Rarity []float32 // the weight of each
	// Directions has a row of Width for each word, and then for each dense column.
	Directions []float32
	Mean       []float32
}

// Valid reports whether a stored compass suits attributes of the given widths.
func (c *Compass) Valid(sparse, dense int) bool {
	return len(c.Rarity) == len(c.Words) && len(c.Directions) == (len(c.Words)+dense)*Width && len(c.Mean) == Width &&
		!slices.ContainsFunc(c.Words, func(word int32) bool { return word < 0 || int(word) >= sparse })
}

// Points gives each node a row of unit length, or of zeros if it has no attribute that c knows.
func (c *Compass) Points(ctx context.Context, a Attributes, nodes, threads int) (*matrix.Dense, error) {
	sparse, dense := a.Widths()
	places, points := c.places(sparse), matrix.NewDense(nodes, Width)
	directions := &matrix.Dense{Rows: len(c.Words) + dense, Cols: Width, Data: c.Directions}
	buffers := make([]table, parallel.Workers(threads))
	return points, parallel.Try(ctx, threads, nodes, nodeBlock, func(worker, lo, hi int) error {
		t := &buffers[worker]
		t.reset(len(c.Words), dense)
		if err := t.add(a, c, places, lo, hi); err != nil {
			return err
		}
		t.times(kernel.Of(points).Slice(lo, hi), directions, 0, hi-lo)
		for v := lo; v < hi; v++ {
			recentre(points.Row(v), c.Mean)
		}
		return nil
	})
}

// IsBlank reports whether a point says nothing.
func IsBlank(point []float32) bool { return point[0] == 0 && kernel.Dot(point, point) == 0 }

// places gives the place in c.Words of each sparse column, or -1.
func (c *Compass) places(cols int) []int32 {
	places := slices.Repeat([]int32{-1}, cols)
	for place, word := range c.Words {
		places[word] = int32(place)
	}
	return places
}

// table is some nodes' attributes in memory, as a compass weighs them.
type table struct {
	words matrix.Sparse
	dense matrix.Dense
}

func (t *table) reset(words, dense int) {
	t.words = matrix.Sparse{Cols: words, Offsets: append(t.words.Offsets[:0], 0), Indices: t.words.Indices[:0], Values: t.words.Values[:0]}
	t.dense = matrix.Dense{Cols: dense, Data: t.dense.Data[:0]}
}

// add appends rows lo to hi-1 of a. It takes the root of each word's value and
// weighs it by its rarity, which together gain 0.7 points of NMI on seven graphs.
func (t *table) add(a Attributes, c *Compass, places []int32, lo, hi int) error {
	w := &t.words
	for v := lo; v < hi; v++ {
		if start := len(w.Values); a.Sparse != nil {
			cols, values := a.Sparse.Row(v)
			for i, col := range cols {
				if place, value := places[col], float64(values[i]); place >= 0 {
					w.Indices = append(w.Indices, place)
					w.Values = append(w.Values, c.Rarity[place]*float32(math.Copysign(math.Sqrt(math.Abs(value)), value)))
				}
			}
			kernel.ToLength(w.Values[start:], 1, w.Values[start:])
		}
		w.Offsets = append(w.Offsets, int64(len(w.Values)))
	}
	if t.dense.Rows += hi - lo; a.Sparse != nil {
		scratch.Done(a.Sparse, lo, hi)
	}
	if a.Dense == nil {
		return nil
	}
	start, more := len(t.dense.Data), (hi-lo)*t.dense.Cols
	t.dense.Data = slices.Grow(t.dense.Data, more)[:start+more]
	return a.Dense.ReadRows(t.dense.Data[start:], lo, hi)
}

// times sets dst to rows lo to hi-1 of t·x.
func (t *table) times(dst kernel.Mat, x *matrix.Dense, lo, hi int) {
	blend := kernel.Set()
	if t.words.Cols > 0 {
		kernel.SpMM(dst, kernel.SparseOf(&t.words).Slice(lo, hi), kernel.Of(x).Slice(0, t.words.Cols), blend)
		blend = kernel.Onto(dst)
	}
	if t.dense.Cols > 0 {
		kernel.Mul(dst, kernel.Of(&t.dense).Slice(lo, hi), kernel.Of(x).Slice(t.words.Cols, x.Rows), blend)
	}
}

// Pick is a copy of some nodes' points, or nil if there are none to copy.
func Pick(points *matrix.Dense, nodes []int32) *matrix.Dense {
	if points == nil {
		return nil
	}
	picked := matrix.NewDense(len(nodes), points.Cols)
	for i, v := range nodes {
		copy(picked.Row(i), points.Row(int(v)))
	}
	return picked
}

// meanOf is the mean of the points that are not blank.
func meanOf(points *matrix.Dense) []float32 {
	sums, count := make([]float64, points.Cols), 0
	for v := range points.Rows {
		for i, x := range points.Row(v) {
			sums[i] += float64(x)
		}
		count += list.OneIf(!IsBlank(points.Row(v)))
	}
	mean := make([]float32, points.Cols)
	for i, sum := range sums {
		mean[i] = float32(sum / float64(max(count, 1)))
	}
	return mean
}

// Centre takes the mean from the points that are not blank, and gives them unit length.
func Centre(points *matrix.Dense) {
	mean := meanOf(points)
	for v := range points.Rows {
		recentre(points.Row(v), mean)
	}
}

func recentre(point, mean []float32) {
	if !IsBlank(point) {
		kernel.AddScaled(point, -1, mean)
		kernel.ToLength(point, 1, point)
	}
}
