package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
)

func predictCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict MODEL DATA",
		Short: "Place the nodes of a grown or new graph, without training",
		Long: `Apply a model to DATA: the whole of a graph that has grown, or a new graph with
the same kinds of attributes. Communities keep their names, and seeds their labels.
New nodes are placed at every level.

The result is the table that export writes or, with -o NAME.kith, a new model in
which the new nodes and words can be searched.`,
		Example: `  kith predict model.kith grown/ -o communities.csv
  kith predict model.kith links.csv --nodes people.csv -o grown.kith`,
		Args: cobra.ExactArgs(2),
	}
	level := addLevelFlag(cmd)
	var memory byteSize
	cmd.Flags().Var(&memory, "memory", memoryUsage)
	addMeaningFlags(cmd, true)
	out := addOutputFlag(cmd, "the result", append(reading.GraphExtensions(), modelExtension)...)
	flags := addDataFlags(cmd).withSeeds(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if err := out.check(append(flags.inputs(args[1]), args[0])...); err != nil {
			return err
		}
		resources := a.resources(memory)
		if out.isFile() {
			resources.TempDir = filepath.Dir(out.path)
		}
		model, err := a.openModelAsSaved(args[0])
		if err != nil {
			return err
		}
		defer model.Close()
		if err := a.fetchEncoder(ctx, model.Model); err != nil {
			return err
		}
		var data *dataset.Dataset
		err = model.View(func(c *kith.Contents) error {
			if err := checkLevel(*level, c.Tree); err != nil {
				return err
			}
			flags.options.Like = c.Data
			if data, err = a.load(ctx, args[1], flags.within(resources, model.EstimateMemory)); err == nil {
				a.noteUnusedSeeds(data.Train, c.Seeds)
			}
			return err
		})
		if err != nil {
			return err
		}
		defer data.Close()
		options := kith.PredictOptions{Checkpoints: out.checkpoints(), Resources: resources}
		grown, err := model.PredictWith(ctx, data, options)
		if err != nil {
			return fmt.Errorf("%s: %w", args[1], err)
		}
		defer grown.Close()
		a.noteEncoding(grown.Summary())
		return grown.View(func(c *kith.Contents) error {
			set := c.Tree.Level(*level)
			if a.noteUnseeded(c.Summary.Unseeded); isModel(out.path) {
				err = grown.Save(ctx, out.path)
			} else {
				err = a.writeCommunities(ctx, out, c, set)
			}
			if err != nil {
				return err
			}
			kith.RemoveCheckpoints(options.Checkpoints)
			switch {
			case a.json:
				return a.printCounts(c, set)
			case out.isFile():
				a.printf("Placed %s in %s.", english.Count(len(c.Communities.Communities), "node"), english.Count(len(set.Communities), "community"))
				a.printOutcome(c.Summary)
			}
			return nil
		})
	}
	return cmd
}

// noteUnusedSeeds counts the given seeds that the model, which learned from its own, has no place for.
func (a *app) noteUnusedSeeds(given, own *cover.Cover) {
	if len(given.Assigned()) == 0 {
		return
	}
	if own == nil {
		a.notef("The model was fitted without seeds, so the %s here went unused; kith fit learns from them.", english.Count(len(given.Assigned()), "seed"))
		return
	}
	known := given.Rename(own.Names)
	var unknown english.Tally
	for _, v := range given.Assigned() {
		for _, label := range given.Of(v) {
			if name := given.Names[label]; !slices.ContainsFunc(known.Of(v), func(c int32) bool { return strings.EqualFold(own.Names[c], name) }) {
				unknown.Add(name)
			}
		}
	}
	if unknown.Count > 0 {
		a.notef("Seeds whose label is none of the model's communities, left out: %v. kith fit learns new ones.", unknown)
	}
}
