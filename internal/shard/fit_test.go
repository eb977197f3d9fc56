package shard

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/generate"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/fixture"
	"github.com/kith/kith/internal/learn"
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

func TestOneShardIsOneMachine(t *testing.T) {
	data := planted(t, generate.AttributedOptions{Nodes: 400, Topics: 4, Features: 20}, 0.2)
	for _, settings := range []kith.Settings{{Paper: true}, {Model: gnn.APPNP, Epochs: 30}, {Model: gnn.SAGE, Parts: 4, Epochs: 9}} {
		var embeddings [2][]float32
		for i, remote := range []learn.Remote{nil, inProcess(1, 1, &Worker{})} {
			check(t, fit(t, data, settings, 3, remote).View(func(c *kith.Contents) error {
				embeddings[i] = c.Embeddings.Data
				return nil
			}))
		}
		if !slices.Equal(embeddings[0], embeddings[1]) {
			t.Errorf("%+v: the embeddings differ", settings)
		}
	}
}

func TestRepeatedStepsAndReloadedShardsChangeNoByte(t *testing.T) {
	data := planted(t, generate.AttributedOptions{Nodes: 300, Topics: 3, Features: 20}, 0.03)
	var files [2][]byte
	for i, remote := range []learn.Remote{inProcess(5, 1, &Worker{Threads: 1}), inProcess(5, 2, &Worker{Threads: 3, Keep: 1})} {
		path := filepath.Join(t.TempDir(), "model.kith")
		check(t, fit(t, data, kith.Settings{Epochs: 4}, 0, remote).Save(t.Context(), path))
		var err error
		files[i], err = os.ReadFile(path)
		check(t, err)
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("the models differ")
	}
}

func checkAccuracy(t *testing.T, data *dataset.Dataset, settings kith.Settings) {
	t.Helper()
	const seeds = 2
	var alone, two, eight float64
	for seed := range uint64(seeds) {
		alone += fit(t, data, settings, seed, nil).Summary().Accuracy / seeds
		two += fit(t, data, settings, seed, inProcess(2, 1, &Worker{Threads: 1})).Summary().Accuracy / seeds
		eight += fit(t, data, settings, seed, inProcess(8, 1, &Worker{Threads: 1})).Summary().Accuracy / seeds
	}
	if alone < 0.7 || min(two, eight) < alone-0.01 {
		t.Errorf("accuracy is %.3f on one machine, %.3f with 2 shards and %.3f with 8", alone, two, eight)
	}
}

func TestAccuracyOnAPlantedGraph(t *testing.T) {
	data := planted(t, generate.AttributedOptions{Nodes: 6000, Topics: 10, Mixing: 0.4, Features: 32}, 0.1)
	checkAccuracy(t, data, kith.Settings{Model: gnn.GCN, Hidden: 32})
}

func TestAccuracyOnARealGraph(t *testing.T) {
	data, err := formats.Read(t.Context(), fixture.Data(t, "cora"), formats.Options{})
	check(t, err)
	data.Test = nil // so that all the labels are scored
	checkAccuracy(t, data, kith.Settings{Model: gnn.GCN, Hidden: 32})
}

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
