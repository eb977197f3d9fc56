package community

import (
	"slices"

	"github.com/kith/kith/community/internal/likeness"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
	"github.com/kith/kith/matrix"
)

// leastPart is the size below which a part is minor: tiny beside the part of a
// typical node, or under 10 nodes where most are not.
func (d *divider) leastPart(labels []int32) int {
	const besideTypical, team, besideLargest = 20, 10, 5
	sizes := slices.DeleteFunc(sizesOf(labels), func(size int) bool { return size < 2 })
	if len(sizes) == 0 {
		return 2
	}
	slices.Sort(sizes)
	slices.Reverse(sizes)
	least := max(2, sizeOfRank(sizes, 0.5)/besideTypical)
	if !d.top {
		return max(least, 3)
	}
	// Where three quarters of the nodes are in small groups, those are the graph's communities.
	if small := min(team, sizes[0]/besideLargest); sizeOfRank(sizes, 0.25) >= small && d.count == 0 {
		least = max(least, small)
	}
	return least
}

// majorParts counts the parts that are not minor.
func (d *divider) majorParts(labels []int32) int {
	least := d.leastPart(labels)
	return len(slices.DeleteFunc(sizesOf(labels), func(size int) bool { return size < least }))
}

// sizeOfRank is the size of the part in which the largest parts together reach a share of the nodes.
func sizeOfRank(descending []int, share float64) int {
	var total, reached int
	for _, size := range descending {
		total += size
	}
	for _, size := range descending {
		if reached += size; float64(reached) >= share*float64(total) {
			return size
		}
	}
	return 0
}

// absorbMinor keeps the count largest parts. The others join them, by their links or else by their points.
func (v *division) absorbMinor(g *graph.Graph, points *matrix.Dense, count int) {
	count = min(count, NumberBySize(v.labels, 1))
	mergeSmallest(g, v.labels, count)
	for u, label := range v.labels {
		if int(label) >= count {
			v.labels[u] = cover.None
		}
	}
	p := placer{g: g, labels: v.labels, confidence: v.confidence, count: count, points: points}
	if points != nil {
		p.centres = likeness.Centres(points, v.labels, count)
	}
	p.place()
	v.count = NumberBySize(v.labels, 1)
}

// mergeSmallest merges each part whose number is count or more into the earlier
// one that it is most densely linked to, if it is linked to any.
func mergeSmallest(g *graph.Graph, labels []int32, count int) {
	parts := int(slices.Max(labels)) + 1
	volumes, sorted := make([]float64, parts), make([]int32, len(labels))
	for v, label := range labels {
		volumes[label] += g.Strength(int32(v))
	}
	starts, t := list.GroupBy(sorted, list.Indices[int32](len(labels)), labels, parts), &tally.ForWorkers(1, parts)[0]
	for part := count; part < parts; part++ {
		members := sorted[starts[part]:starts[part+1]]
		for _, v := range members {
			t.AddLabels(labels, g.Neighbours(v), g.WeightsOf(v))
		}
		best, densest := int32(part), 0.0
		for _, other := range t.Release() {
			if density := float64(t.Take(other)) / volumes[other]; int(other) < count && density > densest {
				best, densest = other, density
			}
		}
		volumes[best] += volumes[part]
		for _, v := range members {
			labels[v] = best
		}
	}
}

// polish lets all of g's links speak, where the parts were found from a sample:
// each node moves to the part that it has most links to, beyond chance.
func (v *division) polish(g *graph.Graph) {
	volumes, total := make([]float64, slices.Max(v.labels)+1), 0.0
	for u, label := range v.labels {
		strength := g.Strength(int32(u))
		volumes[label], total = volumes[label]+strength, total+strength
	}
	t := &tally.ForWorkers(1, len(volumes))[0]
	for u := range int32(g.Nodes()) {
		t.AddLabels(v.labels, g.Neighbours(u), g.WeightsOf(u))
		price, most := g.Strength(u)/total, 0.0
		for _, label := range t.Release() {
			if excess := float64(t.Take(label)) - price*volumes[label]; excess > most {
				v.labels[u], most = label, excess
			}
		}
	}
}
