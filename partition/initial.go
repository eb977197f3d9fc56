package partition

import (
	"math/bits"
	"runtime"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// collectAbove is the number of link ends from which the copies that halving
// leaves behind are collected at once. Waiting would double the peak memory.
const collectAbove = 1 << 23

// region is a subgraph that is to become the parts first to first+parts-1.
type region struct {
	*level
	nodes        []int32 // its nodes' numbers in the graph being split
	first, parts int
	seed         uint64
}

// bisectRepeatedly splits l into k parts by halving it, then each half, and so
// on. The regions of one generation are halved in parallel.
func (j *job) bisectRepeatedly(l *level, k int) ([]int32, error) {
	n := l.Nodes()
	l = &level{Graph: l.Graph, sizes: l.sizes, total: l.total} // bisecting gives it parents of its own
	if l.Weights == nil || len(l.Targets) > keptDegree*n {
		var err error
		if l, err = j.contract(l, list.Indices[int32](n), n, len(l.Targets)/4); err != nil { // weighs and thins the links
			return nil, err
		}
	}
	part := make([]int32, n)
	workers := make([]*job, len(j.tallies))
	for w := range workers {
		workers[w] = &job{ctx: j.ctx, coarsening: j.coarsening, tallies: j.tallies[w : w+1], pieces: j.pieces[w : w+1]}
	}
	limit := sizeLimit(l.total, k)
	for regions := []region{{l, list.Indices[int32](n), 0, k, j.draw()}}; len(regions) > 0; {
		halves := make([]region, 2*len(regions))
		err := parallel.Try(j.ctx, len(workers), len(regions), 1, func(w, i, _ int) error {
			r := regions[i]
			regions[i] = region{} // frees it sooner
			return workers[w].halve(r, limit, part, halves[2*i:])
		})
		if err != nil {
			return nil, err
		}
		if len(l.Targets) > collectAbove {
			runtime.GC()
		}
		regions = halves[:0]
		for _, half := range halves {
			if half.level != nil {
				regions = append(regions, half)
			}
		}
	}
	return part, nil
}

// halve bisects r, records its nodes' parts so far, and stores the halves that
// need more splitting.
func (j *job) halve(r region, partLimit int, part []int32, halves []region) error {
	j.random = r.seed
	parts := [2]int{r.parts / 2, r.parts - r.parts/2}
	var limits [2]int
	for s, count := range parts {
		// Spend an equal share of the spare room on each halving still to come.
		even := (r.total*count + r.parts - 1) / r.parts
		limits[s] = even + max(even/200, (count*partLimit-even)/(1+bits.Len(uint(count-1))))
	}
	side, err := j.bisect(r.level, limits)
	if err != nil {
		return err
	}
	first := [2]int{r.first, r.first + parts[0]}
	place := make([]int32, len(side))
	var counts [2]int32
	for v, s := range side {
		part[r.nodes[v]] = int32(first[s])
		place[v] = counts[s]
		counts[s]++
	}
	for s := range int32(2) {
		if parts[s] > 1 && counts[s] > 1 {
			halves[s] = r.extract(side, place, s, int(counts[s]))
			halves[s].first, halves[s].parts, halves[s].seed = first[s], parts[s], j.draw()
		}
	}
	return nil
}

// extract copies the n nodes on side s, numbering them by place.
func (r region) extract(side, place []int32, s int32, n int) region {
	half := region{level: &level{sizes: make([]int32, n)}, nodes: make([]int32, n)}
	half.Offsets = make([]int64, n+1)
	ends := 0
	for v := range int32(len(side)) {
		if side[v] == s {
			ends += r.Degree(v)
		}
	}
	targets, weights, kept := make([]int32, ends), make([]float32, ends), int64(0)
	for v, p := range place {
		if side[v] != s {
			continue
		}
		for at := r.Offsets[v]; at < r.Offsets[v+1]; at++ {
			u := r.Targets[at]
			targets[kept], weights[kept] = place[u], r.Weights[at]
			kept += int64(1 ^ side[u] ^ s)
		}
		half.Offsets[p+1], half.sizes[p], half.nodes[p] = kept, r.sizes[v], r.nodes[v]
		half.total += int(r.sizes[v])
	}
	half.Targets, half.Weights = targets[:kept], weights[:kept]
	return half
}
