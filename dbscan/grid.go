package dbscan

import (
	"cmp"
	"math"
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

// Within these limits a grid is 1.6 to 6 times as fast as the tree. Its time is
// quadratic in the points of a cell at worst, and its neighbourhood has 5^columns cells.
const (
	mostGridCols = 3
	mostGridK    = 64
	mostInCell   = 1 << 13
	mostAcross   = 1 << 20 // cells along an axis, so that a key fits in 64 bits

	cellReach = 2 // how many cells away along an axis a neighbour can be
)

type position [mostGridCols]float32

// distance is squaredDistance.
func (a *position) distance(b *position) float64 {
	x, y, z := float64(a[0])-float64(b[0]), float64(a[1])-float64(b[1]), float64(a[2])-float64(b[2])
	return float64(x*x) + float64(y*y) + float64(z*z)
}

// grid sorts points into cubes so small that all of a cube's are within the
// radius of each other (Gan and Tao, 2015). Only cells that have a point are
// kept. Keys run along the first axis, so neighbours on a line lie together.
type grid struct {
	points []position
	rowOf  []int32 // by point
	keys   []int64 // by cell, ascending, and then one beyond all
	starts []int32 // cell c has the points starts[c] to starts[c+1]
	lines  []int64 // what to add to a key to reach each line nearby, the nearest first
}

// newGrid is nil where the tree is the better choice.
func newGrid(m *matrix.Dense, radius float64, k int) *grid {
	if m.Cols > mostGridCols || m.Rows == 0 || k > mostGridK || !(radius > 0) {
		return nil
	}
	const margin = 1e-6 // for the rounding of a cell's number
	perUnit := math.Sqrt(float64(m.Cols)) / radius * (1 + margin)
	g, keys := &grid{lines: []int64{0}}, make([]uint64, m.Rows)
	stride, apart := int64(1), map[int64]int64{}
	for d := range m.Cols {
		low, high := m.Data[d], m.Data[d]
		for at := d; at < m.Rows*m.Cols; at += m.Cols {
			low, high = min(low, m.Data[at]), max(high, m.Data[at])
		}
		origin := float64(low)
		across := (float64(high) - origin) * perUnit
		if !(across < mostAcross) {
			return nil
		}
		for row := range keys {
			keys[row] += uint64(stride * (cellReach + int64((float64(m.Data[row*m.Cols+d])-origin)*perUnit)))
		}
		for _, line := range g.lines {
			for step := int64(-cellReach); step <= cellReach && d > 0; step++ {
				if step != 0 {
					g.lines, apart[line+step*stride] = append(g.lines, line+step*stride), apart[line]+step*step
				}
			}
		}
		stride *= int64(across) + 1 + 2*cellReach
	}
	slices.SortStableFunc(g.lines, func(a, b int64) int { return cmp.Compare(apart[a], apart[b]) })

	g.rowOf, g.points = list.Order(keys), make([]position, m.Rows)
	for p, row := range g.rowOf {
		for d, x := range m.Row(int(row)) {
			g.points[p][d] = x
		}
		if key := int64(keys[row]); p == 0 || key != g.keys[len(g.keys)-1] {
			g.keys, g.starts = append(g.keys, key), append(g.starts, int32(p))
		} else if p-int(g.starts[len(g.starts)-1]) >= mostInCell {
			return nil
		}
	}
	g.keys, g.starts = append(g.keys, math.MaxInt64), append(g.starts, int32(m.Rows))
	return g
}

func (g *grid) cells() int { return len(g.keys) - 1 }

// cursor finds the neighbours of cells that are visited in ascending order.
type cursor struct {
	*grid
	firsts []int // by line: where the last neighbours began
}

func (g *grid) cursorAt(cell int) cursor {
	c := cursor{g, make([]int, len(g.lines))}
	for line, shift := range g.lines {
		c.firsts[line], _ = slices.BinarySearch(g.keys, g.keys[cell]+shift-cellReach)
	}
	return c
}

// near gives the range of the cells on a line that are in reach of one.
func (c cursor) near(cell, line int) (lo, hi int) {
	middle := c.keys[cell] + c.lines[line]
	for lo = c.firsts[line]; c.keys[lo] < middle-cellReach; {
		lo++
	}
	for hi = lo; c.keys[hi] <= middle+cellReach; {
		hi++
	}
	c.firsts[line] = lo
	return lo, hi
}
