package community

import (
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
)

// coarsen merges parts, the most closely linked pair first, until few are left.
// Modularity alone cuts a graph into more parts the larger it is. Labels are
// numbered by falling size, and count says how many there are.
func coarsen(g *graph.Graph, labels []int32, count int) {
	const (
		few       = 8
		mostRead  = 128     // parts; the smaller ones stay as they are
		lift      = 2       // a pair must be linked this many times as closely as parts are in general
		mostShare = 1.0 / 3 // of the links' ends, in a merged part
	)
	if count = min(count, mostRead); count <= few {
		return
	}
	between, volumes := linksBetween(g, labels, count)
	var total, cut, expected float64
	for a, volume := range volumes {
		for b, weight := range between[a][:a] {
			cut, expected = cut+weight, expected+volume*volumes[b]
		}
		total += volume
	}
	into := make([]int32, slices.Max(labels)+1)
	for part := range into {
		into[part] = int32(part)
	}
	for left := count; left > few; left-- {
		closest, kept, merged := lift*cut/expected, cover.None, cover.None
		for a, row := range between {
			for b, weight := range row[:a] {
				if weight > closest*volumes[a]*volumes[b] && volumes[a]+volumes[b] <= mostShare*total {
					closest, kept, merged = weight/volumes[a]/volumes[b], b, a
				}
			}
		}
		if kept == cover.None {
			break
		}
		volumes[kept] += volumes[merged]
		for other := range count {
			between[kept][other] += between[merged][other]
			between[other][kept], between[merged][other], between[other][merged] = between[kept][other], 0, 0
			if into[other] == int32(merged) {
				into[other] = int32(kept)
			}
		}
	}
	relabel(labels, into)
}

// linksBetween gives the weight of the links between each pair of the first
// parts, and of all the links that each has.
func linksBetween(g *graph.Graph, labels []int32, count int) (between [][]float64, volumes []float64) {
	between, volumes = slices.Collect(slices.Chunk(make([]float64, count*count), count)), make([]float64, count)
	isRead := func(label int32) bool { return label != cover.None && int(label) < count }
	for v, own := range labels {
		for at := g.Offsets[v]; at < g.Offsets[v+1] && isRead(own); at++ {
			volumes[own] += float64(g.Weight(at))
			if other := labels[g.Targets[at]]; isRead(other) {
				between[own][other] += float64(g.Weight(at))
			}
		}
	}
	return between, volumes
}
