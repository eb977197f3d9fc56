package shard

import (
	"fmt"
	"math"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/internal/parallel"
)

const (
	// Shards drift apart with each step between averagings, so a round has about
	// so many; but at least an epoch, and a short training is averaged more often.
	roundSteps  = 4
	leastRounds = 25

	// Adam scales a step by the size of one shard's gradients. While those are
	// mostly noise, the mean of n such steps is √n times too short, so the
	// learning rate starts that much higher. A larger boost kills hidden units.
	mostBoost       = 3
	leastBoostSteps = 300

	// A training of one batch that is this short is still climbing when it ends,
	// and the links that shards lose would show. A small graph can afford double.
	shortSteps, smallNodes = 200, 1 << 16
)

// schedule is how the shards train to match one machine. Each of its epochs is
// repeated so many times, to make up the steps where they have fewer batches.
func (l *layout) schedule(lesson learn.Lesson, shards int) (job Job, repeats int) {
	config := lesson.Config
	steps, wanted := parallel.Blocks(l.parts, config.Batch), parallel.Blocks(l.wholeParts, config.Batch)
	if shards > 1 && wanted == 1 && config.Epochs <= shortSteps && len(l.owner) <= smallNodes {
		wanted = 2
	}
	repeats = min((wanted+steps/2)/steps, gnn.MaxEpochs/config.Epochs)
	config.Epochs *= repeats
	return Job{
		Folder: fmt.Sprintf("run-%d", lesson.Run), Shards: shards,
		From: lesson.From * repeats, Until: lesson.Until * repeats, Stride: max(1, min(roundSteps/steps, config.Epochs/leastRounds)),
		Training: &Training{
			Config: config, Seed: lesson.Seed,
			Boost: min(mostBoost, math.Sqrt(float64(shards))), BoostEpochs: max(config.Epochs, leastBoostSteps/steps),
		},
	}, repeats
}

func (t *Training) configAt(epoch int) gnn.Config {
	const mostLR = 10 // that a Config takes
	c, left := t.Config, 1-float64(epoch)/float64(t.BoostEpochs)
	c.LR = min(mostLR, c.LR*(1+left*(t.Boost-1)))
	return c
}
