package shard

import (
	"slices"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/generate"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/learn"
)

func TestALengthenedTrainingGoesOnFromWhereItEnded(t *testing.T) {
	_, c := islands(t, 3)
	config := gnn.Default(gnn.GCN)
	config.Hidden, config.Dropout = 16, 0
	var losses []float64
	for _, until := range []int{10, 20} {
		config.Epochs = until
		learned, err := c.Train(t.Context(), []learn.Lesson{{Config: config, Planned: 10, From: len(losses), Until: until}}, func(int) {})
		check(t, err)
		losses = append(losses, learned[0].Losses...)
	}
	if len(losses) != 20 || losses[10] > losses[8] || losses[19] >= losses[10] {
		t.Errorf("losses %.3f", losses)
	}
}

func TestRivalsThatCannotBeShardedTrainInTheCoordinator(t *testing.T) {
	data := withVal(planted(t, generate.AttributedOptions{Nodes: 600, Degree: 8, Topics: 4, TeamSize: 75, Mixing: 0.5, Heterophily: true, Features: 16}, 0.4))
	settings := kith.Settings{Epochs: 24, Layers: 2}
	alone, sharded := fit(t, data, settings, 0, nil).Summary(), fit(t, data, settings, 0, inProcess(newMemoryStore(), 3, &Worker{Threads: 1})).Summary()
	if !slices.ContainsFunc(sharded.Sources, func(s kith.Source) bool { return s.Name == "residual" && s.Say > 0 }) || sharded.Accuracy < alone.Accuracy-0.03 {
		t.Errorf("accuracy %.3f on shards and %.3f alone, from %+v", sharded.Accuracy, alone.Accuracy, sharded.Sources)
	}
}
