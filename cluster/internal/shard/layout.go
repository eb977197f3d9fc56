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
	// But a shard that is one batch loses the noise that keeps one machine from learning
	// its seeds by heart: 1.8 points of the paper's GCN on a planted graph in 8 shards.
	leastParts = 4
	// A piece is mostly of one community, and shards that saw different ones would
	// pull the network apart. So a part is this many from different places, if each is
	// large enough to keep most of its links. With 4, debian-apps in 8 shards loses a point.
	piecesPerPart   = 16
	leastPieceNodes = 1000
)

// newLayout gives each shard as many parts as one machine would cut the whole
// graph into, so that it takes as many steps in an epoch, as far as its nodes and
// seeds allow.
func newLayout(task *learn.Task, shards, wholeParts int, split func(int) ([]int32, error)) (*layout, error) {
	nodes, seeds := task.Graph.Nodes(), len(task.Seeds.Communities)
	l := &layout{parts: wholeParts, wholeParts: wholeParts, members: make([][]int32, shards)}
	pieces := 1
	if shards > 1 {
		affordable := min(nodes/leastPartNodes, seeds/len(task.Seeds.Names))
		l.parts = min(wholeParts, nodes/shards, max(leastParts, max(wholeParts, affordable)/shards))
		if pieces = piecesPerPart; l.parts > 1 {
			pieces = min(pieces, nodes/(shards*l.parts*leastPieceNodes))
		}
		pieces = max(1, min(pieces, nodes/(shards*l.parts)))
	}
	piece, err := split(shards * l.parts * pieces)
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
