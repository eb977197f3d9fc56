package learn

import (
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
)

// ranked holds a value for each node's few likeliest communities, largest
// first, so that memory does not grow with the number of communities.
type ranked struct {
	width int
	slots []slot // a node's unused slots have value 0
}

type slot struct {
	community int32
	value     float32
}

func newRanked(nodes, width int) *ranked { return &ranked{width, make([]slot, nodes*width)} }

func (r *ranked) of(v int) []slot { return r.slots[v*r.width : (v+1)*r.width] }

// pick is a copy of the given nodes' rows.
func (r *ranked) pick(nodes []int32) *ranked {
	picked := &ranked{r.width, make([]slot, 0, len(nodes)*r.width)}
	for _, v := range nodes {
		picked.slots = append(picked.slots, r.of(int(v))...)
	}
	return picked
}

// hits counts the rows whose first community is true of the node beside it.
func (r *ranked) hits(nodes []int32, truth *cover.Cover) (count int) {
	for i, v := range nodes {
		if best := r.of(i)[0]; best.value > 0 && slices.Contains(truth.Of(v), best.community) {
			count++
		}
	}
	return count
}

// offer puts s in its place in row, if it beats the last slot.
func offer(row []slot, s slot) {
	i := len(row) - 1
	if !(s.value > row[i].value) {
		return
	}
	for ; i > 0 && s.value > row[i-1].value; i-- {
		row[i] = row[i-1]
	}
	row[i] = s
}

// tally adds up positive values by community, for one node at a time.
type tally struct {
	sums    []float32
	touched []int32
	_       [64]byte // workers' tallies lie side by side
}

func newTallies(workers, communities int) []tally {
	const cacheLine = 16
	tallies := make([]tally, workers)
	for i := range tallies {
		tallies[i].sums = make([]float32, communities, communities+cacheLine)
		tallies[i].touched = make([]int32, 0, communities+cacheLine)
	}
	return tallies
}

func (t *tally) add(row []slot, scale float32) {
	for _, s := range row {
		value := s.value * scale
		if !(value > 0) {
			return
		}
		if t.sums[s.community] == 0 {
			t.touched = append(t.touched, s.community)
		}
		t.sums[s.community] += value
	}
}

// addNeighbours adds the rows of v's neighbours to an empty tally, each times
// scale and its link's weight.
func (t *tally) addNeighbours(g *graph.Graph, v int, rows *ranked, scale float32) {
	// Without branches on the rows' contents, their cache misses overlap.
	sums, touched, count := t.sums, t.touched[:cap(t.touched)], 0
	for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
		weight := g.Weight(at) * scale
		for _, s := range rows.of(int(g.Targets[at])) {
			before := sums[s.community]
			after := before + s.value*weight
			sums[s.community], touched[count] = after, s.community
			count += isZero(before) &^ isZero(after)
		}
	}
	t.touched = touched[:count]
}

// isZero is 1 for 0, and 0 for a positive number.
func isZero(x float32) int { return int((uint64(math.Float32bits(x)) - 1) >> 63) }

// drain moves the largest sums into row and empties the tally.
func (t *tally) drain(row []slot) {
	clear(row)
	for _, c := range t.touched {
		offer(row, slot{c, t.sums[c]})
		t.sums[c] = 0
	}
	t.touched = t.touched[:0]
}
