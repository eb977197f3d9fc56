package shard

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/generate"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/fixture"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/matrix"
)

func planted(t *testing.T, o generate.AttributedOptions, labelled float64) *dataset.Dataset {
	t.Helper()
	p, err := generate.Attributed(t.Context(), o)
	check(t, err)
	data := p.Dataset()
	data.Train = generate.Seeds(data.Labels, labelled, 1)
	return data
}

func fit(t *testing.T, data *dataset.Dataset, settings kith.Settings, seed uint64, remote learn.Remote) *kith.Model {
	t.Helper()
	model, err := kith.Fit(t.Context(), data, kith.FitOptions{Settings: settings, Seed: seed, Remote: remote, Resources: kith.Resources{Threads: 1}})
	check(t, err)
	t.Cleanup(func() { check(t, model.Close()) })
	return model
}

func modelBytes(t *testing.T, data *dataset.Dataset, settings kith.Settings, remote learn.Remote) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.kith")
	check(t, fit(t, data, settings, 0, remote).Save(t.Context(), path))
	contents, err := os.ReadFile(path)
	check(t, err)
	return contents
}

// withVal has the networks of a default fit compared on the shards.
func withVal(data *dataset.Dataset) *dataset.Dataset {
	data.Val = data.Labels.Filter(func(v int32) bool { return v%5 == 0 && !data.Train.Has(v) })
	return data
}

func TestThreadsAndReloadedShardsChangeNoByte(t *testing.T) {
	data := withVal(planted(t, generate.AttributedOptions{Nodes: 300, Topics: 3, Features: 20}, 0.03))
	settings := kith.Settings{Epochs: 60}
	kept := modelBytes(t, data, settings, inProcess(newMemoryStore(), 5, &Worker{Threads: 1}))
	if !bytes.Equal(kept, modelBytes(t, data, settings, inProcess(newMemoryStore(), 5, &Worker{Threads: 3, Memory: 1}))) {
		t.Error("the models differ")
	}
}

// dyingStore refuses all changes after so many, as if every process had been killed.
type dyingStore struct {
	*memoryStore
	left atomic.Int64
}

var errKilled = errors.New("killed")

func (s *dyingStore) Put(ctx context.Context, key string, write func(io.Writer) error) error {
	if s.left.Add(-1) < 0 {
		return errKilled
	}
	return s.memoryStore.Put(ctx, key, write)
}

func (s *dyingStore) Remove(ctx context.Context, name string) error {
	if s.left.Add(-1) < 0 {
		return errKilled
	}
	return s.memoryStore.Remove(ctx, name)
}

func TestAFitThatIsKilledAgainAndAgainEndsWithTheSameBytes(t *testing.T) {
	data := withVal(planted(t, generate.AttributedOptions{Nodes: 300, Topics: 3, Features: 20}, 0.1))
	settings := kith.Settings{Epochs: 12}
	want := modelBytes(t, data, settings, inProcess(newMemoryStore(), 3, &Worker{Threads: 1}))

	store, kills := &dyingStore{memoryStore: newMemoryStore()}, 0
	for ; kills < 200; kills++ {
		store.left.Store(70 + int64(kills)) // a few rounds at most
		options := kith.FitOptions{Settings: settings, Remote: inProcess(store, 3, &Worker{Threads: 1})}
		model, err := kith.Fit(t.Context(), data, options)
		if !errors.Is(err, errKilled) {
			check(t, err)
			check(t, model.Close())
			break
		}
	}
	last := inProcess(store.memoryStore, 3, &Worker{Threads: 1})
	if same := bytes.Equal(want, modelBytes(t, data, settings, last)); !same || kills < 5 || len(last.Times.Rounds) > 0 {
		t.Errorf("after %d kills, %d rounds were left, and the model is the same: %t", kills, len(last.Times.Rounds), same)
	}
}

func TestTheWorkOfOtherDataIsNotTaken(t *testing.T) {
	data := planted(t, generate.AttributedOptions{Nodes: 300, Topics: 3, Features: 20}, 0.1)
	settings, store, worker := kith.Settings{Model: gnn.GCN, Epochs: 3}, newMemoryStore(), &Worker{Threads: 1}
	modelBytes(t, data, settings, inProcess(store, 2, worker))
	features, err := matrix.Load(data.Dense)
	check(t, err)
	features.Data[7]++
	data.Dense = features
	fresh := modelBytes(t, data, settings, inProcess(newMemoryStore(), 2, &Worker{Threads: 1}))
	if !bytes.Equal(fresh, modelBytes(t, data, settings, inProcess(store, 2, worker))) {
		t.Error("the store or the worker's shards changed the model")
	}
}

func checkAccuracy(t *testing.T, data *dataset.Dataset, settings kith.Settings, mostLost float64) {
	t.Helper()
	const seeds = 2
	var alone, two, eight float64
	for seed := range uint64(seeds) {
		alone += fit(t, data, settings, seed, nil).Summary().Accuracy / seeds
		two += fit(t, data, settings, seed, inProcess(newMemoryStore(), 2, &Worker{Threads: 1})).Summary().Accuracy / seeds
		eight += fit(t, data, settings, seed, inProcess(newMemoryStore(), 8, &Worker{Threads: 1})).Summary().Accuracy / seeds
	}
	if alone < 0.7 || min(two, eight) < alone-mostLost {
		t.Errorf("accuracy is %.3f on one machine, %.3f with 2 shards and %.3f with 8", alone, two, eight)
	}
}

func TestAccuracyOnAPlantedGraph(t *testing.T) {
	data := planted(t, generate.AttributedOptions{Nodes: 6000, Topics: 10, Mixing: 0.4, Features: 32}, 0.1)
	checkAccuracy(t, data, kith.Settings{Model: gnn.GCN, Hidden: 32}, 0.01)
}

// Most of these lie within one shard, so the shards pull apart in a long training.
func TestAccuracyOnManySmallCommunities(t *testing.T) {
	data := planted(t, generate.AttributedOptions{Nodes: 20_000, Topics: 100, Mixing: 0.05, Features: 32, Signal: 0.1}, 0.04)
	checkAccuracy(t, data, kith.Settings{Model: gnn.GCN, Hidden: 32, Epochs: 400}, 0.015) // 8 shards lose 0.009, and CPUs round differently
}

// Only shards this large have rounds of more than fewSteps.
func TestAccuracyWithLongRounds(t *testing.T) {
	const shards, steps, epochs = 2, 8, 8 * leastRounds
	data := planted(t, generate.AttributedOptions{Nodes: shards * steps * nodesPerStep, Topics: 20, Features: 16}, 0.01)
	settings, c := kith.Settings{Model: gnn.GCN, Hidden: 16, Epochs: epochs}, inProcess(newMemoryStore(), shards, &Worker{Threads: 1})
	alone, sharded := fit(t, data, settings, 0, nil).Summary().Accuracy, fit(t, data, settings, 0, c).Summary().Accuracy
	if rounds := len(c.Times.Rounds); alone < 0.7 || sharded < alone-0.01 || rounds > 1.2*epochs/steps {
		t.Errorf("accuracy is %.3f on one machine, and %.3f on shards after %d rounds", alone, sharded, rounds)
	}
}

func TestAccuracyOnARealGraph(t *testing.T) {
	data, err := formats.Read(t.Context(), fixture.Data(t, "cora"), formats.Options{})
	check(t, err)
	data.Test = nil // so that all the labels are scored
	checkAccuracy(t, data, kith.Settings{Model: gnn.GCN, Hidden: 32}, 0.01)
}
