package kith

import (
	"cmp"
	"context"
	"errors"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/learn"
)

// Trial is how one choice of settings did on held-back known members.
type Trial struct {
	Settings     Settings `json:"settings"`
	Accuracy     float64  `json:"accuracy"`
	MacroF1      float64  `json:"macro_f1"`
	HeldBack     int      `json:"held_back"`
	EpochSeconds float64  `json:"epoch_seconds"`
}

// Tune trains one network for each of the choices, a GCN unless the choice
// names another, and scores it on data.Val or else on folds of the seeds. It
// never sees data.Test. Of options it uses Seed, Resources and Paper.
func Tune(ctx context.Context, data *dataset.Dataset, choices []Settings, options FitOptions) ([]Trial, error) {
	if seedsOf(data) == nil || options.IgnoreSeeds {
		return nil, errors.New("tuning needs known members to judge by; give seeds or labels")
	}
	trials := make([]Trial, len(choices))
	for i, choice := range choices {
		choice.Model, choice.Paper = cmp.Or(choice.Model, gnn.GCN), options.Paper
		if err := choice.Validate(); err != nil {
			return nil, err
		}
		trials[i].Settings = choice
	}
	options.Settings = Settings{Model: gnn.GCN, Paper: options.Paper}
	f, err := newFitting(data, options, func(size learn.Size) (most int64) {
		for _, t := range trials {
			most = max(most, t.Settings.pins().LeastMemory(size))
		}
		return most
	})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if err := f.follow(ctx, f.fetchEncoder, f.countWords, f.chooseInputs, f.reserve, f.readMeaning, f.encode); err != nil {
		return nil, err
	}
	f.Progress = nil // one bar for all
	for i := range trials {
		options.Progress.Report("trying settings", i, len(trials))
		err := f.withScratch(func(allowed gnn.Options) error {
			allowed.Seed = options.Seed
			t := &trials[i]
			result, epochSeconds, err := learn.Judge(ctx, f.task, learn.Options{Pins: t.Settings.pins(), Options: allowed})
			t.Accuracy, t.MacroF1, t.HeldBack, t.EpochSeconds = result.Accuracy, result.MacroF1, result.Nodes, epochSeconds
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return trials, nil
}
