package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/community"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/matrix"
)

func exportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export MODEL",
		Short: "Write each node's community, or its embedding",
		Long: `Write a row for each node: node, community, confidence, seed, community_id and
how central it is. A branch that ends above --level keeps its deepest community,
and a node that nothing is known about has an empty one. GraphML and GEXF also
carry the links, the attributes and a colour for each community.`,
		Example: `  kith export model.kith -o communities.csv
  kith export model.kith --level 2 -o teams.csv
  kith export model.kith --probabilities -o chances.csv
  kith export model.kith -o graph.gexf
  kith export model.kith --vosviewer -o map.json
  kith export model.kith --embeddings -o vectors.npy`,
		Args: cobra.ExactArgs(1),
	}
	level := addLevelFlag(cmd)
	embeddings := cmd.Flags().Bool("embeddings", false, "write the nodes' vectors instead; .npy has them in the order of the nodes")
	probabilities := cmd.Flags().Bool("probabilities", false, "add a column for each of the seeds' communities: the chance that the node is in it")
	vosviewer := cmd.Flags().Bool("vosviewer", false, "write the network, its communities and a layout as VOSviewer's JSON")
	cmd.MarkFlagsMutuallyExclusive("embeddings", "probabilities", "vosviewer")
	cmd.MarkFlagsMutuallyExclusive("embeddings", "level")
	out := addOutputFlag(cmd, "the result", append(reading.GraphExtensions(), ".npy")...)
	a.addColumnFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if out.extensions = reading.GraphExtensions(); *embeddings {
			out.extensions = reading.MatrixExtensions()
		} else if *vosviewer {
			out.extensions = []string{".json"}
		}
		if err := out.check(args[0]); err != nil {
			return err
		}
		model, err := a.openModel(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		defer model.Close()
		var chances matrix.Rows
		if *probabilities {
			if err := a.unused("cannot go with --probabilities, which are those of level 1", "level"); err != nil {
				return err
			}
			if chances, err = a.probabilities(cmd.Context(), args[0]); err != nil {
				return err
			}
		}
		return model.View(func(c *kith.Contents) error {
			if err := checkLevel(*level, c.Tree); err != nil {
				return err
			}
			set := c.Tree.Level(*level)
			switch {
			case *embeddings:
				err = a.writeMatrix(cmd.Context(), out, c.Embeddings, &c.Data.IDs)
			case *vosviewer:
				err = a.writeVOSviewer(cmd.Context(), out, c.Data, set)
			case *probabilities:
				err = a.writeCommunities(cmd.Context(), out, c, set, probabilityFields(c, chances)...)
			default:
				err = a.writeCommunities(cmd.Context(), out, c, set)
			}
			if err != nil || !a.json {
				return err
			}
			return a.printCounts(c, set)
		})
	}
	return cmd
}

func (a *app) writeCommunities(ctx context.Context, out *outputFlag, c *kith.Contents, set *community.Set, last ...formats.NodeField) error {
	fields := []formats.NodeField{
		{Field: formats.FloatField("confidence"), Of: func(v int32) formats.Value {
			if !set.Has(v) {
				return formats.Value{}
			}
			return formats.Float(set.Confidence[v])
		}},
		{Field: formats.BoolField("seed"), Of: func(v int32) formats.Value { return formats.Bool(c.Seeds.Has(v)) }},
		{Field: formats.TextField("community_id"), Of: func(v int32) formats.Value {
			if !set.Has(v) {
				return formats.Value{}
			}
			return formats.Text(set.Communities[set.Of(v)[0]].ID)
		}},
	}
	fields = append(fields, centralityFields(c)...)
	if out.isGraphFile() {
		fields = append(fields, formats.NodeField{Field: formats.FloatField("influence"), Of: func(v int32) formats.Value {
			return formats.Float(c.Index.PageRank[v])
		}})
	} else if slices.ContainsFunc(c.Data.Columns, func(c dataset.Column) bool { return c.Role == dataset.Name || c.Shown }) {
		fields = append(fields, formats.NodeField{Field: formats.TextField("name"), Of: func(v int32) formats.Value { return formats.Text(c.Data.Name(v)) }})
	}
	t := formats.CoverTable(&c.Data.IDs, set.Cover, "", slices.Concat(fields, membershipFields(c), last)...)
	t.Data = c.Data
	return a.writeTable(ctx, out, t)
}

func (a *app) printCounts(c *kith.Contents, set *community.Set) error {
	return a.printJSON(struct {
		Nodes       int  `json:"nodes"`
		Communities int  `json:"communities"`
		Level       int  `json:"level"`
		Levels      int  `json:"levels"`
		Unassigned  int  `json:"unassigned"`
		TextIDs     bool `json:"text_ids,omitempty"`
		*kith.Score
		encodingReport
	}{c.Data.Nodes(), len(set.Communities), set.Level, c.Tree.Levels(), c.Summary.Unassigned, c.Data.TextIDs, c.Summary.Score, reportEncoding(c.Summary)})
}

func addLevelFlag(cmd *cobra.Command) *int {
	return cmd.Flags().Int("level", 1, "give each node's community at level `N` of the tree")
}
