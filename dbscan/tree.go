package dbscan

import (
	"cmp"
	"context"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// tree holds the distinct rows of a matrix, called points, in an order that
// keeps near ones together.
type tree struct {
	points  *matrix.Dense
	copies  []int32 // by point: how many rows it stands for
	rowOf   []int32 // by point: the first of those rows
	pointOf []int32 // by row
	nodes   []node  // the root first, and each node before its children
	leaves  []int32
}

// node is the points lo to hi-1.
type node struct {
	box
	ball         // of a leaf only
	lo, hi       int32
	parent, left int32 // the right child is left+1; a leaf's left is 0
}

// narrow is the width up to which splitting along an axis prunes best.
const narrow = 16

const maxLeafSize = 256

// leafSize balances pruning, which wants small leaves, against the matrix
// product, which wants large ones.
func leafSize(width int) int32 { return int32(min(32*width, maxLeafSize)) }

func (t *tree) point(p int32) []float32 { return t.points.Row(int(p)) }

func (t *tree) build(ctx context.Context, m *matrix.Dense, threads int) error {
	first := firstCopies(m, threads)
	for row, f := range first {
		if int(f) == row {
			t.rowOf = append(t.rowOf, f)
		}
	}
	if err := t.grow(ctx, m, threads); err != nil {
		return err
	}
	t.points = matrix.NewDense(len(t.rowOf), m.Cols)
	t.copies, t.pointOf = make([]int32, len(t.rowOf)), make([]int32, m.Rows)
	for p, row := range t.rowOf {
		t.pointOf[row] = int32(p)
	}
	for row, f := range first {
		t.pointOf[row] = t.pointOf[f]
		t.copies[t.pointOf[f]]++
	}
	return t.fill(ctx, m, threads)
}

// firstCopies gives, for each row, the first row with the same bytes.
func firstCopies(m *matrix.Dense, threads int) []int32 {
	bytesOf := func(row int32) string {
		return unsafe.String((*byte)(unsafe.Pointer(&m.Row(int(row))[0])), 4*m.Cols)
	}
	seed, hashes := maphash.MakeSeed(), make([]uint32, m.Rows)
	parallel.For(threads, m.Rows, 1<<12, func(_, lo, hi int) {
		for row := lo; row < hi; row++ {
			hashes[row] = uint32(maphash.String(seed, bytesOf(int32(row))))
		}
	})
	// Open addressing takes a fifth of a map's memory.
	first, slots := make([]int32, m.Rows), make([]int32, 2<<bits.Len(uint(m.Rows)))
	for row := range int32(m.Rows) {
		for at := int(hashes[row]); ; at++ {
			slot := &slots[at&(len(slots)-1)] // 1 + a row
			if *slot == 0 {
				*slot = row + 1
			}
			if f := *slot - 1; f == row || hashes[f] == hashes[row] && bytesOf(f) == bytesOf(row) {
				first[row] = f
				break
			}
		}
	}
	return first
}

// grow splits nodes, a generation at a time, reordering rowOf.
func (t *tree) grow(ctx context.Context, m *matrix.Dense, threads int) error {
	if len(t.rowOf) == 0 {
		return nil
	}
	t.nodes = []node{{hi: int32(len(t.rowOf))}}
	heights := make([]float32, len(t.rowOf))
	for depth, done := 0, 0; done < len(t.nodes); depth++ {
		generation := t.nodes[done:]
		middles := make([]int32, len(generation))
		err := parallel.Try(ctx, threads, len(generation), 1, func(_, i, _ int) error {
			if n := &generation[i]; n.hi-n.lo > leafSize(m.Cols) {
				middles[i] = n.lo + int32(divide(m, t.rowOf[n.lo:n.hi], heights[n.lo:n.hi], depth))
			}
			return nil
		})
		if err != nil {
			return err
		}
		for _, middle := range middles {
			if n := &t.nodes[done]; middle == 0 {
				t.leaves = append(t.leaves, int32(done))
			} else {
				n.left = int32(len(t.nodes))
				t.nodes = append(t.nodes, node{lo: n.lo, hi: middle, parent: int32(done)}, node{lo: middle, hi: n.hi, parent: int32(done)})
			}
			done++
		}
	}
	slices.SortFunc(t.leaves, func(a, b int32) int { return cmp.Compare(t.nodes[a].lo, t.nodes[b].lo) })
	return nil
}

// fill copies the points in and finds each node's bounds.
func (t *tree) fill(ctx context.Context, m *matrix.Dense, threads int) error {
	width := m.Cols
	store := make([]float32, 3*width*len(t.nodes))
	for i := range t.nodes {
		n, mine := &t.nodes[i], store[3*width*i:]
		n.min, n.max, n.centre = mine[:width], mine[width:2*width], mine[2*width:3*width]
	}
	scratch := make([]offsets, parallel.Workers(threads))
	err := parallel.Try(ctx, threads, len(t.leaves), 1, func(w, i, _ int) error {
		n := &t.nodes[t.leaves[i]]
		for p := n.lo; p < n.hi; p++ {
			copy(t.point(p), m.Row(int(t.rowOf[p])))
		}
		n.enclose(m, t.rowOf[n.lo:n.hi], &scratch[w])
		return nil
	})
	for i := len(t.nodes) - 1; i >= 0; i-- {
		if n := &t.nodes[i]; n.left != 0 {
			left, right := &t.nodes[n.left], &t.nodes[n.left+1]
			for d := range width {
				n.min[d], n.max[d] = min(left.min[d], right.min[d]), max(left.max[d], right.max[d])
			}
		}
	}
	return err
}

// enclose fits a leaf's box and ball around the given rows.
func (n *node) enclose(m *matrix.Dense, rows []int32, scratch *offsets) {
	copy(n.min, m.Row(int(rows[0])))
	copy(n.max, n.min)
	for _, row := range rows {
		point := m.Row(int(row))
		lows, highs := n.min[:len(point)], n.max[:len(point)]
		for d, x := range point {
			if x < lows[d] {
				lows[d] = x
			}
			if x > highs[d] {
				highs[d] = x
			}
		}
	}
	all := kernel.Sparse{Start: counting[:1], End: counting[len(rows):][:1], Index: rows, Value: ones}
	kernel.SpMM(kernel.View(n.centre, 1, m.Cols), all, kernel.Of(m), kernel.Blend{Alpha: 1 / float32(len(rows))})
	scratch.measure(m, rows, n.centre)
	n.radius = math.Sqrt(float64(slices.Max(scratch.lengths))*(1+slack(m.Cols)) + tiny)
}
