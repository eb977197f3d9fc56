package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
)

func fitCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit DATA... -o MODEL.kith",
		Short: "Learn each node's community, and save a model to search",
		Long: `Learn communities from links, attributes and any known members.

Known members (seeds) come from --seeds, else a folder's train file, else its
labels. Without any, kith finds communities itself, from the links and from the
attributes that agree with them. Either way it divides them into deeper levels,
as far as those come back when the links are resampled, and names them.

By default kith tries several networks and link rules, weighs them on seeds that
it holds back, and says what accuracy to expect. --model or --preset trains one
network and nothing else. A long fit saves its state every minute: after Ctrl-C
or a crash, the same command goes on from there.`,
		Example: `  kith fit links.csv --nodes people.csv --seeds known.csv -o model.kith
  kith fit links.csv --nodes people.csv --communities 12 -o model.kith
  kith fit data/ --preset paper --layers 3 -o model.kith
  kith fit data/ --meaning -o model.kith
  kith fit big/ --memory 2GiB -o model.kith`,
	}
	a.makeFit(cmd, nil)
	return cmd
}

// makeFit gives cmd the flags and the work of fit. With a connect, the networks
// run on the cluster that it gives.
func (a *app) makeFit(cmd *cobra.Command, connect Connect) {
	f := addTrainingFlags(cmd)
	addTreeFlags(cmd, &f.options.Communities, &f.options.Resolution, &f.options.LinksOnly)
	addSettingFlags(cmd.Flags(), &f.options.Settings)
	out := addOutputFlag(cmd, "the model", modelExtension)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, started := cmd.Context(), time.Now()
		if out.path == "" && !a.json {
			return usagef("name the model to write, as in -o model.kith")
		}
		if err := cmp.Or(f.check(), a.checkTreeFlags(f.options.Communities, f.options.Resolution)); err != nil {
			return err
		}
		if err := out.check(f.data.inputs(args[0])...); err != nil {
			return err
		}
		var tempDir string
		if out.isFile() {
			tempDir = filepath.Dir(out.path)
		}
		var cluster *Cluster
		var saved bool
		if connect != nil { // before reading, so that a wrong address wastes no time
			var err error
			if cluster, err = connect(ctx, a.resources(f.memory), tempDir); err != nil {
				return err
			}
			defer func() { cluster.Close(!saved) }()
		}
		data, options, err := a.loadForTraining(ctx, args[0], f, tempDir)
		if err != nil {
			return err
		}
		defer data.Close()
		if !options.IgnoreSeeds && len(data.Train.Assigned())+len(data.Labels.Assigned()) > 0 {
			if err := a.unused(onlyWithoutSeeds, "communities", "resolution"); err != nil {
				return err
			}
		}
		if cluster != nil {
			options.Remote = cluster.Remote
		} else {
			options.Checkpoints = out.checkpoints()
		}
		model, err := kith.Fit(ctx, data, options)
		if err != nil {
			return err
		}
		defer model.Close()
		seconds := time.Since(started)
		if out.isFile() {
			a.progress().Report("saving", 0, 0)
			if err := model.Save(ctx, out.path); err != nil {
				return err
			}
			kith.RemoveCheckpoints(options.Checkpoints)
			saved = true
		}
		return model.View(func(c *kith.Contents) error { return a.reportFit(c, out.path, seconds, cluster) })
	}
}

// trainingFlags are those that fit and tune share.
type trainingFlags struct {
	options kith.FitOptions
	split   []float64
	memory  byteSize
	data    *dataFlags
}

func addTrainingFlags(cmd *cobra.Command) *trainingFlags {
	f, flags := &trainingFlags{}, cmd.Flags()
	flags.SortFlags = false
	f.data = addDataFlags(cmd).several(cmd).withSeeds(cmd)
	flags.Float64SliceVar(&f.split, "split", nil, "deal the labels at random into `TRAIN,VAL,TEST` shares, such as 0.6,0.2,0.2")
	addMeaningFlags(cmd, false)
	flags.Var(&f.memory, "memory", memoryUsage)
	addPresetFlag(cmd, &f.options.Paper, "InfACom-GCN's pipeline, a 2-layer GCN on 10 parts for 50 epochs")
	flags.Lookup("split").DefValue = ""
	return f
}

func (f *trainingFlags) check() error {
	o := &f.options
	o.IgnoreSeeds = f.data.noSeeds()
	switch {
	case f.split != nil && len(f.split) != 3:
		return usagef("--split takes three shares, such as 0.6,0.2,0.2")
	case f.split != nil && f.data.options.Seeds != "":
		return usagef("--split chooses the seeds, so it cannot go with --seeds")
	case f.split != nil && !(f.split[0] > 0 && min(f.split[1], f.split[2]) >= 0 && f.split[0]+f.split[1]+f.split[2] <= 1+1e-9):
		return usagef("--split's shares must add up to at most 1, with the first above 0")
	}
	if err := o.Validate(); err != nil {
		return usageError{err}
	}
	return nil
}

func (a *app) loadForTraining(ctx context.Context, path string, f *trainingFlags, tempDir string) (*dataset.Dataset, kith.FitOptions, error) {
	options := f.options
	options.Seed, options.Resources = a.seed, a.resources(f.memory)
	options.TempDir = tempDir
	options.Meaning, options.Encoder = a.meaning()
	data, err := a.load(ctx, path, f.data.within(options.Resources, options.EstimateMemory))
	if err != nil || f.split == nil {
		return data, options, err
	}
	split, err := data.Split(f.split[0], f.split[1], f.split[2], a.seed)
	if err != nil {
		return nil, options, errors.Join(fmt.Errorf("%s: %w", path, err), data.Close())
	}
	return split, options, nil
}

func addSettingFlags(flags *pflag.FlagSet, s *kith.Settings) {
	for _, setting := range settings {
		flags.Func(setting.name, setting.usage, func(text string) error { return setting.set(s, text) })
	}
}
