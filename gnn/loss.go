package gnn

import (
	"math"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/kernel"
)

// loss is the cross-entropy of a batch's seeds, in which each membership counts
// by its strength, plus the weighted mean consistency loss of its nodes.
//
// The cross-entropy is divided by the strength that so many parts have on
// average, not by the batch's own: otherwise a batch of one seed would pull as
// hard as a batch of a hundred.
type loss struct {
	seeds     *cover.Cover // by place in the order of the data
	strengths []float64    // of each part's seeds
	total     float64      // of all
	beliefs   []float32    // State.Beliefs
	own       int          // later nodes are borrowed from other shards, and have no consistency loss

	veil             veil    // the seeds that it shows have no loss
	seedScale        float32 // 1 over the strength expected of the batch's seeds
	consistencyScale float32 // the weight, over the number of nodes
	sums             [maxChunks]float64
}

// newLoss takes seeds in the order of the data.
func newLoss(data *Data, seeds *cover.Cover, beliefs []float32) loss {
	l := loss{seeds: seeds, beliefs: beliefs, own: seeds.Nodes(), strengths: make([]float64, len(data.all))}
	for p := range data.all {
		for at := l.seeds.Offsets[data.starts[p]]; at < l.seeds.Offsets[data.starts[p+1]]; at++ {
			l.strengths[p] += float64(l.seeds.Strength(at))
		}
		l.total += l.strengths[p]
	}
	return l
}

// start readies the loss for a batch. It reports whether there is anything to
// learn from it.
func (l *loss) start(b *batch, consistency float64, veil veil) bool {
	var strength float64
	for _, p := range b.parts {
		strength += l.strengths[p]
	}
	l.seedScale = float32(float64(len(l.strengths))/(l.total*float64(len(b.parts)))) / veil.share
	l.veil = veil
	ownShare := float64(l.own) / float64(l.seeds.Nodes())
	l.consistencyScale = float32(consistency / (ownShare * float64(max(b.reach[0], 1))))
	clear(l.sums[:])
	return strength > 0 || l.beliefs != nil && b.reach[0] > 0
}

func (l *loss) value() (total float64) {
	for _, sum := range l.sums {
		total += sum
	}
	return total
}

// gradient replaces the logits of some nodes by the loss's gradient, and adds
// their loss to that of a chunk.
func (l *loss) gradient(chunk int, logits kernel.Mat, nodes, places []int32) {
	kernel.Softmax(logits)
	var entropy, distance float64
	for i, v := range nodes {
		row := logits.Row(i)
		first, end := l.seeds.Offsets[places[i]], l.seeds.Offsets[places[i]+1]
		if first < end && !l.veil.hides(v) {
			end = first
		}
		var strength float32
		for at := first; at < end; at++ {
			strength += l.seeds.Strength(at)
			entropy -= float64(l.seeds.Strength(at)) * math.Log(float64(row[l.seeds.Communities[at]]))
		}
		if l.beliefs == nil || int(v) >= l.own {
			kernel.Scale(row, strength*l.seedScale, row)
		} else {
			belief := l.beliefs[int(v)*len(row):][:len(row)]
			distance += float64(kernel.Agree(row, belief, strength*l.seedScale, 2*l.consistencyScale))
		}
		for at := first; at < end; at++ {
			row[l.seeds.Communities[at]] -= l.seeds.Strength(at) * l.seedScale
		}
	}
	l.sums[chunk] += entropy*float64(l.seedScale) + distance*float64(l.consistencyScale)
}
