package likeness

import (
	"context"
	"slices"

	"github.com/kith/kith/internal/algebra"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
	"github.com/kith/kith/matrix"
)

// A point is compared with those of the cells around its own, until there are
// this many. So a small graph's search is exact, and a large one's linear.
const (
	candidates = 3072
	cellSize   = 192
	mostCells  = 2048
)

// nearest lists for each point the k others that are most like it, as shares of
// their cosines. Blank points, and pairs that are not alike at all, are left out.
// The hidden points, given in order, get a list and are on none.
func nearest(ctx context.Context, points *matrix.Dense, hidden []int32, k, threads int) (tally.Table, error) {
	nodes := slices.DeleteFunc(list.Indices[int32](points.Rows), func(v int32) bool { return IsBlank(points.Row(int(v))) })
	near := tally.NewTable(points.Rows, k)
	if len(nodes) == 0 {
		return near, nil
	}
	cells, centres := cellsOf(Pick(points, nodes), threads)
	for i := range cells {
		cells[i].members = list.Pick(nodes, cells[i].members)
		cells[i].hide(hidden)
	}
	buffers := make([][]float32, parallel.Workers(threads))
	return near, parallel.Try(ctx, threads, len(cells), 1, func(worker, i, _ int) error {
		home, closeness := cells[i], make([]float32, len(cells))
		for other := range cells {
			closeness[other] = kernel.Dot(centres.Row(int(home.centre)), centres.Row(int(cells[other].centre)))
		}
		closeness[i] = 2 // first, whatever the ties
		own, seen := Pick(points, home.members), 0
		for _, place := range list.Ranked(closeness) {
			other := cells[place]
			buffers[worker] = list.Resize(buffers[worker], own.Rows*len(other.members))
			cosines := kernel.View(buffers[worker], own.Rows, len(other.members))
			kernel.Mul(cosines, kernel.Of(own), kernel.Of(other.columns), kernel.Set())
			for row, v := range home.members {
				offer(near.Row(int(v)), v, other.members, cosines.Row(row))
			}
			if seen += len(other.members); seen >= candidates {
				break
			}
		}
		return nil
	})
}

// offer keeps in best those of the others that are most like v.
func offer(best []tally.Share, v int32, others []int32, cosines []float32) {
	worst := best[len(best)-1].Amount
	if kernel.Max(cosines) <= worst { // as in most cells but the point's own
		return
	}
	for i, cosine := range cosines {
		if cosine > worst && others[i] != v {
			tally.Offer(best, tally.Share{Label: others[i], Amount: cosine})
			worst = best[len(best)-1].Amount
		}
	}
}

// cell is a few points that lie together.
type cell struct {
	members []int32
	columns *matrix.Dense // a member's point in each
	centre  int32
}

// hide makes some members like no other point.
func (c cell) hide(hidden []int32) {
	for i, v := range c.members {
		if list.Has(hidden, v) {
			for row := range Width {
				c.columns.Row(row)[i] = 0
			}
		}
	}
}

// cellsOf groups points by a few rounds of k-means, and cuts up the large groups.
func cellsOf(points *matrix.Dense, threads int) (cells []cell, centres *matrix.Dense) {
	const rounds = 3
	count := min(parallel.Blocks(points.Rows, cellSize), mostCells)
	starts := make([]int32, count)
	for i := range starts {
		starts[i] = int32(i * points.Rows / count)
	}
	var labels []int32
	centres = Pick(points, starts)
	for range rounds {
		labels = algebra.Closest(points, centres, threads)
		centres = Centres(points, labels, count)
		for i := range count {
			kernel.ToLength(centres.Row(i), 1, centres.Row(i))
		}
	}
	sorted := make([]int32, points.Rows)
	bounds := list.GroupBy(sorted, list.Indices[int32](points.Rows), labels, count)
	for centre := range int32(count) {
		for members := range slices.Chunk(sorted[bounds[centre]:bounds[centre+1]], 2*cellSize) {
			columns := matrix.NewDense(Width, len(members))
			kernel.Transpose(kernel.Of(columns), kernel.Of(Pick(points, members)))
			cells = append(cells, cell{members, columns, centre})
		}
	}
	return cells, centres
}

// Centres is the mean point of the nodes of each label from 0 to count-1. Blank points do not count.
func Centres(points *matrix.Dense, labels []int32, count int) *matrix.Dense {
	centres, sizes := matrix.NewDense(count, Width), make([]int, count)
	for v, label := range labels {
		if label >= 0 && int(label) < count && !IsBlank(points.Row(v)) {
			kernel.AddScaled(centres.Row(int(label)), 1, points.Row(v))
			sizes[label]++
		}
	}
	for label, size := range sizes {
		kernel.Scale(centres.Row(label), 1/float32(max(size, 1)), centres.Row(label))
	}
	return centres
}
