package cli

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
)

const modelExtension = ".kith"

func isModel(path string) bool { return strings.EqualFold(filepath.Ext(path), modelExtension) }

// heldModel is a model with the dataset that it was made from, if any.
type heldModel struct {
	*kith.Model
	data *dataset.Dataset
}

func (m heldModel) Close() error {
	if m.data == nil {
		return m.Model.Close()
	}
	return errors.Join(m.Model.Close(), m.data.Close())
}

// openOrFit serves a MODEL|DATA argument. DATA is fitted with the given
// settings if train is set, and otherwise only indexed.
func (a *app) openOrFit(ctx context.Context, path string, f *dataFlags, train bool, settings kith.Settings) (m heldModel, err error) {
	if isModel(path) {
		m.Model, err = kith.Open(path)
		return m, err
	}
	if m.data, err = a.load(ctx, path, f); err != nil {
		return m, err
	}
	if train {
		m.Model, err = kith.Fit(ctx, m.data, kith.FitOptions{Settings: settings, IgnoreSeeds: f.noSeeds(), Seed: a.seed, Resources: a.resources(0)})
	} else {
		m.Model, err = kith.Index(ctx, m.data, a.threads)
	}
	if err != nil {
		return m, errors.Join(err, m.data.Close())
	}
	if train {
		a.notef("Fitted %s. To fit once for many searches: kith fit %s -o model.kith", english.Count(m.Summary().Communities, "community"), path)
	}
	return m, nil
}
