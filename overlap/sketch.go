package overlap

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/kith/kith/internal/parallel"
)

// orders is the number of random node orders in a sketch.
const orders = 32

// sketch stands in for the similarity matrix of a hub's star (MinHash; Broder,
// 1997). The Jaccard similarity of two nodes is the chance that the same node
// comes first in both their neighbourhoods under a random order. So for each
// order, the star's links are put in buckets by the first node of their far
// ends, and a link exchanges labels with the buckets it is in.
type sketch struct {
	starts []int64 // bucket b is links[starts[b]:starts[b+1]]; buckets of one are left out
	links  []int32 // places in the star
}

// newSketches sketches every star above the degree limit.
func newSketches(ctx context.Context, net network, limit int, seed uint64, threads int) (map[int32]*sketch, error) {
	sketches := map[int32]*sketch{}
	var hubs []int32
	for v := range int32(net.Nodes()) {
		if net.Degree(v) > limit {
			hubs = append(hubs, v)
			sketches[v] = &sketch{starts: []int64{0}}
		}
	}
	if len(hubs) == 0 {
		return sketches, nil
	}
	rng := rand.New(rand.NewPCG(seed, 0x5ce7c4))
	rank, first := make([]int32, net.Nodes()), make([]int32, net.Nodes())
	for v := range rank {
		rank[v] = int32(v)
	}
	cursors := make([][]int64, threads)
	for order := range orders {
		rng.Shuffle(len(rank), func(a, b int) { rank[a], rank[b] = rank[b], rank[a] })
		parallel.For(threads, net.Nodes(), 16*net.block(), func(_, lo, hi int) {
			for v := lo; v < hi; v++ {
				least := rank[v]
				for _, u := range net.Neighbours(int32(v)) {
					least = min(least, rank[u])
				}
				first[v] = least
			}
		})
		err := parallel.Try(ctx, threads, len(hubs), 1, func(worker, h, _ int) error {
			if cursors[worker] == nil {
				cursors[worker] = make([]int64, net.Nodes())
			}
			s := sketches[hubs[h]]
			s.addOrder(net.Neighbours(hubs[h]), first, cursors[worker])
			if order == orders-1 {
				s.links = slices.Clone(s.links) // gives back the spare capacity
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return sketches, nil
}

// addOrder buckets a star by the first node of each far end. cursor is all
// zeros before and after; between, it holds first minus the size of a bucket and
// then the place to write its next link.
func (s *sketch) addOrder(star, first []int32, cursor []int64) {
	for _, i := range star {
		cursor[first[i]]--
	}
	for place, i := range star {
		next := &cursor[first[i]]
		if *next == -1 {
			continue
		}
		if size := -*next; size > 0 {
			*next = int64(len(s.links))
			s.links = append(s.links, make([]int32, size)...)
			s.starts = append(s.starts, int64(len(s.links)))
		}
		s.links[*next] = int32(place)
		*next++
	}
	for _, i := range star {
		cursor[first[i]] = 0
	}
}

// spread estimates the product of the star's similarities and its links' rows of f.
func (s *sketch) spread(w *worker, st star, halves, f table) {
	ends, width, buckets := st.ends, f.width, len(s.starts)-1
	w.own = table{width, resized(w.own.slots, len(ends)*width)}
	for place, end := range ends {
		row, factor := w.own.row(place), st.factor(place)/orders
		for i, s := range f.row(int(end >> 1)) {
			row[i] = share{s.label, s.amount * factor}
		}
	}
	w.buckets = table{width, resized(w.buckets.slots, buckets*width)}
	w.bucketsOf, w.bucketCounts = resized(w.bucketsOf, len(ends)*orders), resized(w.bucketCounts, len(ends))
	clear(w.bucketCounts)
	t := w.tally
	for b := range buckets {
		for _, place := range s.links[s.starts[b]:s.starts[b+1]] {
			t.addRow(w.own.row(int(place)), 1)
			w.bucketsOf[int(place)*orders+int(w.bucketCounts[place])] = int32(b)
			w.bucketCounts[place]++
		}
		t.drain(w.buckets.row(b))
	}
	for place, end := range ends {
		count := w.bucketCounts[place]
		for _, b := range w.bucketsOf[place*orders:][:count] {
			t.addRow(w.buckets.row(int(b)), 1)
		}
		for _, own := range w.own.row(place) { // a link is not its own neighbour
			t.sums[own.label] = max(t.sums[own.label]-own.amount*float32(count), 0)
		}
		t.drain(halves.row(int(end)))
	}
}
