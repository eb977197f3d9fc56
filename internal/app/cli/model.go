package cli

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/english"
)

const modelExtension = ".kith"

func isModel(path string) bool { return strings.EqualFold(filepath.Ext(path), modelExtension) }

// heldModel is a model with the dataset that it was made from, if any.
type heldModel struct {
	*kith.Model
	data *dataset.Dataset
	lent bool // by a pipe, which keeps it open
}

func (m heldModel) Close() error {
	if m.lent {
		return nil
	}
	if m.data == nil {
		return m.Model.Close()
	}
	return errors.Join(m.Model.Close(), m.data.Close())
}

// addColumnFlags gives --ignore and --keep to a command that takes a MODEL and no DATA.
func (*app) addColumnFlags(cmd *cobra.Command) { addColumnFlags(cmd.Flags()) }

// openModel opens the MODEL that a command is about, with the columns that
// --ignore and --keep choose. No DATA is read, so its flags are refused.
func (a *app) openModel(ctx context.Context, path string) (heldModel, error) {
	return a.openModelFrom(ctx, path, path)
}

// openModelFrom is openModel for a file that may be a copy of the one that the user named.
func (a *app) openModelFrom(ctx context.Context, file, path string) (m heldModel, err error) {
	if ignore, keep := a.chosenColumns(); len(ignore)+len(keep) == 0 {
		m, err = a.openModelAsSaved(file)
	} else if err = (&formats.Options{Ignore: ignore, Keep: keep}).CheckRoles(); err != nil {
		return m, usageError{err}
	} else {
		m.Model, err = kith.OpenWith(ctx, file, kith.OpenOptions{Ignore: ignore, Keep: keep, Threads: a.threads})
	}
	if err != nil {
		return m, errors.New(strings.ReplaceAll(err.Error(), file, path))
	}
	err = m.View(func(c *kith.Contents) error {
		return a.refuseDataFlags("says how to read DATA, and "+path+" is a model; give it to kith fit", c.Data)
	})
	if err == nil {
		err = a.fetchEncoder(ctx, m.Model)
	}
	if err != nil {
		return m, errors.Join(err, m.Close())
	}
	return m, nil
}

// openModelAsSaved opens a model whatever the flags say.
func (a *app) openModelAsSaved(path string) (m heldModel, err error) {
	if a.pipe != nil {
		return a.pipe.open(path)
	}
	m.Model, err = kith.Open(path)
	return m, err
}

// viewModel hands read the contents of the MODEL that a command is about.
func (a *app) viewModel(ctx context.Context, path string, read func(*kith.Contents) error) error {
	if !isModel(path) {
		return usagef("%s is not a model; make one with: %s", path, a.fitHint(path))
	}
	model, err := a.openModel(ctx, path)
	if err != nil {
		return err
	}
	defer model.Close()
	return model.View(read)
}

// openOrFit serves a MODEL|DATA argument. DATA is fitted with the given
// settings if train is set, and otherwise only indexed.
func (a *app) openOrFit(ctx context.Context, path string, f *dataFlags, train bool, settings kith.Settings) (m heldModel, err error) {
	if isModel(path) {
		return a.openModel(ctx, path)
	}
	if m.data, err = a.load(ctx, path, f); err != nil {
		return m, err
	}
	options := kith.FitOptions{Settings: settings, IgnoreSeeds: f.noSeeds(), Seed: a.seed, Resources: a.resources(0)}
	options.Meaning, options.Encoder = a.meaning()
	if train = train || options.Meaning; train {
		m.Model, err = kith.Fit(ctx, m.data, options)
	} else {
		m.Model, err = kith.Index(ctx, m.data, a.threads)
	}
	if err != nil {
		return m, errors.Join(err, m.data.Close())
	}
	if train {
		var preset []string
		if settings.Paper {
			preset = []string{"--preset", "paper"}
		}
		a.statusf("Fitted %s. To fit once for many searches: %s", english.Count(m.Summary().Communities, "community"), a.fitHint(path, preset...))
	}
	return m, nil
}
