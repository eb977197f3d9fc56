package shard

import (
	"context"
	"math"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/learn"
)

// islands is a task whose shards cut no link, and have unlike numbers and kinds of seeds.
func islands(t *testing.T, count int) (*learn.Task, *Coordinator) {
	const size = 40
	task := randomTask(count*size, 3, 9, 5, false)
	var links graph.Builder
	island, labels := make([]int32, count*size), make([]int32, count*size)
	for v := range int32(count * size) {
		first := v - v%size
		links.Add(v, first+(v+1)%size)
		links.Add(v, first+v*7%size)
		if island[v], labels[v] = v/size, cover.None; v%size < 3*(v/size+1) {
			labels[v] = (v/size + v%2) % 3
		}
	}
	task.Graph, _ = links.Build(count*size, 1)
	task.Seeds = cover.FromLabels(labels, nil)
	c := inProcess(newMemoryStore(), count, &Worker{Threads: 1})
	check(t, c.Distribute(t.Context(), task, 1, func(int) ([]int32, error) { return island, nil }))
	return task, c
}

// lossGap trains without dropout on shards, in two lessons, and on one machine. It
// gives the largest difference between their losses in any epoch.
func lossGap(t *testing.T, model gnn.Model, epochs int) (gap float64) {
	task, c := islands(t, 5)
	config := gnn.Default(model)
	config.Hidden, config.Epochs, config.Dropout, config.NodeDropout, config.Consistency, config.Decay = 16, epochs, 0, 0, 0, 0.01
	config.Hints, config.LR = 0, 0.01
	data, err := gnn.Prepare(t.Context(), task.Graph, task.Features, nil, gnn.Options{})
	check(t, err)
	trainer, err := gnn.NewTrainer(data, task.Seeds, config, gnn.Options{Seed: 4, Threads: 1})
	check(t, err)
	epoch := trainer.Epoch
	if model == gnn.Residual { // which only shards train by Adam alone
		epoch = func(ctx context.Context) (float64, error) {
			return networks.Step(ctx, trainer, 1, make([]float32, len(trainer.Network().Weights)))
		}
	}
	for _, lesson := range [][2]int{{0, epochs / 4}, {epochs / 4, epochs}} {
		learned, err := c.Train(t.Context(), []learn.Lesson{{Config: config, Seed: 4, From: lesson[0], Until: lesson[1]}}, func(int) {})
		check(t, err)
		for _, sharded := range learned[0].Losses {
			loss, err := epoch(t.Context())
			check(t, err)
			gap = max(gap, math.Abs(loss-sharded))
		}
	}
	return gap
}

func TestNoLessonsNeedNoWorkers(t *testing.T) {
	_, c := islands(t, 2)
	c.Run = nil
	if learned, err := c.Train(t.Context(), nil, nil); len(learned) > 0 || err != nil {
		t.Errorf("got %v, %v", learned, err)
	}
}

func TestRoundsOfOneStepAreOneMachinesAdam(t *testing.T) {
	for _, model := range gnn.Models {
		if gap := lossGap(t, model, 20); !(gap < 0.001) {
			t.Errorf("%s: the losses are up to %.4f apart", model, gap)
		}
	}
}

// With no corrections, or with a plain mean, the gap is over 0.14.
func TestLongerRoundsStayNearOneMachine(t *testing.T) {
	if gap := lossGap(t, gnn.GCN, 400); !(gap < 0.11) {
		t.Errorf("the losses are up to %.4f apart", gap)
	}
}
