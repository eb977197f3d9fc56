package shard

import (
	"math"
	"slices"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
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

// lossGap is lossGapOn islands, without dropout.
func lossGap(t *testing.T, model gnn.Model, epochs int) float64 {
	task, c := islands(t, 5)
	config := gnn.Default(model)
	config.Hidden, config.Epochs, config.Dropout, config.NodeDropout, config.Consistency, config.Decay = 16, epochs, 0, 0, 0, 0.01
	config.Hints, config.LR = 0, 0.01
	return lossGapOn(t, task, c, config)
}

// lossGapOn trains on shards, in two lessons, and on one machine. It gives the
// largest difference between their losses in any epoch.
func lossGapOn(t *testing.T, task *learn.Task, c *Coordinator, config gnn.Config) (gap float64) {
	epochs := config.Epochs
	data, err := gnn.Prepare(t.Context(), task.Graph, task.Features, nil, gnn.Options{})
	check(t, err)
	trainer, err := gnn.NewTrainer(data, task.Seeds, config, gnn.Options{Seed: 4, Threads: 1})
	check(t, err)
	for _, lesson := range [][2]int{{0, epochs / 4}, {epochs / 4, epochs}} {
		learned, err := c.Train(t.Context(), []learn.Lesson{{Config: config, Seed: 4, From: lesson[0], Until: lesson[1]}}, func(int) {})
		check(t, err)
		for _, sharded := range learned[0].Losses {
			loss, err := trainer.Epoch(t.Context())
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

func TestRoundsOfOneStepAreOneMachinesSteps(t *testing.T) {
	for _, model := range gnn.Models {
		if gap := lossGap(t, model, 20); !(gap < 0.001) {
			t.Errorf("%s: the losses are up to %.4f apart", model, gap)
		}
	}
}

func TestLongerRoundsStayNearOneMachine(t *testing.T) {
	if gap := lossGap(t, gnn.GCN, 400); !(gap < 0.11) {
		t.Errorf("the losses are up to %.4f apart", gap)
	}
}

func TestSmallShardsLoseNothingToTheCutAtAnyDepth(t *testing.T) {
	task := randomTask(300, 3, 9, 5, true)
	for _, model := range []gnn.Model{gnn.SAGE, gnn.GCN} {
		config := gnn.Default(model)
		config.Layers, config.Hidden, config.Neighbours, config.Epochs, config.Dropout = 3, 16, 0, 20, 0
		if gap := lossGapOn(t, task, distribute(t, task, 12, &Worker{Threads: 1}), config); !(gap < 0.001) {
			t.Errorf("%s: the losses are up to %.4f apart", model, gap)
		}
	}
}

// Borrowed nodes that are linked to none of a shard's own then change nothing.
func TestBorrowedNodesHaveNoLoss(t *testing.T) {
	const own = 40
	whole, _ := islands(t, 2)
	config := gnn.Default(gnn.APPNP)
	config.Epochs, config.Consistency, config.Dropout, config.NodeDropout = 10, 2, 0, 0
	var losses [2][]float32
	for i, nodes := range [][]int32{list.Indices[int32](own), list.Indices[int32](2 * own)} {
		data, err := gnn.Prepare(t.Context(), whole.Graph.Induced(nodes), gnn.Features{Sparse: whole.Features.Sparse.Pick(nodes)}, nil, gnn.Options{})
		check(t, err)
		trainer, err := networks.NewTrainer(data, whole.Seeds.Pick(nodes), own, config, gnn.Options{})
		check(t, err)
		for range config.Epochs {
			loss, err := trainer.Epoch(t.Context())
			check(t, err)
			losses[i] = append(losses[i], float32(loss))
		}
	}
	checkClose(t, "losses", losses[1], losses[0])
}

func TestAHeldBackLabelReachesNoShardThatBorrowsItsNode(t *testing.T) {
	config := gnn.Default(gnn.Residual)
	config.Layers, config.Hidden, config.Epochs = 2, 8, 6
	var weights [2][]float32
	for i := range weights {
		task := randomTask(90, 3, 9, 0, false)
		task.Seeds.Communities[0] = int32(i) // that of the hub, which every shard borrows
		learned, err := distribute(t, task, 3, &Worker{}).Train(t.Context(), []learn.Lesson{{Config: config, Held: []int32{0}, Until: config.Epochs}}, func(int) {})
		check(t, err)
		weights[i] = append(learned[0].Network.Weights, learned[0].Logits.Data...)
	}
	if !slices.Equal(weights[0], weights[1]) {
		t.Error("the label changed the network or its verdict")
	}
}
