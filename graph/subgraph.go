package graph

// Induced is the subgraph on nodes, which must be in ascending order. Its node
// i is g's node nodes[i].
func (g *Graph) Induced(nodes []int32) *Graph { return g.InducedWith(nodes, make([]int32, g.Nodes())) }

// InducedWith is Induced at a cost that follows only the nodes' own links. It
// borrows place, which must have a zero for each of g's nodes, and leaves it so.
func (g *Graph) InducedWith(nodes, place []int32) *Graph {
	ends := 0
	for i, v := range nodes {
		place[v] = int32(i) + 1 // 0 is a node left out
		ends += min(g.Degree(v), 8)
	}
	sub := &Graph{Offsets: make([]int64, len(nodes)+1), Targets: make([]int32, 0, ends)}
	for i, v := range nodes {
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			if p := place[g.Targets[at]]; p != 0 {
				sub.Targets = append(sub.Targets, p-1)
				if g.Weights != nil {
					sub.Weights = append(sub.Weights, g.Weights[at])
				}
			}
		}
		sub.Offsets[i+1] = int64(len(sub.Targets))
	}
	for _, v := range nodes {
		place[v] = 0
	}
	return sub
}

// Components numbers the connected components from 0, in order of their lowest
// node, and returns each node's component and how many there are.
func (g *Graph) Components() (component []int32, count int) {
	component = make([]int32, g.Nodes())
	for v := range component {
		component[v] = -1
	}
	var stack []int32
	for start := range int32(g.Nodes()) {
		if component[start] >= 0 {
			continue
		}
		component[start] = int32(count)
		for stack = append(stack, start); len(stack) > 0; {
			v := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, u := range g.Neighbours(v) {
				if component[u] < 0 {
					component[u] = int32(count)
					stack = append(stack, u)
				}
			}
		}
		count++
	}
	return component, count
}
