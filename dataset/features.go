package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/kith/kith/internal/english"
	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/matrix"
)

// Features collects the values that become a dataset's Sparse and Dense. A
// node that only they name is added, without links. Values that are not
// finite are counted and treated as missing.
type Features struct {
	Source string // where they come from, for messages

	ids     Index
	names   Index
	runs    []run
	entries []entry
	missing int

	vectorOf []int32 // positions in ids, beside the rows of vectors
	vectors  []float32
	width    int
	err      error
}

// A run is one node's consecutive entries.
type run struct {
	node  int32 // a position in ids
	start int
}

type entry struct {
	column int32
	value  float32
}

// Column gives the number of a named feature, for AddAt.
func (f *Features) Column(name string) int32 { return f.names.Add(name) }

// Add gives a node a named feature, such as a keyword and its count. Repeats add up.
func (f *Features) Add(id, name string, value float32) { f.AddAt(id, f.Column(name), value) }

// AddAt is Add for a result of Column.
func (f *Features) AddAt(id string, column int32, value float32) {
	if last := len(f.runs) - 1; last < 0 || f.ids.list.View(int(f.runs[last].node)) != id {
		f.runs = append(f.runs, run{f.ids.Add(id), len(f.entries)})
	}
	switch {
	case !finite(value):
		f.missing++
	case value != 0:
		f.entries = append(f.entries, entry{column, value})
	}
}

// AddVector gives a node its vector. All must have one length.
func (f *Features) AddVector(id string, vector []float32) {
	if f.vectorOf == nil {
		f.width = len(vector)
	}
	if len(vector) != f.width {
		f.err = cmp.Or(f.err, fmt.Errorf("node %s has a vector of length %d, not %d", english.Quote(id), len(vector), f.width))
		return
	}
	f.vectorOf = append(f.vectorOf, f.ids.Add(id))
	for _, value := range vector {
		if !finite(value) {
			f.missing++
			value = 0
		}
		f.vectors = append(f.vectors, value)
	}
}

func finite(x float32) bool { return x-x == 0 }

// placeFeatures finds or adds the nodes that have features.
func (b *Builder) placeFeatures() ([]int32, error) {
	f := &b.Features
	source := cmp.Or(f.Source, "features")
	known, ids := b.ids.Len(), f.ids.Strings()
	nodes := make([]int32, ids.Len())
	var unknown english.Tally
	for i := range nodes {
		if nodes[i] = b.number(ids.View(i)); int(nodes[i]) >= known {
			unknown.Add(ids.View(i))
		}
	}
	if unknown.Count > 0 && known > 0 {
		if unknown.Count == len(nodes) {
			return nil, fmt.Errorf("%s: none of its nodes is in the graph: %v", source, unknown)
		}
		b.notes.addf("%s: nodes that are not in the graph, added without links: %v.", source, unknown)
	}
	if f.missing > 0 {
		b.notes.addf("%s: values that are missing or not finite, read as 0: %d.", source, f.missing)
	}
	return nodes, f.err
}

// build sets d.Sparse and d.Dense. Nodes gives d's number for each of f.ids.
func (f *Features) build(d *Dataset, nodes []int32, threads int) {
	if f.width > 0 {
		dense := matrix.NewDense(d.Nodes(), f.width)
		for row, i := range f.vectorOf {
			copy(dense.Row(int(nodes[i])), f.vectors[row*f.width:])
		}
		d.Dense = dense
	}
	if f.names.Len() == 0 {
		return
	}
	entries, offsets := f.byNode(nodes, d.Nodes())
	parallel.For(threads, d.Nodes(), 512, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			sortEntries(entries[offsets[v]:offsets[v+1]])
		}
	})
	m := &matrix.Sparse{
		Cols:    f.names.Len(),
		Offsets: make([]int64, len(offsets)),
		Indices: make([]int32, 0, len(entries)),
		Values:  make([]float32, 0, len(entries)),
	}
	for v := range d.Nodes() {
		previous := int32(-1)
		for _, e := range entries[offsets[v]:offsets[v+1]] {
			if e.column == previous {
				sum := &m.Values[len(m.Values)-1]
				*sum = max(-math.MaxFloat32, min(*sum+e.value, math.MaxFloat32))
				continue
			}
			m.Indices, m.Values, previous = append(m.Indices, e.column), append(m.Values, e.value), e.column
		}
		m.Offsets[v+1] = int64(len(m.Indices))
	}
	d.Sparse, d.SparseNames = m, f.names.Strings()
}

// sortEntries sorts by column, as integers because that is three times as fast.
func sortEntries(row []entry) {
	var small [256]uint64
	keys := small[:0]
	for _, e := range row {
		keys = append(keys, uint64(e.column)<<32|uint64(math.Float32bits(e.value)))
	}
	slices.Sort(keys)
	for i, k := range keys {
		row[i] = entry{int32(k >> 32), math.Float32frombits(uint32(k))}
	}
}

// byNode groups the entries by node, in the dataset's order.
func (f *Features) byNode(nodes []int32, count int) ([]entry, []int64) {
	runs := append(f.runs, run{start: len(f.entries)}) //nolint:gocritic // f is spent
	next := make([]int64, count+2)
	for i, r := range f.runs {
		next[nodes[r.node]+2] += int64(runs[i+1].start - r.start)
	}
	for v := range count {
		next[v+2] += next[v+1]
	}
	if slices.IsSortedFunc(f.runs, func(a, b run) int { return cmp.Compare(nodes[a.node], nodes[b.node]) }) {
		return f.entries, next[1:]
	}
	grouped := make([]entry, len(f.entries))
	for i, r := range f.runs {
		at := &next[nodes[r.node]+1]
		*at += int64(copy(grouped[*at:], f.entries[r.start:runs[i+1].start]))
	}
	return grouped, next[:count+1]
}

func (b *Builder) attachVectors(d *Dataset) error {
	if b.Vectors == nil {
		return nil
	}
	rows, _ := b.Vectors.Shape()
	switch {
	case d.Dense != nil:
		return errors.New("vectors were given both as a matrix and node by node")
	case rows != len(b.listed):
		return fmt.Errorf("%s has %d rows for %d listed nodes; row i must belong to the i-th node",
			cmp.Or(b.Features.Source, "the matrix of vectors"), rows, len(b.listed))
	case rows < d.Nodes():
		b.notes.addf("Nodes without a vector, given zeros: %d.", d.Nodes()-rows)
		d.Dense = padded{b.Vectors, d.Nodes()}
	default:
		d.Dense = b.Vectors
	}
	return nil
}

// padded is a matrix followed by rows of zeros.
type padded struct {
	given matrix.Rows
	rows  int
}

func (p padded) Shape() (rows, cols int) {
	_, cols = p.given.Shape()
	return p.rows, cols
}

func (p padded) ReadRows(dst []float32, lo, hi int) error {
	given, cols := p.given.Shape()
	clear(dst[:(hi-lo)*cols])
	return p.given.ReadRows(dst, min(lo, given), min(hi, given))
}

func (p padded) Close() error {
	if file, ok := p.given.(io.Closer); ok {
		return file.Close()
	}
	return nil
}
