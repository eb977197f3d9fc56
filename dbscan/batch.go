package dbscan

import (
	"math"
	"math/bits"
	"sync"
	"unsafe"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
)

const (
	batchRows = 48 // a multiple of the kernels' tile heights
	lanes     = 16 // and of their width
)

// batch measures many points against a scanner's seekers in one matrix product.
//
// With a and b taken from the leaf's centre, which keeps rounding small, a
// seeker's column is (-2a, 1, |a|² - bound) and a point's row is (b, |b|², 1).
// Their product is |a-b|² - bound. The squared lengths are shrunk and the bound
// is widened by the most that rounding can do, so a pair in range is sure to be
// negative, and the search for pairs is a search for sign bits.
type batch struct {
	columns  []column
	right    kernel.Mat // the columns, padded to whole lanes
	offsets  offsets
	rows     []int32 // each row's point
	products []float32
	pairs    []pair
	limit    float64 // the horizon for a point
}

// batches spares small inputs the cost of fresh buffers.
var batches = sync.Pool{New: func() any { return new(batch) }}

type column struct {
	seeker        int32
	length, bound float64 // |a|², and the widened bound
}

// pack makes a column of each seeker that is not done.
func (s *scanner) pack() {
	s.columns = s.columns[:0]
	points := make([]int32, 0, len(s.seekers))
	for i, seeker := range s.seekers {
		if seeker.bound >= 0 {
			s.columns, points = append(s.columns, column{seeker: int32(i)}), append(points, seeker.point)
		}
	}
	s.offsets.measure(s.home.points, points, s.leaf.centre)
	for c, length := range s.offsets.lengths {
		s.columns[c].length = float64(length)
	}
	depth, stride := s.offsets.Stride, (len(points)+lanes-1)/lanes*lanes
	s.right = kernel.View(list.Resize(s.right.Data, depth*stride), depth, stride)
	clear(s.right.Data)
	s.offsets.asColumns(s.right.Columns(0, len(points)))
	s.readBounds()
}

// readBounds brings the columns up to date and counts the seekers not done.
func (s *scanner) readBounds() (active int) {
	last := s.right.Row(s.right.Rows - 1)
	s.reach = -1
	for c := range s.columns {
		column := &s.columns[c]
		bound := s.seekers[column.seeker].bound
		if bound < 0 {
			last[c] = 1e38
			continue
		}
		if active++; bound > s.reach {
			s.reach = bound
		}
		column.bound = bound*(1+s.slack) + tiny
		last[c] = float32(column.length*(1-s.slack) - column.bound)
	}
	s.limit = s.horizon(0)
	return active
}

// dropFarRows removes the rows that are out of every seeker's range.
func (s *scanner) dropFarRows() {
	o, kept := &s.offsets, 0
	for r, length := range o.lengths {
		if float64(length) > s.limit {
			continue
		}
		if kept != r {
			s.rows[kept], o.lengths[kept] = s.rows[r], length
			copy(o.Data[kept*o.Stride:], o.Data[r*o.Stride:][:o.Cols])
		}
		kept++
	}
	s.rows, o.lengths, o.Rows = s.rows[:kept], o.lengths[:kept], kept
}

// flush measures the rows and reports the pairs.
func (s *scanner) flush() {
	if len(s.rows) == 0 {
		return
	}
	s.offsets.measure(s.points, s.rows, s.leaf.centre)
	s.dropFarRows()
	s.products = list.Resize(s.products, len(s.rows)*s.right.Cols)
	kernel.Mul(kernel.View(s.products, len(s.rows), s.right.Cols), s.offsets.asRows(float32(1-s.slack)), s.right, kernel.Set())
	s.collect()
	s.rows = s.rows[:0]
	if len(s.pairs) > 0 {
		s.found(s.pairs)
		if active := s.readBounds(); active > 0 && active <= s.right.Cols*2/3-lanes/2 {
			s.pack()
		}
	}
	if s.ctx.Err() != nil {
		s.reach = -1
	}
}

// collect lists the negative products as pairs.
func (s *scanner) collect() {
	const signs = 1<<63 | 1<<31
	pairs := s.pairs[:0]
	for r, p := range s.rows {
		products, length := s.products[r*s.right.Cols:][:s.right.Cols], float64(s.offsets.lengths[r])
		for start := 0; start < len(products); start += lanes {
			w := (*[lanes / 2]uint64)(unsafe.Pointer(&products[start]))
			if (w[0]|w[1]|w[2]|w[3]|w[4]|w[5]|w[6]|w[7])&signs == 0 {
				continue
			}
			var negative uint32
			for i, x := range (*[lanes]float32)(products[start:]) {
				negative |= math.Float32bits(x) >> 31 << i
			}
			for ; negative != 0; negative &= negative - 1 {
				c := start + bits.TrailingZeros32(negative)
				if c >= len(s.columns) {
					break
				}
				column := &s.columns[c]
				low := float64(products[c]) + column.bound*(1-s.slack) - tiny
				pairs = append(pairs, pair{column.seeker, p, low, low + 3*(s.slack*(length+column.length+column.bound)+tiny)})
			}
		}
	}
	s.pairs = pairs
}
