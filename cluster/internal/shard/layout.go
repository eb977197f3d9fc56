package shard

import (
	"maps"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/learn"
)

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
	// A part is this many pieces from different places, if each is large enough
	// to keep most of its links.
	piecesPerPart   = 4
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
		l.parts = max(1, min(wholeParts, max(wholeParts, affordable)/shards))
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
	hand := deal(piece, task.Seeds, shards*l.parts, pieces)
	l.owner, l.part = piece, make([]int32, nodes)
	for v, p := range piece {
		shard := hand[p] % shards
		l.owner[v], l.part[v] = int32(shard), int32(hand[p]/shards)
		l.members[shard] = append(l.members[shard], int32(v))
	}
	return l, nil
}

// deal gives each hand the same number of pieces, so that every community's seeds
// are spread as evenly as whole pieces allow. A piece is mostly of one community,
// and shards that saw different ones would pull the network apart.
func deal(piece []int32, seeds *cover.Cover, hands, each int) (hand []int) {
	classes := len(seeds.Names)
	counts, sizes, totals := make([]map[int32]int, hands*each), make([]int, hands*each), make([]float64, classes)
	for p := range counts {
		counts[p] = map[int32]int{}
	}
	for v, p := range piece {
		for _, c := range seeds.Of(int32(v)) {
			counts[p][c]++
			sizes[p]++
			totals[c]++
		}
	}

	// A hand is crowded for a piece by its share of all the seeds, and of those
	// of the piece's communities.
	hand = make([]int, len(counts))
	shares, known, taken := make([]float64, classes*hands), make([]float64, hands), make([]int, hands)
	crowding := make([]float64, hands)
	for _, p := range list.Ranked(sizes) {
		for h := range crowding {
			crowding[h] = known[h] * float64(sizes[p])
		}
		for _, c := range slices.Sorted(maps.Keys(counts[p])) {
			count := float64(counts[p][c])
			for h, share := range shares[int(c)*hands:][:hands] {
				crowding[h] += count * share
			}
		}
		best := -1
		for h := range hands {
			if taken[h] < each && (best < 0 || crowding[h] < crowding[best]) {
				best = h
			}
		}
		hand[p] = best
		taken[best]++
		known[best] += float64(sizes[p]) / float64(len(seeds.Communities))
		for c, count := range counts[p] {
			shares[int(c)*hands+best] += float64(count) / totals[c]
		}
	}
	return hand
}
