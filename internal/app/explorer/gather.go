package explorer

import "github.com/kith/kith/cover"

// gather collects the members, influence and density of each of c's communities.
// A node's PageRank is divided among its communities by their strengths.
func (a *atlas) gather(c *cover.Cover) []*entry {
	entries := make([]*entry, len(c.Names))
	for k, size := range c.Sizes() {
		entries[k] = &entry{members: make([]member, 0, size)}
	}
	linkEnds := make([]int, len(entries))
	lastMember := make([]int32, len(entries)) // 1 + the node, so that 0 is nobody
	for v := range int32(c.Nodes()) {
		own, at := c.Of(v), c.Offsets[v]
		var total float64
		for i := range own {
			total += float64(c.Strength(at + int64(i)))
		}
		for i, k := range own {
			e, influence := entries[k], a.Index.PageRank[v]
			if total > 0 {
				influence *= float64(c.Strength(at+int64(i))) / total
			}
			e.members = append(e.members, member{node: v, influence: float32(influence)})
			e.Influence += influence
			e.Shared += min(len(own)-1, 1)
			lastMember[k] = v + 1
		}
		for _, u := range a.Data.Graph.Neighbours(v) {
			for _, k := range c.Of(u) {
				if lastMember[k] == v+1 {
					linkEnds[k]++
				}
			}
		}
	}
	for k, ends := range linkEnds {
		if size := float64(len(entries[k].members)); size > 1 {
			entries[k].Density = float64(ends) / size / (size - 1)
		}
	}
	return entries
}
