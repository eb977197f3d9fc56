package overlap

import (
	"errors"

	"github.com/kith/kith/community"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/leiden"
)

// Bytes is the most memory that a program needs to hold a graph of this size and
// run Find on it, if it gives runtime/debug.SetMemoryLimit the same figure. A
// graph with clear communities takes less. [Options.Paper] takes more, by an
// amount that depends on the degrees.
func (o Options) Bytes(nodes, links int, weighted bool) int64 {
	s, _ := o.settings()
	n, m := int64(nodes), int64(links)
	// Leiden runs with seeds too, to look for missing communities.
	partition := leiden.Options{Threads: s.Threads}.Bytes(nodes, links, weighted)
	tree := community.TreeBytes(nodes) + s.tree().Bytes(community.Size{Nodes: nodes, Links: links, Weighted: weighted})
	refinement := community.TreeBytes(nodes) + (20*int64(max(s.MaxCommunities, exhaustive))+120)*n
	return withHeld(n, m, weighted, max(partition, tree, refinement))
}

// withHeld adds to what a stage needs the graph, the nodes' ids and labels, the
// program, and room for the collector.
func withHeld(nodes, links int64, weighted bool, stage int64) int64 {
	held := 32<<20 + 80*nodes + 8*links
	if weighted {
		held += 16 * links // as given and dampened
	}
	return (held + stage) * 16 / 15
}

// afford refuses a stage that would not fit in the memory limit.
func (s settings) afford(g *graph.Graph, stage int64) error {
	weighted := g.Weights != nil
	need := max(s.Bytes(g.Nodes(), g.Links(), weighted), withHeld(int64(g.Nodes()), int64(g.Links()), weighted, stage))
	if s.Memory > 0 && need > s.Memory {
		return errors.New("this needs " + english.Shortfall(need, s.Memory))
	}
	return nil
}
