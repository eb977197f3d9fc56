package shard

import "github.com/kith/kith/internal/learn"

// layout says where each node is trained.
type layout struct {
	owner   []int32   // each node's shard
	part    []int32   // and its part there
	members [][]int32 // each shard's nodes, ascending

	parts      int // in each shard
	wholeParts int // that one machine would have
}

const (
	// Smaller parts, or ones with fewer seeds than communities, give steps so
	// lopsided that averaging cannot undo them.
	leastPartNodes = 2000
	// But where one machine takes many batches a shard takes at least two, as their noise keeps
	// a network from learning its seeds by heart. That gains the paper's GCN up to a point.
	leastParts = 4
	// A part is mostly of one community, and shards that saw different ones would pull the
	// network apart. So a shard that is one part is made of this many pieces from different
	// places. Where it has several parts, the links cut by more pieces cost up to a point.
	piecesOfOnePart = 16
)

// newLayout gives each shard as many parts as one machine would cut the whole
// graph into, so that it takes as many steps in an epoch, as far as its nodes and
// seeds allow.
func newLayout(task *learn.Task, shards, wholeParts int, split func(int) ([]int32, error)) (*layout, error) {
	nodes, seeds := task.Graph.Nodes(), len(task.Seeds.Communities)
	l := &layout{parts: wholeParts, wholeParts: wholeParts, members: make([][]int32, shards)}
	pieces := wholeParts // in each shard
	if shards > 1 {
		affordable := max(wholeParts, min(nodes/leastPartNodes, seeds/len(task.Seeds.Names)))
		l.parts = min(wholeParts, nodes/shards, max(1, min(leastParts, wholeParts/2), affordable/shards))
		if pieces = l.parts; pieces == 1 {
			pieces = min(piecesOfOnePart, nodes/shards)
		}
	}
	piece, err := split(shards * pieces)
	if err != nil {
		return nil, err
	}
	if piece == nil {
		piece = make([]int32, nodes)
	}
	l.owner, l.part = piece, make([]int32, nodes)
	for v, p := range piece { // pieces with near numbers are alike, so they are dealt in turn
		shard := int(p) % shards
		l.owner[v], l.part[v] = int32(shard), int32(int(p)/shards%l.parts)
		l.members[shard] = append(l.members[shard], int32(v))
	}
	return l, nil
}
