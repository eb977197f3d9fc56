package shard

import (
	"fmt"
	"testing"

	"github.com/kith/kith/cover"
)

func TestDealSpreadsEachCommunity(t *testing.T) {
	const pieces, communities, hands = 24, 3, 4
	var piece, labels []int32
	for p := range int32(pieces) { // in runs of one community, which a deal in order would keep together
		for range 10 + p%2 {
			piece, labels = append(piece, p), append(labels, p*communities/pieces)
		}
	}
	counts := map[string]int{}
	for p, hand := range deal(piece, cover.FromLabels(labels, nil), hands, pieces/hands) {
		counts[fmt.Sprint(hand, p*communities/pieces)]++
	}
	for handAndCommunity, count := range counts {
		if count != pieces/hands/communities {
			t.Errorf("hand and community %s: %d pieces", handAndCommunity, count)
		}
	}
}
