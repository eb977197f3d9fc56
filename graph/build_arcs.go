package graph

// Arcs gives the links as running from their first node to their second. Call
// it before Build, with the same number of nodes.
func (b *Builder) Arcs(nodes, threads int) *Arcs {
	next := make([]int64, nodes+2) // next[v+1] is the next free place in v's row
	b.eachArc(func(_, v int32, _ float32) { next[v+2]++ })
	for v := range nodes {
		next[v+2] += next[v+1]
	}
	rows := &Graph{Offsets: next[:nodes+1], Targets: make([]int32, next[nodes+1])}
	if b.weighted {
		rows.Weights = make([]float32, len(rows.Targets))
	}
	b.eachArc(func(u, v int32, weight float32) {
		if rows.Targets[next[v+1]] = u; b.weighted {
			rows.Weights[next[v+1]] = weight
		}
		next[v+1]++
	})
	if b.err != nil {
		return &Arcs{Offsets: make([]int64, nodes+1)}
	}
	rows.mergeRepeats(b.CountRepeats, false, threads)
	return rows.Mutual()
}

func (b *Builder) eachArc(visit func(source, target int32, weight float32)) {
	passed, turn := 0, 0 // ends, and positions in turns
	b.eachBlock(1, len(b.full)+1, func(_ int, links block) {
		for i := 0; i < len(links.ends); i, passed = i+2, passed+2 {
			for turn < len(b.turns) && b.turns[turn] <= passed {
				turn++
			}
			u, v, weight := links.ends[i], links.ends[i+1], float32(1)
			if b.numbers != nil {
				u, v = b.numbers[u], b.numbers[v]
			}
			if links.weights != nil {
				weight = links.weights[i/2]
			}
			if visit(u, v, weight); turn%2 == 1 {
				visit(v, u, weight)
			}
		}
	})
}
