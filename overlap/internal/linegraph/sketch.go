package linegraph

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// orders is the number of random node orders in a sketch.
const orders = 32

// sketch stands in for the similarity matrix of a hub's star (MinHash; Broder,
// 1997). The Jaccard similarity of two nodes is the chance that the same node
// comes first in both their neighbourhoods under a random order. So for each
// order, the star's links are put in buckets by the first node of their far
// ends, and a link exchanges labels with the buckets it is in.
type sketch struct {
	buckets int32   // how many there are; those with one link are left out
	counts  []uint8 // how many each link is in
	in      []int32 // which those are, in a row of orders for each link
}

// newSketches sketches every star above the degree limit.
func newSketches(ctx context.Context, net network, limit int, seed uint64, threads int) (map[int32]*sketch, error) {
	sketches := map[int32]*sketch{}
	var hubs []int32
	for v := range int32(net.Nodes()) {
		if net.Degree(v) > limit {
			hubs = append(hubs, v)
			sketches[v] = &sketch{counts: make([]uint8, net.Degree(v)), in: make([]int32, orders*net.Degree(v))}
		}
	}
	if len(hubs) == 0 {
		return sketches, nil
	}
	rng := rand.New(rand.NewPCG(seed, 0x5ce7c4))
	const together = 8 // orders added to a sketch while it is in the cache
	rank, firsts := make([]int32, net.Nodes()), make([][]int32, together)
	for o := range firsts {
		firsts[o] = make([]int32, net.Nodes())
	}
	for v := range rank {
		rank[v] = int32(v)
	}
	scratch := make([][]int32, threads)
	for range orders / together {
		for _, first := range firsts {
			rng.Shuffle(len(rank), func(a, b int) { rank[a], rank[b] = rank[b], rank[a] })
			findFirsts(net, first, rank, threads)
		}
		err := parallel.Try(ctx, threads, len(hubs), 1, func(worker, h, _ int) error {
			if scratch[worker] == nil {
				scratch[worker] = make([]int32, net.Nodes())
			}
			for _, first := range firsts {
				sketches[hubs[h]].addOrder(net.Neighbours(hubs[h]), first, scratch[worker])
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return sketches, nil
}

// findFirsts sets first to the least rank among each node and its neighbours.
func findFirsts(net network, first, rank []int32, threads int) {
	parallel.For(threads, net.Nodes(), 16*net.block(), func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			least := rank[v]
			for _, u := range net.Neighbours(int32(v)) {
				least = min(least, rank[u])
			}
			first[v] = least
		}
	})
}

// addOrder buckets a star by the first node of each far end. bucketOf is all
// zeros before and after; between, it holds minus the size of a first node's
// bucket and then 1 + its number.
func (s *sketch) addOrder(star, first, bucketOf []int32) {
	for _, i := range star {
		bucketOf[first[i]]--
	}
	for place, i := range star {
		bucket := &bucketOf[first[i]]
		if *bucket < -1 {
			s.buckets++
			*bucket = s.buckets
		}
		if *bucket > 0 {
			s.in[place*orders+int(s.counts[place])] = *bucket - 1
			s.counts[place]++
		}
	}
	for _, i := range star {
		bucketOf[first[i]] = 0
	}
}

const (
	// hubLabels is how many labels a sketched star passes on: the largest in it.
	// A link gets any other from its far end.
	hubLabels = 32

	sketchBlock = 256 // links at a time
)

// sketcher is one thread's scratch space for sketched stars.
type sketcher struct {
	labels       [hubLabels]share
	starts, ends [sketchBlock]int64
	rows         [sketchBlock * hubLabels]float32
	buckets      []float32
}

var orderWeights = slices.Repeat([]float32{1.0 / orders}, sketchBlock*orders)

// block is the matrix that puts the links from lo to hi in their buckets, each
// with the weight 1/orders.
func (s *sketch) block(k *sketcher, lo, hi int) kernel.Sparse {
	for i, count := range s.counts[lo:hi] {
		k.starts[i], k.ends[i] = int64(i*orders), int64(i*orders+int(count))
	}
	return kernel.Sparse{Start: k.starts[:hi-lo], End: k.ends[:hi-lo], Index: s.in[lo*orders : hi*orders], Value: orderWeights[:(hi-lo)*orders]}
}

// spread estimates the product of the star's similarities and its links' rows of f.
func (s *sketch) spread(w *worker, st star, halves, f table) {
	k, t := &w.sketcher, w.tally
	for place, end := range st.ends {
		t.AddRow(f.Row(int(end>>1)), st.factor(place))
	}
	labels := t.Drain(k.labels[:])
	if len(labels) == 0 {
		return
	}
	for i, l := range labels {
		w.rowOf[l.Label] = int32(i + 1)
	}
	// addOwn adds a link's own shares, times scale, to a row of the hub's labels.
	addOwn := func(row []float32, place int, scale float32) {
		scale *= st.factor(place)
		for _, own := range f.Row(int(st.ends[place] >> 1)) {
			if column := w.rowOf[own.Label]; column > 0 {
				row[column-1] += own.Amount * scale
			}
		}
	}
	width := (len(labels) + lanes - 1) &^ (lanes - 1)
	k.buckets = list.Resize(k.buckets, int(s.buckets)*width)
	clear(k.buckets)
	buckets := kernel.View(k.buckets, int(s.buckets), width)
	for lo := 0; lo < len(st.ends); lo += sketchBlock {
		hi := min(lo+sketchBlock, len(st.ends))
		rows := k.rows[:(hi-lo)*width]
		clear(rows)
		for place := lo; place < hi; place++ {
			addOwn(rows[(place-lo)*width:], place, orders)
		}
		kernel.Scatter(buckets, s.block(k, lo, hi), kernel.View(rows, hi-lo, width))
	}
	for lo := 0; lo < len(st.ends); lo += sketchBlock {
		hi := min(lo+sketchBlock, len(st.ends))
		kernel.SpMM(kernel.View(k.rows[:(hi-lo)*width], hi-lo, width), s.block(k, lo, hi), buckets, kernel.Set())
		for place := lo; place < hi; place++ {
			row := k.rows[(place-lo)*width:][:len(labels)]
			addOwn(row, place, -float32(s.counts[place])/orders) // a link is not its own neighbour
			half := halves.Row(int(st.ends[place]))
			clear(half)
			for i, amount := range row {
				if amount > half[len(half)-1].Amount {
					tally.Offer(half, share{Label: labels[i].Label, Amount: amount})
				}
			}
		}
	}
	for _, l := range labels {
		w.rowOf[l.Label] = 0
	}
}
