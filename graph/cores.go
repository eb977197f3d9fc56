package graph

// Coreness gives each node the largest k for which it is in the k-core: the
// largest subgraph whose nodes all have k neighbours or more inside it. It
// also lists the nodes in the order they were peeled, by ascending coreness.
// Weights play no part. It takes linear time (Batagelj and Zaveršnik, 2003).
func (g *Graph) Coreness() (coreness, order []int32) {
	n := int32(g.Nodes())
	coreness = make([]int32, n) // the remaining degree, until the node is peeled
	var maxDegree int32
	for v := range n {
		coreness[v] = int32(g.Degree(v))
		maxDegree = max(maxDegree, coreness[v])
	}
	first := make([]int32, maxDegree+3) // where each degree starts in order
	for _, degree := range coreness {
		first[degree+2]++
	}
	for degree := range maxDegree + 1 {
		first[degree+2] += first[degree+1]
	}
	order = make([]int32, n)
	place := make([]int32, n)
	for v, degree := range coreness {
		place[v] = first[degree+1]
		order[place[v]] = int32(v)
		first[degree+1]++
	}
	for _, v := range order { // swaps only touch what lies ahead
		for _, u := range g.Neighbours(v) {
			if degree := coreness[u]; degree > coreness[v] {
				front := order[first[degree]]
				order[place[u]], order[first[degree]] = front, u
				place[front], place[u] = place[u], first[degree]
				first[degree]++
				coreness[u]--
			}
		}
	}
	return coreness, order
}
