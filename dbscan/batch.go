package dbscan

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/kith/kith/internal/kernel"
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
	stride   int       // len(columns), rounded up to whole lanes
	right    []float32 // the columns, as a row-major matrix
	left     []float32 // the rows
	rows     []int32   // each row's point
	products []float32
	pairs    []pair
	limit    float64 // the horizon for a point
}

type column struct {
	seeker        int32
	length, bound float64 // |a|², and the widened bound
}

// pack makes a column of each seeker that is not done.
func (s *scanner) pack() {
	s.columns = s.columns[:0]
	for i, seeker := range s.seekers {
		if seeker.bound >= 0 {
			s.columns = append(s.columns, column{seeker: int32(i)})
		}
	}
	width := s.points.Cols
	s.stride = (len(s.columns) + lanes - 1) / lanes * lanes
	s.right = resize(s.right, (width+2)*s.stride)
	s.left = resize(s.left, batchRows*(width+2))
	clear(s.right)
	for c := range s.columns {
		s.columns[c].length = float64(recentre(s.left, s.home.point(s.seekers[s.columns[c].seeker].point), s.leaf.centre))
		for d, x := range s.left[:width] {
			s.right[d*s.stride+c] = -2 * x
		}
		s.right[width*s.stride+c] = 1
	}
	s.readBounds()
}

func resize(s []float32, n int) []float32 { return slices.Grow(s[:0], n)[:n] }

// readBounds brings the columns up to date and counts the seekers not done.
func (s *scanner) readBounds() (active int) {
	last := s.right[(s.points.Cols+1)*s.stride:]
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

// add makes a row of a point, unless it is out of every seeker's range.
func (s *scanner) add(p int32) {
	width := s.points.Cols
	row := s.left[len(s.rows)*(width+2):][:width+2]
	length := float64(recentre(row, s.point(p), s.leaf.centre))
	if length > s.limit {
		return
	}
	row[width], row[width+1] = float32(length*(1-s.slack)), 1
	if s.rows = append(s.rows, p); len(s.rows) == batchRows {
		s.flush()
	}
}

// flush measures the rows and reports the pairs.
func (s *scanner) flush() {
	if len(s.rows) == 0 {
		return
	}
	s.products = resize(s.products, len(s.rows)*s.stride)
	rows, depth := len(s.rows), s.points.Cols+2
	kernel.Mul(kernel.View(s.products, rows, s.stride), kernel.View(s.left, rows, depth), kernel.View(s.right, depth, s.stride), kernel.Set())
	s.collect()
	s.rows = s.rows[:0]
	if len(s.pairs) > 0 {
		s.found(s.pairs)
		if active := s.readBounds(); active > 0 && active <= s.stride*2/3-lanes/2 {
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
	width, pairs := s.points.Cols, s.pairs[:0]
	for r, p := range s.rows {
		products := s.products[r*s.stride:][:s.stride]
		length := float64(s.left[r*(width+2)+width])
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
