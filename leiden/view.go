package leiden

import (
	"math"
	"runtime"

	"github.com/kith/kith/internal/base/list"
)

// view is one thread's own copy of how the nodes are grouped. Threads share
// nothing that changes, so none waits for another's cache.
type view struct {
	group []int32 // by node
	cells []cell  // by group, with one to spare
	seen  []int32 // room for the groups that have weight, in order of first sight
	marks []byte  // 0 or 1 by node; all 0 between the phases
	ends  []end   // scratch for contract
}

// cell holds a group's two numbers in one cache line. Unlike package tally's, they
// are float64: the error of a hub's float32 sum would exceed rounding.
type cell struct {
	weight float64 // of the links tallied towards it; whoever reads it zeroes it
	volume float64
}

func (s *solver) view(worker int) *view {
	w := &s.views[worker]
	if n := s.base.Nodes(); w.group == nil {
		*w = view{group: list.Large[int32](n), cells: list.Large[cell](n + 1), seen: make([]int32, n+2), marks: make([]byte, n)}
	}
	return w
}

// tally adds v's links to the cells of their far ends' groups. It takes and
// returns the number of groups seen.
func (w *view) tally(l *level, v int32, group []int32, seen int) int {
	cells, groups := w.cells, w.seen
	add := func(c int32, weight float64) {
		sum := cells[c].weight
		groups[seen], cells[c].weight = c, sum+weight
		seen += int((math.Float64bits(sum) - 1) >> 63) // 1 if it was 0; a branch would be unpredictable
	}
	if weights := l.WeightsOf(v); weights == nil {
		for _, u := range l.Neighbours(v) {
			add(group[u], 1)
		}
	} else {
		for i, u := range l.Neighbours(v) {
			add(group[u], float64(weights[i]))
		}
	}
	return seen
}

// best is the group seen whose weight exceeds price × volume by most, and by more
// than least, which is not negative; or else the group given. It also gives the
// lead over the runner-up, and empties the tally.
//
//go:noinline
func (w *view) best(seen int, price, least float64, best int32) (_ int32, lead float32) {
	// Compared as integers, and out of line, the gains need no branch.
	cells, most, second := w.cells, int64(math.Float64bits(least)), int64(0)
	for _, c := range w.seen[:seen] {
		cell := &cells[c]
		gain := int64(math.Float64bits(cell.weight - price*cell.volume))
		if second = max(second, min(gain, most)); gain > most {
			best, most = c, gain
		}
		cell.weight = 0
	}
	return best, float32(math.Float64frombits(uint64(most)) - math.Float64frombits(uint64(second)))
}

// warm is to be called before tallying nodes[i]. Now and then it reads what the
// next nodes need. In loops this short the cache misses overlap, which saves a
// quarter of the time on a large graph.
func (l *level) warm(nodes []int32, i int, group []int32) {
	const batch, cachedNodes = 32, 100_000
	if i%batch == 0 && len(group) > cachedNodes {
		l.read(list.First(nodes[i:], batch), group)
	}
}

func (l *level) read(nodes, group []int32) {
	var sum int32
	for _, v := range nodes {
		if targets := l.Neighbours(v); len(targets) > 0 {
			sum += targets[0] + targets[len(targets)-1]
		}
	}
	for _, v := range nodes {
		for _, u := range l.Neighbours(v) {
			sum += group[u]
		}
	}
	runtime.KeepAlive(sum)
}
