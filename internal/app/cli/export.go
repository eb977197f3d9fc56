package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/matrix"
)

func exportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export MODEL",
		Short: "Write each node's community, or its embedding",
		Long: `Write a row for each node: node, community, confidence and seed. A node that
nothing is known about has an empty community. GraphML and GEXF also carry the
links, the attributes, each node's influence and a colour for each community.`,
		Example: `  kith export model.kith -o communities.csv
  kith export model.kith --probabilities -o chances.csv
  kith export model.kith -o graph.gexf
  kith export model.kith --vosviewer -o map.json
  kith export model.kith --embeddings -o vectors.npy`,
		Args: cobra.ExactArgs(1),
	}
	embeddings := cmd.Flags().Bool("embeddings", false, "write the nodes' vectors instead; .npy has them in the order of the nodes")
	probabilities := cmd.Flags().Bool("probabilities", false, "add a column for each of the seeds' communities: the chance that the node is in it")
	vosviewer := cmd.Flags().Bool("vosviewer", false, "write the network, its communities and a layout as VOSviewer's JSON")
	cmd.MarkFlagsMutuallyExclusive("embeddings", "probabilities", "vosviewer")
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
			if chances, err = a.probabilities(cmd.Context(), args[0]); err != nil {
				return err
			}
		}
		return model.View(func(c *kith.Contents) error {
			switch {
			case *embeddings:
				err = a.writeMatrix(cmd.Context(), out, c.Embeddings, &c.Data.IDs)
			case *vosviewer:
				err = a.writeVOSviewer(cmd.Context(), out, c.Data, c.Tree.Level(1))
			case *probabilities:
				err = a.writeCommunities(cmd.Context(), out, c, probabilityFields(c, chances)...)
			default:
				err = a.writeCommunities(cmd.Context(), out, c)
			}
			if err != nil || !a.json {
				return err
			}
			return a.printCounts(c)
		})
	}
	return cmd
}

func (a *app) writeCommunities(ctx context.Context, out *outputFlag, c *kith.Contents, last ...formats.NodeField) error {
	fields := []formats.NodeField{
		{Field: formats.FloatField("confidence"), Of: func(v int32) formats.Value {
			if !c.Communities.Has(v) {
				return formats.Value{}
			}
			return formats.Float(c.Confidence[v])
		}},
		{Field: formats.BoolField("seed"), Of: func(v int32) formats.Value { return formats.Bool(c.Seeds.Has(v)) }},
	}
	if out.isGraphFile() {
		fields = append(fields, formats.NodeField{Field: formats.FloatField("influence"), Of: func(v int32) formats.Value {
			return formats.Float(c.Index.PageRank[v])
		}})
	}
	t := formats.CoverTable(&c.Data.IDs, c.Communities, "", slices.Concat(fields, membershipFields(c), last)...)
	t.Data = c.Data
	return a.writeTable(ctx, out, t)
}

func (a *app) printCounts(c *kith.Contents) error {
	return a.printJSON(struct {
		Nodes       int `json:"nodes"`
		Communities int `json:"communities"`
		Unassigned  int `json:"unassigned"`
		*kith.Score
		encodingReport
	}{c.Data.Nodes(), c.Summary.Communities, c.Summary.Unassigned, c.Summary.Score, reportEncoding(c.Summary)})
}
