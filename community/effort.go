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
		addedLinks     = 1_500_000
		smoothedLinks  = 50_000_000 // links × steps
		resampledLinks = 4_000_000  // links × runs
	)
	e := effort{linksPerNode: max(5, wholeLinks/float64(nodes))}
	links = min(links, int(e.linksPerNode*float64(nodes))) + 1
	e.steps = min(max(smoothedLinks/links, 3), 20)
	if k := min(addedLinks/nodes, 15); attributes && k >= 4 {
		e.neighbours, links = k, links+k*nodes
	}
	e.runs = min(max(resampledLinks/links, 4), 40)
	return e
}

// isLarge reports whether a graph is one on which attributes shape level 1 alone,
// and on which threads share each run of Leiden instead of making one each.
func isLarge(nodes int) bool { return effortFor(nodes, 0, true).neighbours == 0 }

// Bytes is the most memory that finding a tree takes, beside the graph and the attributes.
func (o Options) Bytes(nodes, links int, weighted, attributes bool) int64 {
	attributes = attributes && !o.LinksOnly
	e := effortFor(max(nodes, 1), links, attributes)
	links = min(links, int(e.linksPerNode*float64(nodes))) + e.neighbours*nodes
	perLink := int64(8)
	if weighted = weighted || attributes; weighted {
		perLink = 16
	}
	// The tree and the runs' labels, the graph that is resampled, and for each run that is under way its sample and Leiden.
	held := int64(nodes)*int64(64+4*e.runs) + perLink*int64(links)
	run := 16*int64(links) + leiden.Options{Threads: 1}.Bytes(nodes, links, true)*2/3
	if attributes {
		const learning = 96 << 20
		points := 4 * likeness.Width * int64(nodes)
		return held + points + max(min(learning, 16*points), 2*points+8*int64(links), run*int64(together(links, o.Threads)))
	}
	return held + run*int64(together(links, o.Threads))
}
