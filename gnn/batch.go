package gnn

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// A batch is the nodes of some parts that can affect its targets, with the links
// among all the nodes of those parts. Its rows are in order of distance from
// the targets, so each stage of a network needs only a prefix of them.
type batch struct {
	data *Data
	plan *plan
	crew *crew

	parts   []int32
	row     []int32 // for each node of the graph: its row, or one of the states below
	nodes   []int32 // each row's node
	places  []int32 // and its place in the order of the data
	reach   []int   // reach[h] rows are at most h links from a target
	links   kernel.Sparse
	scale   []float32 // each row's factor in the normalisation
	entries int64     // the room in links that rows have taken

	dense      kernel.Mat // the dense features of at least these nodes
	denseRows  []int32    // each row's place in it
	stagedRows []int32    // storage for that

	// What the loops below are to do.
	sample        int
	key           uint64
	first, last   int
	discover      bool
	scanBody      func(worker, item int)
	normaliseBody func(worker, item int)
}

// The states of a node that has no row.
const (
	outside   = -3 + iota // not in the parts
	unreached             // in them
	reached               // and next to a node with a row
)

// linkRows is how many rows of links are made as one item of work.
const linkRows = 256

func newBatch(data *Data, plan *plan, crew *crew) *batch {
	b := &batch{data: data, plan: plan, crew: crew, row: slices.Repeat([]int32{outside}, len(data.order))}
	b.scanBody, b.normaliseBody = b.scan, b.normalise
	if m := data.dense; m != nil {
		b.dense = kernel.Of(m)
	}
	return b
}

// rows is the number of rows that a stage computes.
func (b *batch) rows(stage int) int { return b.reach[b.plan.hops(stage)] }

// build makes the batch for the given parts. isTarget is from Data.marks, and nil
// means all their nodes.
// If sample is not 0, each node keeps that many links, chosen by key.
func (b *batch) build(parts []int32, isTarget []bool, sample int, key uint64) error {
	for _, p := range b.parts {
		for _, v := range b.data.members(p) {
			b.row[v] = outside
		}
	}
	b.parts = append(b.parts[:0], parts...)
	size := 0
	for _, p := range parts {
		size += len(b.data.members(p))
		for i, v := range b.data.members(p) {
			state := int32(unreached)
			if isTarget == nil || isTarget[b.data.starts[p]+i] {
				state = reached
			}
			b.row[v] = state
		}
	}
	b.nodes, b.places, b.reach = list.Resize(b.nodes, size+1)[:0], list.Resize(b.places, size+1)[:0], b.reach[:0]
	b.links.Start, b.links.End, b.scale = list.Resize(b.links.Start, size), list.Resize(b.links.End, size), list.Resize(b.scale, size)
	b.sample, b.key, b.entries, b.last = sample, key, 0, 0

	hops := b.plan.hops(0)
	for hop := 0; hop <= hops; hop++ {
		if b.first = b.last; hop == 0 || b.discover {
			b.admit()
		}
		b.last = len(b.nodes)
		b.reach = append(b.reach, b.last)
		b.discover = hop < hops && b.first < b.last && b.last < size
		// The outermost rows spread nothing to themselves, but their degrees count.
		if hop < hops || hops > 0 && b.plan.norm == symmetric {
			b.reserve()
			b.crew.run(parallel.Blocks(b.last-b.first, linkRows), b.scanBody)
		}
	}
	if hops > 0 {
		b.crew.run(parallel.Blocks(b.rows(1), linkRows), b.normaliseBody)
	}
	if b.data.staged == nil || len(b.nodes) == 0 {
		b.denseRows = b.nodes
		return nil
	}
	return b.readStaged(size)
}

// admit gives rows to the nodes that have been reached.
func (b *batch) admit() {
	rows, nodes, places := len(b.nodes), b.nodes[:cap(b.nodes)], b.places[:cap(b.places)]
	for _, p := range b.parts {
		for i, v := range b.data.members(p) {
			nodes[rows], places[rows] = v, int32(b.data.starts[p]+i)
			if b.row[v] == reached { // a conditional move, not a branch
				rows++
			}
		}
	}
	for i := len(b.nodes); i < rows; i++ {
		b.row[nodes[i]] = int32(i)
	}
	b.nodes, b.places = nodes[:rows], places[:rows]
}

// lists is the graph's neighbour lists, and the one that belongs to each row.
func (b *batch) lists() (graph.Graph, []int32) {
	if m := b.data.lists; m != nil {
		return graph.Graph{Offsets: m.Offsets, Targets: m.Indices, Weights: m.Values}, b.places
	}
	return *b.data.graph, b.nodes
}

// reserve makes room for all the links of the new rows, and a self-loop each.
func (b *batch) reserve() {
	g, nodes := b.lists()
	used := b.entries
	for i := b.first; i < b.last; i++ {
		b.links.Start[i] = b.entries
		b.entries += int64(g.Degree(nodes[i])) + 1
	}
	if b.entries > int64(len(b.links.Index)) {
		index, value := list.Resize([]int32(nil), int(b.entries)), list.Resize([]float32(nil), int(b.entries))
		copy(index, b.links.Index[:used])
		copy(value, b.links.Value[:used])
		b.links.Index, b.links.Value = index[:cap(index)], value[:cap(value)]
	}
}

// scan lists the links of some new rows that stay within the parts, by node and
// weight for now, and marks the nodes they reach. Each loop over the links has
// one kind of cache miss and no branch that waits for it, so the misses overlap.
func (b *batch) scan(_, item int) {
	g, list := b.lists()
	row, index, value := b.row, b.links.Index, b.links.Value
	lo := b.first + item*linkRows
	hi := min(lo+linkRows, b.last)
	for i := lo; i < hi && len(g.Targets) > 0; i++ { // only to fetch the lists into cache
		index[b.links.Start[i]] = g.Targets[min(g.Offsets[list[i]], int64(len(g.Targets)-1))]
	}
	for i := lo; i < hi; i++ {
		v, at := list[i], b.links.Start[i]
		index[at], value[at] = b.nodes[i], 1
		b.links.End[i] = at + 1 + int64(copy(index[at+1:], g.Neighbours(v)))
		if g.Weights != nil {
			kernel.Scale(value[at+1:b.links.End[i]], b.data.unit, g.Weights[g.Offsets[v]:])
		}
	}
	first := b.links.Start[lo]
	if len(b.parts) < len(b.data.all) {
		listed := index[first:b.links.End[hi-1]]
		for k, u := range listed {
			listed[k] = u | int32((int64(atomic.LoadInt32(&row[u]))-unreached)>>63) // -1 if it is outside
		}
	}
	at := first
	for i := lo; i < hi; i++ {
		from, start := b.links.Start[i], at
		if b.plan.norm == mean {
			from++ // no self-loop
		}
		at = b.keepInside(at, from, b.links.End[i])
		if b.sample > 0 && at-start > int64(b.sample) {
			b.draw(index[start:at], value[start:at], mix(b.key, int(b.nodes[i])))
			at = start + int64(b.sample)
		}
		b.links.Start[i], b.links.End[i] = start, at
		strength := float32(at - start)
		if g.Weights != nil {
			strength = sum(value[start:at])
		}
		b.scale[i] = b.plan.norm.scale(strength)
	}
	if b.discover {
		for _, u := range index[first:at] {
			if atomic.LoadInt32(&row[u]) == unreached {
				atomic.StoreInt32(&row[u], reached)
			}
		}
	}
}

// keepInside moves the entries from lo to hi-1 that are not negative down to at,
// and returns where they end.
func (b *batch) keepInside(at, lo, hi int64) int64 {
	index := b.links.Index
	if b.data.graph.Weights == nil {
		for _, u := range index[lo:hi] {
			index[at] = u
			at += int64(1 + u>>31)
		}
		return at
	}
	value := b.links.Value
	for k, u := range index[lo:hi] {
		index[at], value[at] = u, value[lo+int64(k)]
		at += int64(1 + u>>31)
	}
	return at
}

// draw moves a uniform sample of the links to the front.
func (b *batch) draw(index []int32, value []float32, key uint64) {
	for i := range b.sample {
		j := i + below(mix(key, i), len(index)-i)
		index[i], index[j], value[i], value[j] = index[j], index[i], value[j], value[i]
	}
}

func sum(values []float32) float32 {
	var total float64
	for _, x := range values {
		total += float64(x)
	}
	return float32(total)
}

// scale is the factor on the links of a node that has the given strength, its
// self-loop included. A symmetric norm applies that of both ends.
func (n norm) scale(strength float32) float32 {
	switch n {
	case symmetric:
		return 1 / float32(math.Sqrt(float64(strength)))
	case mean:
		return 1 / max(strength, 1e-30)
	}
	return 1
}

// normalise turns what scan listed into rows and coefficients.
func (b *batch) normalise(_, item int) {
	row, scale := b.row, b.scale
	weighted, bothEnds := b.data.graph.Weights != nil, b.plan.norm == symmetric
	for i := item * linkRows; i < min((item+1)*linkRows, b.rows(1)); i++ {
		index, value := entries(b.links, i)
		own := scale[i]
		for at, u := range index {
			j, coefficient := row[u], own
			if bothEnds {
				coefficient *= scale[j]
			}
			if weighted {
				coefficient *= value[at]
			}
			index[at], value[at] = j, coefficient
		}
	}
}

// entries is a view of row i of s.
func entries(s kernel.Sparse, i int) ([]int32, []float32) {
	lo, hi := s.Start[i], s.End[i]
	return s.Index[lo:hi], s.Value[lo:hi]
}

// readStaged reads the dense features of the parts, which have size nodes.
func (b *batch) readStaged(size int) error {
	d, cols := b.data, b.data.shape.denseCols
	b.dense = kernel.View(list.Resize(b.dense.Data, size*cols), size, cols)
	b.stagedRows = list.Resize(b.stagedRows, len(b.nodes))
	b.denseRows = b.stagedRows
	before := 0
	for _, p := range b.parts {
		lo, hi := d.starts[p], d.starts[p+1]
		if err := d.staged.ReadRows(b.dense.Data[before*cols:], lo, hi); err != nil {
			return err
		}
		for place := lo; place < hi; place++ {
			if row := b.row[d.order[place]]; row >= 0 {
				b.denseRows[row] = int32(before) + d.slots[place]
			}
		}
		before += hi - lo
	}
	return nil
}
