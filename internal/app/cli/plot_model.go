package cli

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/dbscan"
	"github.com/kith/kith/internal/app/plot"
	"github.com/kith/kith/matrix"
)

func embeddingPlotCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "embedding MODEL [FOUND] -o FILE",
		Short: "A model's embeddings in two dimensions, with outliers",
		Long: `Draw each node's embedding as a point in its community's colour, and cross out
the points that DBSCAN leaves in no cluster.`,
		Example: `  kith plot embedding model.kith -o embedding.png
  kith plot embedding model.kith labels.csv --linear -o embedding.svg`,
		Args: cobra.RangeArgs(1, 2),
	}
	a.addColumnFlags(cmd)
	var o plot.EmbeddingOptions
	var density dbscan.Options
	flags, f := cmd.Flags(), addDrawnFlags(cmd, nil)
	flags.BoolVar(&o.Linear, "linear", false, "use principal components, not nearest neighbours")
	flags.IntVar(&o.MaxNodes, "max-nodes", 3000, "how many nodes to draw at most")
	flags.Float64Var(&density.Radius, "radius", 0, "DBSCAN's `DISTANCE` (default: the least that makes 90% of the points core)")
	flags.IntVarP(&density.K, "min-points", "k", dbscan.DefaultK, "DBSCAN's points within the radius of a core point; 1 marks no outliers")
	return a.plotting(cmd, func(ctx context.Context, args []string, write figureWriter) error {
		if density.K < 1 || !(density.Radius >= 0) || math.IsInf(density.Radius, 0) {
			return usagef("-k and --radius must be numbers above 0")
		}
		if err := checkDrawnNodes(o.MaxNodes); err != nil {
			return err
		}
		o.Seed, o.Threads, density.Threads = a.seed, a.threads, a.threads
		o.Outliers = func(sample *matrix.Dense) ([]bool, error) {
			outliers := make([]bool, sample.Rows)
			if density.K == 1 || density.K > sample.Rows {
				return outliers, nil
			}
			clusters, err := dbscan.Cluster(ctx, sample, density)
			for i := 0; err == nil && i < len(outliers); i++ {
				outliers[i] = clusters.Labels[i] == dbscan.Outlier
			}
			return outliers, err
		}
		return a.viewModel(ctx, args[0], func(c *kith.Contents) error {
			d := &drawn{data: c.Data, tree: c.Tree}
			if err := a.chooseCommunities(ctx, d, args, f); err != nil {
				return err
			}
			return write(d.noted(plot.Embedding(ctx, c.Embeddings, d.cover, o)))
		})
	})
}

func trainingPlotCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "training MODEL... -o FILE",
		Short:   "Loss and accuracy by epoch, a curve for each model",
		Example: "  kith plot training two-layers.kith four-layers.kith -o training.pdf",
		Args:    cobra.RangeArgs(1, 15),
	}
	return a.plotting(cmd, func(ctx context.Context, args []string, write figureWriter) error {
		runs := make([]plot.Run, len(args))
		for i, path := range args {
			run := &runs[i]
			run.Name = strings.TrimSuffix(path, filepath.Ext(path))
			if filepath.Dir(path) == filepath.Dir(args[0]) {
				run.Name = filepath.Base(run.Name)
			}
			err := a.viewModel(ctx, path, func(c *kith.Contents) error {
				if len(c.Summary.History) == 0 {
					return fmt.Errorf("%s has no training history", path)
				}
				for _, epoch := range c.Summary.History {
					accuracy := math.NaN()
					if epoch.Accuracy != nil {
						accuracy = *epoch.Accuracy
					}
					run.Loss, run.Accuracy = append(run.Loss, epoch.Loss), append(run.Accuracy, accuracy)
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
		return write(plot.Training(runs), nil)
	})
}
