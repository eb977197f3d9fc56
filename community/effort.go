package community

import (
	"github.com/kith/kith/community/internal/likeness"
	"github.com/kith/kith/leiden"
)

// effort is how thorough the search for a tree is. It follows from the graph's
// size alone, and keeps the time about linear in the nodes.
type effort struct {
	linksPerNode float64 // a denser graph is thinned to this
	neighbours   int     // alike nodes that each is linked to; with 0, likeness only weighs the links
	steps        int     // of smoothing the points
	runs         int     // of Leiden on resampled links
}

func effortFor(nodes, links int, attributes bool) effort {
	const (
		wholeLinks     = 2_000_000 // so many are never thinned
		addedLinks     = 500_000
		smoothedLinks  = 50_000_000 // links × steps
		resampledLinks = 4_000_000  // links × runs
	)
	e := effort{linksPerNode: max(5, wholeLinks/float64(nodes))}
	links = min(links, int(e.linksPerNode*float64(nodes))) + 1
	e.steps = min(max(smoothedLinks/links, 3), 20)
	if k := min(max(addedLinks/nodes, 5), 15); attributes && !isLarge(nodes) {
		e.neighbours, links = k, links+k*nodes
	}
	e.runs = min(max(resampledLinks/links, 4), 40)
	return e
}

// isLarge reports whether a graph is one on which attributes shape level 1 alone.
func isLarge(nodes int) bool { return nodes > 375_000 }

// Size is what the memory for a tree follows from.
type Size struct {
	Nodes, Links         int
	Weighted, Attributes bool
	Seeded               bool // whether only [Tree.Deepen] is called
}

// TreeBytes is about the memory that a tree of so many nodes holds.
func TreeBytes(nodes int) int64 { return 40 * int64(nodes) }

// Bytes is about the most memory that finding a tree takes, beside the graph, the attributes and the tree.
func (o Options) Bytes(s Size) int64 {
	attributes := s.Attributes && !o.LinksOnly && (!s.Seeded || !isLarge(s.Nodes))
	e, nodes := effortFor(max(s.Nodes, 1), s.Links, attributes), int64(s.Nodes)
	links := min(s.Links, int(e.linksPerNode*float64(s.Nodes))) + e.neighbours*s.Nodes
	weighted, perLink := s.Weighted || attributes, int64(8)
	if weighted {
		perLink = 16
	}
	// The runs' labels and the graph that is resampled; for each run that is under way, its links and Leiden.
	held := nodes*int64(32+8*e.runs) + perLink*int64(links)
	runs := (perLink*int64(links) + leiden.Options{Threads: 1}.Bytes(s.Nodes, links, weighted)/2) * int64(together(links, o.Threads))
	if !attributes {
		return held + runs
	}
	const learning = 96 << 20
	points := 4 * likeness.Width * nodes
	return max(min(learning, 24*points), held+2*points+max(points, runs))
}

// ExtendBytes is about the most memory that [Tree.Extend] takes on a graph of this size.
func (t *Tree) ExtendBytes(nodes, links int) int64 {
	bytes := 48*int64(nodes) + 8*int64(links)
	if t.Guide != nil {
		bytes += 2 * 4 * likeness.Width * int64(nodes)
	}
	return bytes
}
