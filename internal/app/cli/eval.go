package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/score"
)

type evalFlags struct {
	graph, seeds, match string
	keepSeeds, complete bool
	data                *dataFlags
}

func evalCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval FOUND [TRUTH]",
		Short: "Score communities against the truth, the links, or both",
		Long: `Score the communities in FOUND against those in TRUTH, and with --graph against
the links. FOUND and TRUTH are node,community files with a row for each
membership; either may also be a model, or a data folder with labels.

Only nodes that have a true community are compared, and rows marked as seeds are
left out. A node with no found community is wrong; one with several true
communities is right if it gets any.`,
		Example: `  kith eval found.csv labels.csv
  kith eval found.csv labels.csv --graph links.csv --json
  kith eval found.csv --graph links.csv`,
		Args: cobra.RangeArgs(1, 2),
	}
	var f evalFlags
	flags := cmd.Flags()
	flags.StringVar(&f.graph, "graph", "", "`DATA` whose links to score the communities on")
	flags.StringVar(&f.match, "match", "auto", "`HOW` accuracy pairs found and true communities: name, best or auto")
	flags.StringVar(&f.seeds, "seeds", "", "`FILE` of more known members to leave out")
	flags.BoolVar(&f.keepSeeds, "keep-seeds", false, "score the seeds too")
	flags.BoolVar(&f.complete, "complete", false, "take nodes that TRUTH lacks to be in no community, not unknown")
	cmd.MarkFlagsMutuallyExclusive("seeds", "keep-seeds")
	f.data = addDataFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !slices.Contains([]string{"auto", "name", "best"}, f.match) {
			return usagef("--match must be name, best or auto, not %q", f.match)
		}
		if len(args) == 1 && f.graph == "" {
			return usagef("give TRUTH, --graph DATA or both to score %s against", args[0])
		}
		if err := a.checkEvalFlags(len(args) == 2, f.graph != ""); err != nil {
			return err
		}
		report, err := a.evaluate(cmd.Context(), args, &f)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(report)
		}
		a.printEvaluation(report)
		return nil
	}
	return cmd
}

func (a *app) checkEvalFlags(hasTruth, hasGraph bool) error {
	switch {
	case !hasTruth:
		return a.unused("is for scores against TRUTH, and there is none", "match", "seeds", "keep-seeds", "complete")
	case !hasGraph:
		return a.refuseWithoutData("says how to read the DATA of --graph, and there is none")
	}
	return nil
}

func (a *app) evaluate(ctx context.Context, args []string, f *evalFlags) (*evaluation, error) {
	found, err := a.readCommunities(ctx, args[0])
	if err != nil {
		return nil, err
	}
	report := describeFound(found.Labels)
	if len(args) == 2 {
		if report.truthScores, err = a.scoreOnTruth(ctx, found, args, f); err != nil {
			return nil, err
		}
	}
	if f.graph != "" {
		d, err := a.read(ctx, f.graph, f.data.linksOnly())
		if err != nil {
			return nil, err
		}
		defer d.Close()
		if found, err = a.alignCommunities(found, args[0], d, f.graph); err != nil {
			return nil, err
		}
		q := score.Assess(d.Graph, found.Labels)
		report.linkScores = &linkScores{q.Modularity, q.OverlappingModularity, q.Conductance, q.Coverage,
			d.Nodes(), d.Nodes() - len(found.Labels.Assigned())}
	}
	return report, nil
}

func (a *app) scoreOnTruth(ctx context.Context, found *dataset.Dataset, args []string, f *evalFlags) (*truthScores, error) {
	truth, err := a.readCommunities(ctx, args[1])
	if err != nil {
		return nil, err
	}
	everyone := dataset.NewIndex(found.IDs)
	for v := range truth.IDs.Len() {
		everyone.Add(truth.IDs.View(v))
	}
	if everyone.Len() == found.IDs.Len()+truth.IDs.Len() {
		return nil, noNodeInCommon(args[0], &found.IDs, args[1], &truth.IDs)
	}
	listed := found.Nodes()
	found, _ = renumber(found, everyone.Strings())
	truth, _ = renumber(truth, found.IDs)
	var more *cover.Cover
	taught := func(v int32) bool { return found.Train.Has(v) || more.Has(v) }
	if f.seeds != "" {
		seeds, err := a.readCommunities(ctx, f.seeds)
		if err != nil {
			return nil, err
		}
		seeds, _ = renumber(seeds, found.IDs)
		more = seeds.Labels
	}

	s := &truthScores{}
	var nodes []int32
	for v := range int32(everyone.Len()) {
		switch {
		case (taught(v) || truth.Train.Has(v)) && !f.keepSeeds:
			s.Seeds++
		case !truth.Labels.Has(v) && !f.complete:
			s.Unknown++
		default:
			if nodes = append(nodes, v); int(v) >= listed {
				s.Missing++
			}
		}
	}
	if !slices.ContainsFunc(nodes, truth.Labels.Has) {
		return nil, fmt.Errorf("nothing to score: %s gives a community to no node but seeds, which --keep-seeds would score", args[1])
	}
	c := score.CompareOn(found.Labels, truth.Labels, nodes)
	var labelling score.Classification
	if f.match == "name" || f.match == "auto" && (c.SameNames() || seededAlike(found.Labels, truth.Labels, taught, c)) {
		s.Match, labelling = "name", c.ByName()
	} else {
		s.Match, labelling = "best", c.ByPairing()
	}
	s.Scored, s.ScoredUnassigned, s.TruthCoverage = c.Nodes, c.Unassigned, float64(c.Nodes)/float64(c.Nodes+s.Unknown)
	s.Accuracy, s.MacroF1, s.MicroF1 = labelling.Accuracy, labelling.MacroF1, labelling.MicroF1
	s.NMI, s.ARI, s.ONMI, s.BestMatchF1 = c.NMI(), c.ARI(), c.ONMI(), c.BestMatchF1()
	s.Omega, err = c.Omega(ctx, a.threads)
	return s, err
}

// seededAlike reports whether found took the truth's names from seeds, in which
// case even numbers are names.
func seededAlike(found, truth *cover.Cover, taught func(int32) bool, c *score.Comparison) bool {
	seeds := score.Compare(found, truth.Filter(taught)).ByName()
	if seeds.Nodes == 0 { // a test set has none of them
		return slices.ContainsFunc(found.Assigned(), taught) && c.ByName().Accuracy > 0
	}
	return seeds.Accuracy > 0.5
}
