package layout

import "github.com/kith/kith/graph"

// Tuck slides g's small components towards the origin until they come within
// gap of another node. Place packs them round the largest one's circle, which
// wastes room when that one is long or hollow. It suits a few hundred nodes.
func Tuck(g *graph.Graph, points []Point, radii []float64, gap float64) {
	of, count := g.Components()
	members := make([][]int, count)
	for v, component := range of {
		members[component] = append(members[component], v)
	}
	for component, nodes := range members {
		if 4*len(nodes) > len(points) {
			continue
		}
		for {
			// A step no longer than the room to spare cannot run into anything.
			room := points[nodes[0]].length()
			for _, v := range nodes {
				for u, other := range of {
					if int(other) != component {
						room = min(room, points[u].minus(points[v]).length()-radii[u]-radii[v]-gap)
					}
				}
			}
			if room <= gap/4 {
				break
			}
			step := points[nodes[0]].times(room / points[nodes[0]].length())
			for _, v := range nodes {
				points[v] = points[v].minus(step)
			}
		}
	}
}
