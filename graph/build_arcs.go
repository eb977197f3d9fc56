package graph

import "slices"

// SetMutual says whether the links to come run both ways in [Builder.BuildDirected].
// At first they do not.
func (b *Builder) SetMutual(mutual bool) {
	if mutual != (len(b.turns)%2 == 1) {
		b.turns = append(b.turns, len(b.full)*blockEnds+len(b.last.ends))
	}
}

// BuildDirected is Build that also gives the links as arcs, from their first node to their second.
func (b *Builder) BuildDirected(nodes, threads int) (*Graph, *Arcs, Cleanup) {
	b.directed = true
	g := b.scatter(nodes, threads)
	incoming := g.takeIncoming()
	incoming.mergeRepeats(b.CountRepeats, false, threads)
	return g, incoming.Mutual(), b.finish(g, threads)
}

// markOutgoing complements the target of each link that runs one way, which is
// what its source's row will hold. First is the position of ends among all.
func (b *Builder) markOutgoing(ends []int32, first int) {
	turn, _ := slices.BinarySearch(b.turns, first)
	for i := 0; i < len(ends); i += 2 {
		for turn < len(b.turns) && b.turns[turn] <= first+i {
			turn++
		}
		if turn%2 == 0 {
			ends[i+1] = ^ends[i+1]
		}
	}
}

// takeIncoming copies the ends that markOutgoing left alone, and restores the others.
func (g *Graph) takeIncoming() *Graph {
	count := 0
	for _, u := range g.Targets {
		count += int(^uint32(u) >> 31)
	}
	// Every end is written and only some are kept, since a branch could not be predicted.
	in := &Graph{Offsets: make([]int64, len(g.Offsets)), Targets: make([]int32, count+1)}
	if g.Weights != nil {
		in.Weights = make([]float32, count+1)
	}
	var end int64
	for v := range g.Nodes() {
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			u := g.Targets[at]
			if in.Targets[end], g.Targets[at] = u, u^u>>31; in.Weights != nil {
				in.Weights[end] = g.Weights[at]
			}
			end += int64(^uint32(u) >> 31)
		}
		in.Offsets[v+1] = end
	}
	if in.Targets = in.Targets[:count]; in.Weights != nil {
		in.Weights = in.Weights[:count]
	}
	return in
}
