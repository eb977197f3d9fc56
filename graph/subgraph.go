package graph

import "slices"

// Induced is the subgraph on nodes, which must be in ascending order. Its node
// i is g's node nodes[i]. On all of g's nodes it is g itself.
func (g *Graph) Induced(nodes []int32) *Graph { return g.InducedWith(nodes, make([]int32, g.Nodes())) }

// InducedWith is Induced at a cost that follows only the nodes' own links. It
// borrows place, which must have a zero for each of g's nodes, and leaves it so.
func (g *Graph) InducedWith(nodes, place []int32) *Graph {
	if len(nodes) == g.Nodes() {
		return g
	}
	room := 0
	for i, v := range nodes {
		place[v] = int32(i) + 1 // 0 is a node left out
		room += min(g.Degree(v), 8)
	}
	sub := &Graph{Offsets: make([]int64, len(nodes)+1), Targets: make([]int32, 0, room)}
	for i, v := range nodes {
		// Every link is written and only some are kept, since a branch could not be predicted.
		end := len(sub.Targets)
		targets := slices.Grow(sub.Targets, g.Degree(v))[:end+g.Degree(v)]
		for _, u := range g.Neighbours(v) {
			targets[end] = place[u] - 1
			end += int(uint32(-place[u]) >> 31)
		}
		sub.Targets, sub.Offsets[i+1] = targets[:end], int64(end)
		for at := g.Offsets[v]; g.Weights != nil && at < g.Offsets[v+1]; at++ {
			if place[g.Targets[at]] != 0 {
				sub.Weights = append(sub.Weights, g.Weights[at])
			}
		}
	}
	for _, v := range nodes {
		place[v] = 0
	}
	return sub
}

// Components numbers the connected components from 0, in order of their lowest
// node, and returns each node's component and how many there are.
func (g *Graph) Components() (component []int32, count int) {
	component = slices.Repeat([]int32{-1}, g.Nodes())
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
