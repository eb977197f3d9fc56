package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kith/kith/generate"
)

func generateCommand(a *app) *cobra.Command {
	return withKinds(&cobra.Command{
		Use:   "generate KIND -o DIR",
		Short: "Make a benchmark graph whose communities are known",
		Long: `Write a data folder with a generated graph: edges.csv, nodes.csv and its truth,
labels.csv. With --labelled SHARE it also gets train.csv, the known members.`,
		Example: `  kith generate lfr --mixing 0.55 --labelled 0.1 -o lfr
  kith generate attributed --nodes 170000 --topics 40 --features 128 -o big`,
	}, gnCommand(a), lfrCommand(a), overlappingCommand(a), attributedCommand(a))
}

// withKinds makes a command whose first argument picks one of its own.
func withKinds(cmd *cobra.Command, kinds ...*cobra.Command) *cobra.Command {
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.Name())
	}
	cmd.AddCommand(kinds...)
	cmd.FParseErrWhitelist.UnknownFlags = true // so that a wrong kind is the error, not its flags
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usagef("name a kind: %s", strings.Join(names, ", "))
		}
		return usagef("%q is not one of the kinds: %s", args[0], strings.Join(names, ", "))
	}
	return cmd
}

func gnCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "gn -o DIR",
		Short:   "Girvan and Newman's equal communities",
		Example: "  kith generate gn --z-out 5.5 --labelled 0.1 -o gn",
	}
	var o generate.GNOptions
	flags := cmd.Flags()
	flags.IntVar(&o.Communities, "communities", 4, "number of communities")
	flags.IntVar(&o.Size, "size", 32, "nodes in each")
	flags.Float64Var(&o.Degree, "degree", 16, "mean degree")
	flags.Float64Var(&o.ZOut, "z-out", 4, "how many of a node's links leave its community, on average")
	return a.generating(cmd, func(ctx context.Context) (*generate.Planted, error) {
		o.Seed = a.seed
		return generate.GN(ctx, o)
	})
}

func lfrCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lfr -o DIR",
		Short: "LFR: power-law degrees and sizes, and with --overlap its overlapping form",
		Example: `  kith generate lfr --mixing 0.55 --labelled 0.1 -o lfr
  kith generate lfr --nodes 100000 --overlap 0.2 --memberships 3 -o lfr`,
	}
	var o generate.LFROptions
	flags := cmd.Flags()
	flags.IntVar(&o.Nodes, "nodes", 1000, "number of nodes")
	flags.Float64Var(&o.Degree, "degree", 20, "mean degree")
	flags.IntVar(&o.MaxDegree, "max-degree", 0, "largest degree (default 2.5 times the mean)")
	flags.Float64Var(&o.DegreeExponent, "degree-exponent", 2, "exponent of the degrees' power law")
	addSizeFlags(flags, &o.MinSize, &o.MaxSize)
	flags.Float64Var(&o.SizeExponent, "size-exponent", 1, "exponent of the sizes' power law")
	flags.Float64Var(&o.Mixing, "mixing", 0.3, "`SHARE` of each node's links that leave its communities (mu)")
	addOverlapFlags(flags, &o.Overlap, &o.Memberships, 0)
	return a.generating(cmd, func(ctx context.Context) (*generate.Planted, error) {
		o.Seed = a.seed
		return generate.LFR(ctx, o)
	})
}

func overlappingCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "overlapping -o DIR",
		Short:   "Overlapping LFR with degrees and mixing met on average",
		Example: "  kith generate overlapping --mixing 0.3 --overlap 0.5 --labelled 0.1 -o half",
	}
	var o generate.OverlappingOptions
	flags := cmd.Flags()
	flags.IntVar(&o.Nodes, "nodes", 1000, "number of nodes")
	flags.IntVar(&o.MinDegree, "min-degree", 10, "smallest target degree")
	flags.IntVar(&o.MaxDegree, "max-degree", 0, "largest target degree (default 50)")
	addSizeFlags(flags, &o.MinSize, &o.MaxSize)
	flags.Float64Var(&o.Mixing, "mixing", 0.3, "`SHARE` of the links drawn with no regard to communities (mu)")
	addOverlapFlags(flags, &o.Overlap, &o.Memberships, 0.1)
	return a.generating(cmd, func(ctx context.Context) (*generate.Planted, error) {
		o.Seed = a.seed
		return generate.Overlapping(ctx, o)
	})
}

func addSizeFlags(flags *pflag.FlagSet, smallest, largest *int) {
	flags.IntVar(smallest, "min-size", 20, "nodes in the smallest community")
	flags.IntVar(largest, "max-size", 0, "nodes in the largest community (default 100)")
}

func addOverlapFlags(flags *pflag.FlagSet, share *float64, memberships *int, usual float64) {
	flags.Float64Var(share, "overlap", usual, "`SHARE` of the nodes that are in several communities")
	flags.IntVar(memberships, "memberships", 2, "how many communities those are in")
}

func attributedCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "attributed -o DIR",
		Short: "Teams on topics, with feature vectors or text, at any size",
		Long: `Write a graph of equal teams, each on a topic that shows in its members' feature
vectors (features.npy) or text. labels.csv has the topics and teams.csv the teams.
A topic's name is its commonest word, so it also serves as a query.`,
		Example: `  kith generate attributed --labelled 0.05 -o planted
  kith generate attributed --words 12 --team-size 40 -o teams
  kith generate attributed --nodes 2400000 --degree 50.8 --topics 47 --features 100 -o large`,
	}
	var o generate.AttributedOptions
	flags := cmd.Flags()
	flags.IntVar(&o.Nodes, "nodes", 10_000, "number of nodes")
	flags.Float64Var(&o.Degree, "degree", 14, "mean degree")
	links := flags.Int("links", 0, "number of links, in place of --degree")
	flags.IntVar(&o.Topics, "topics", 10, "number of topics, which are the labels")
	flags.IntVar(&o.TeamSize, "team-size", 0, "nodes in a team (default 200)")
	flags.Float64Var(&o.Mixing, "mixing", 0.3, "`SHARE` of the links that leave their team")
	flags.Float64Var(&o.Affinity, "affinity", 0, "`SHARE` of those that seek another team of the same topic")
	flags.BoolVar(&o.Heterophily, "heterophily", false, "make neighbours differ: link each team to a partner on another topic")
	flags.IntVar(&o.Features, "features", 0, "width of each node's vector (default 64, or none with --words)")
	flags.IntVar(&o.Words, "words", 0, "length of each node's text")
	flags.Float64Var(&o.Signal, "signal", 0.2, "how much the attributes tell of the topic, up to 1")
	cmd.MarkFlagsMutuallyExclusive("degree", "links")
	return a.generating(cmd, func(ctx context.Context) (*generate.Planted, error) {
		o.Seed, o.Threads = a.seed, a.threads
		if flags.Changed("links") {
			o.Degree = 2 * float64(*links) / float64(o.Nodes)
		}
		if !flags.Changed("features") && o.Words == 0 {
			o.Features = 64
		}
		return generate.Attributed(ctx, o)
	})
}

// generating gives a kind of graph the flags and the work that all kinds share.
func (a *app) generating(cmd *cobra.Command, plant func(context.Context) (*generate.Planted, error)) *cobra.Command {
	flags := cmd.Flags()
	flags.SortFlags = false
	labelled := flags.Float64("labelled", 0, "write this `SHARE` of each community, and at least one member, to train.csv")
	dir := flags.StringP("output", "o", "", "write the data to the folder `DIR`")
	_ = cmd.MarkFlagRequired("output")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !(*labelled >= 0 && *labelled <= 1) {
			return usagef("--labelled must be a share from 0 to 1, not %v", *labelled)
		}
		recipe, err := describeSettings(cmd)
		if err != nil {
			return err
		}
		if err := checkGenerated(*dir); err != nil {
			return err
		}
		planted, err := plant(cmd.Context())
		if errors.As(err, new(generate.SettingsError)) {
			return usageError{err}
		} else if err != nil {
			return err
		}
		made, err := a.writeGenerated(cmd.Context(), *dir, recipe, planted, *labelled)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(made)
		}
		a.printGenerated(*dir, made)
		return nil
	}
	return cmd
}

// describeSettings spells out the command that makes the same graph. It refuses
// a 0 that the library would quietly take for its default.
func describeSettings(cmd *cobra.Command) (recipe string, err error) {
	recipe = cmd.CommandPath()
	cmd.Flags().Visit(func(f *pflag.Flag) {
		switch f.Name {
		case "output", "json", "quiet", "threads":
			return
		case "mixing", "z-out", "overlap", "affinity", "labelled", "features", "words", "seed":
		default:
			if f.Value.String() == "0" {
				err = usagef("--%s must be above 0", f.Name)
			}
		}
		recipe += " --" + f.Name + "=" + f.Value.String()
	})
	return recipe, err
}
