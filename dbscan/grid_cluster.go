package dbscan

import (
	"context"
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// gridClustering is one run of DBSCAN on a grid.
type gridClustering struct {
	*grid
	verdict
	k         int
	bound     float64 // the squared radius
	firstCore []int32 // by cell, or Outlier
}

func (g *grid) cluster(ctx context.Context, k int, opts Options) (*Result, error) {
	const blockCells = 2048
	n := len(g.points)
	c := &gridClustering{
		grid: g, k: k, bound: squaredBound(opts.Radius), firstCore: slices.Repeat([]int32{Outlier}, g.cells()),
		verdict: verdict{make([]bool, n), make([]bool, n), make(forest, n), slices.Repeat([]int32{Outlier}, n)},
	}
	steps := []func(cursor, int){c.findCores, c.connectCores, c.attachBorders}
	for i, step := range steps {
		opts.Progress.Report("clustering", i, len(steps))
		err := parallel.Try(ctx, opts.Threads, g.cells(), blockCells, func(_, lo, hi int) error {
			around := g.cursorAt(lo)
			for cell := lo; cell < hi; cell++ {
				if step(around, cell); g.starts[cell+1]-g.starts[cell] > mostGridK && ctx.Err() != nil {
					return ctx.Err()
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	opts.Progress.Report("clustering", len(steps), len(steps))
	pointOf := make([]int32, n)
	for p, row := range g.rowOf {
		pointOf[row] = int32(p)
	}
	return c.result(pointOf, opts.Radius), nil
}

// findCores also joins the cell's core points. A cell of k points has no others.
func (c *gridClustering) findCores(around cursor, cell int) {
	first, end := c.starts[cell], c.starts[cell+1]
	for p := first; p < end; p++ {
		count := int(end - first)
		if count < c.k {
			count = c.count(around, cell, &c.points[p])
		}
		if c.core[p], c.lonely[p] = count >= c.k, count == 1; !c.core[p] {
			continue
		}
		if c.firstCore[cell] == Outlier {
			c.firstCore[cell] = p
		}
		c.sets.join(c.firstCore[cell], p)
	}
}

// count gives the neighbours of a point of the cell, or else k or more.
func (c *gridClustering) count(around cursor, cell int, point *position) (count int) {
	for line := 0; line < len(c.lines) && count < c.k; line++ {
		lo, hi := around.near(cell, line)
		for q := c.starts[lo]; q < c.starts[hi] && count < c.k; q++ {
			count += list.OneIf(point.distance(&c.points[q]) <= c.bound)
		}
	}
	return count
}

// connectCores joins the cell to the earlier ones that it touches.
func (c *gridClustering) connectCores(around cursor, cell int) {
	own := c.firstCore[cell]
	for line, shift := range c.lines {
		if own == Outlier || shift > 0 {
			continue
		}
		lo, hi := around.near(cell, line)
		for other := lo; other < min(hi, cell); other++ {
			if theirs := c.firstCore[other]; theirs != Outlier && c.sets.find(theirs) != c.sets.find(own) && c.touch(cell, other) {
				c.sets.join(own, theirs)
			}
		}
	}
}

// touch reports whether two cells have core points within the radius of each other.
func (c *gridClustering) touch(a, b int) bool {
	others := c.points[c.starts[b]:c.starts[b+1]]
	low, high := others[0], others[0]
	for _, other := range others[1:] {
		for d, x := range other {
			low[d], high[d] = min(low[d], x), max(high[d], x)
		}
	}
	for p := c.firstCore[a]; p < c.starts[a+1]; p++ {
		point, nearest := &c.points[p], position{}
		for d, x := range point {
			nearest[d] = min(max(x, low[d]), high[d])
		}
		if !c.core[p] || point.distance(&nearest) > c.bound {
			continue
		}
		for q := c.firstCore[b]; q < c.starts[b+1]; q++ {
			if c.core[q] && point.distance(&c.points[q]) <= c.bound {
				return true
			}
		}
	}
	return false
}

func (c *gridClustering) attachBorders(around cursor, cell int) {
	for p := c.starts[cell]; p < c.starts[cell+1]; p++ {
		if c.core[p] || c.lonely[p] {
			continue
		}
		anchor, least := &c.anchor[p], c.bound
		for line := range c.lines {
			lo, hi := around.near(cell, line)
			for q := c.starts[lo]; q < c.starts[hi]; q++ {
				distance := c.points[p].distance(&c.points[q])
				if distance <= least && c.core[q] && (distance < least || *anchor == Outlier || c.rowOf[q] < c.rowOf[*anchor]) {
					*anchor, least = q, distance
				}
			}
		}
	}
}
