package shard

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/partition"
)

// randomTask has a hub, some nodes without links, and a seed in every third node.
func randomTask(nodes, classes, sparseCols, denseCols int, weighted bool) *learn.Task {
	rng := rand.New(rand.NewPCG(1, 2))
	var links graph.Builder
	for i := range 3 * nodes {
		u, v := rng.Int32N(int32(nodes-3)), rng.Int32N(int32(nodes-3))
		if i%10 == 0 {
			u = 0
		}
		if weighted {
			links.AddWeighted(u, v, 10+40*rng.Float32())
		} else {
			links.Add(u, v)
		}
	}
	task := &learn.Task{}
	task.Graph, _ = links.Build(nodes, 1)
	sparse, dense, labels := &matrix.Sparse{Cols: sparseCols, Offsets: []int64{0}}, matrix.NewDense(nodes, denseCols), make([]int32, nodes)
	for v := range nodes {
		for col := range int32(sparseCols) {
			if rng.IntN(4) == 0 {
				sparse.Indices, sparse.Values = append(sparse.Indices, col), append(sparse.Values, rng.Float32())
			}
		}
		sparse.Offsets = append(sparse.Offsets, int64(len(sparse.Values)))
		if labels[v] = cover.None; v%3 == 0 {
			labels[v] = int32(v / 3 % classes)
		}
	}
	for i := range dense.Data {
		dense.Data[i] = float32(rng.NormFloat64())
	}
	if sparseCols > 0 {
		task.Features.Sparse = sparse
	}
	if denseCols > 0 {
		task.Features.Dense = dense
	}
	task.Seeds = cover.FromLabels(labels, nil)
	return task
}

func distribute(t *testing.T, task *learn.Task, shards int, worker *Worker) *Coordinator {
	t.Helper()
	t.Cleanup(worker.Release)
	c := inProcess(newMemoryStore(), shards, worker)
	check(t, c.Distribute(t.Context(), task, 1, func(parts int) ([]int32, error) {
		return partition.Split(t.Context(), task.Graph, parts, partition.Options{Threads: 1})
	}))
	return c
}

func trained(t *testing.T, task *learn.Task, config gnn.Config) gnn.Network {
	t.Helper()
	data, err := gnn.Prepare(t.Context(), task.Graph, task.Input(learn.Everything), nil, gnn.Options{Threads: 1})
	check(t, err)
	trainer, err := gnn.NewTrainer(data, task.Seeds, config, gnn.Options{Threads: 1})
	check(t, err)
	_, err = trainer.Epoch(t.Context()) // so that no bias is zero
	check(t, err)
	return trainer.Network()
}

func checkClose(t *testing.T, what string, got, want []float32) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= 1e-4*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: value %d is %g on shards and %g on the whole graph", what, i, got[i], want[i])
		}
	}
}

func checkInference(t *testing.T, task *learn.Task, c *Coordinator, config gnn.Config) {
	t.Helper()
	network, nodes, features := trained(t, task, config), task.Graph.Nodes(), task.Input(learn.Everything)
	var embeddings, logits [2]*matrix.Dense
	var out [2]gnn.Output
	for i := range out {
		embeddings[i], logits[i] = matrix.NewDense(nodes, config.EmbeddingWidth(network.Classes)), matrix.NewDense(nodes, network.Classes)
		out[i] = gnn.Output{Embeddings: embeddings[i].WriteRows, Logits: logits[i].WriteRows}
	}
	check(t, c.Infer(t.Context(), network, out[0]))
	check(t, network.Infer(t.Context(), task.Graph, features, out[1], gnn.Options{Threads: 1}))
	checkClose(t, "embeddings", embeddings[0].Data, embeddings[1].Data)
	checkClose(t, "logits", logits[0].Data, logits[1].Data)

	some := []int32{0, 7, 9, int32(nodes - 1)} // held back, so their labels are no hints
	features.Seeds = task.Seeds.Filter(func(v int32) bool { return !slices.Contains(some, v) })
	check(t, network.Infer(t.Context(), task.Graph, features, out[1], gnn.Options{Threads: 1}))
	rows := matrix.NewDense(len(some), network.Classes)
	check(t, c.infer(t.Context(), []*pass{newPass(network, some, gnn.Output{Logits: rows.WriteRows})}, nil))
	for i, v := range some {
		checkClose(t, "some logits", rows.Row(i), logits[1].Row(int(v)))
	}
}

func TestShardedInferenceCutsNoLink(t *testing.T) {
	for i, shape := range []struct{ shards, classes, sparse, dense int }{{2, 3, 0, 5}, {5, 20, 11, 0}, {8, 5, 7, 40}, {3, 17, 0, 9}} {
		task := randomTask(150, shape.classes, shape.sparse, shape.dense, i%2 == 1)
		c := distribute(t, task, shape.shards, &Worker{Threads: 1})
		for _, model := range gnn.Models {
			for layers := 1; layers <= 3; layers++ {
				t.Run(fmt.Sprintf("%v/%s/%d", shape, model, layers), func(t *testing.T) {
					config := gnn.Default(model)
					config.Layers, config.Hidden, config.Heads, config.Steps = layers, 12, 3, layers-1
					config.Hints = 0.5 * float64(layers%2)
					checkInference(t, task, c, config)
				})
			}
		}
		for key := range c.Store.(*memoryStore).objects {
			if strings.Contains(key, "/until-") {
				t.Fatalf("%s was left in the store", key)
			}
		}
	}
}

// These shards are stored in several pieces, and their halos are read in several ranges.
func TestShardedInferenceOnWideRows(t *testing.T) {
	task := randomTask(9000, 4, 0, 250, false)
	c := distribute(t, task, 2, &Worker{Threads: 2})
	for _, model := range []gnn.Model{gnn.GCN, gnn.GAT} {
		checkInference(t, task, c, gnn.Default(model))
	}
}

func TestADamagedObjectIsNamed(t *testing.T) {
	task := randomTask(60, 2, 0, 4, false)
	c := distribute(t, task, 2, &Worker{})
	contents := c.Store.(*memoryStore).objects["shards/1/dense.0"]
	contents[len(contents)-20] ^= 1
	err := c.Infer(t.Context(), trained(t, task, gnn.Default(gnn.GCN)), gnn.Output{Logits: matrix.NewDense(60, 2).WriteRows})
	if err == nil || !strings.Contains(err.Error(), "shards/1/dense.0") || !strings.Contains(err.Error(), "checksum") {
		t.Fatalf("got %v", err)
	}
}

func TestNoShardOfALargerGraphHasAllTheFeatures(t *testing.T) {
	const nodes = 40_000
	task := randomTask(nodes, 2, 6, 4, false)
	for _, shards := range []int{2, 8} {
		total := 0
		worker := &Worker{Loaded: func(_, own int) { total += own }}
		checkInference(t, task, distribute(t, task, shards, worker), gnn.Default(gnn.GCN))
		if total != nodes {
			t.Errorf("%d nodes were loaded for %d shards, each of which should be loaded once", total, shards)
		}
		for number, s := range worker.shards {
			if s.size.Nodes > 41_600/shards+mostBorrowed {
				t.Errorf("shard %d of %d has the features of %d nodes", number, shards, s.size.Nodes)
			}
		}
	}
}
