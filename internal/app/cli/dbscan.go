package cli

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/dbscan"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/matrix"
)

func dbscanCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dbscan POINTS.npy|MODEL",
		Short: "Cluster points, or a model's embeddings, by density",
		Long: `Cluster the rows of a NumPy array, or a model's embeddings, with exact DBSCAN, and
write a node,community,core row for each. A point's id is its row, from 0.

A core point has at least k points, itself included, within the radius. Core
points within the radius of each other form a community. Any other point joins
its nearest core point within the radius, or is an outlier with an empty community.`,
		Example: `  kith dbscan points.npy --radius 0.5 -k 10 -o clusters.csv
  kith dbscan model.kith -o clusters.csv`,
		Args: cobra.ExactArgs(1),
	}
	var opts dbscan.Options
	cmd.Flags().Float64Var(&opts.Radius, "radius", 0, "Euclidean `DISTANCE` (default: the least that makes 90% of the points core)")
	cmd.Flags().IntVarP(&opts.K, "min-points", "k", dbscan.DefaultK, "points within the radius of a core point, itself included")
	out := addOutputFlag(cmd, "the communities", reading.TableExtensions()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, path := cmd.Context(), args[0]
		switch {
		case opts.K < 1:
			return usagef("-k must be 1 or more, not %d", opts.K)
		case cmd.Flags().Changed("radius") && (!(opts.Radius > 0) || math.IsInf(opts.Radius, 0)):
			return usagef("--radius must be a number above 0, not %v", opts.Radius)
		}
		if err := out.check(path); err != nil {
			return err
		}
		opts.Threads, opts.Progress = a.threads, a.progress()
		return a.withPoints(ctx, path, func(points *matrix.Dense, ids *dataset.Strings) error {
			start := time.Now()
			result, err := dbscan.Cluster(ctx, points, opts)
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			return a.writeClusters(ctx, out, result, ids, time.Since(start).Seconds())
		})
	}
	return cmd
}

// withPoints hands use a model's embeddings and ids, or an array's rows and nil.
func (a *app) withPoints(ctx context.Context, path string, use func(*matrix.Dense, *dataset.Strings) error) error {
	if !isModel(path) {
		points, err := reading.ReadPoints(ctx, path)
		if err != nil {
			return err
		}
		return use(points, nil)
	}
	return a.viewModel(ctx, path, func(c *kith.Contents) error { return use(c.Embeddings, &c.Data.IDs) })
}

func (a *app) writeClusters(ctx context.Context, out *outputFlag, r *dbscan.Result, ids *dataset.Strings, seconds float64) error {
	core := formats.NodeField{Field: formats.BoolField("core"), Of: func(v int32) formats.Value { return formats.Bool(r.Core[v]) }}
	if err := a.writeTable(ctx, out, formats.CoverTable(ids, cover.FromLabels(r.Labels, nil), "", core)); err != nil {
		return err
	}
	if a.json {
		return a.printJSON(map[string]any{
			"points": len(r.Labels), "communities": r.Clusters, "outliers": r.Outliers, "radius": r.Radius, "seconds": seconds,
		})
	}
	a.notef("Found %s and %s among %s at radius %.6g, in %.2f s.",
		english.Count(r.Clusters, "cluster"), english.Count(r.Outliers, "outlier"), english.Count(len(r.Labels), "point"), r.Radius, seconds)
	if r.Clusters == 0 && len(r.Labels) > 0 {
		a.notef("No point is a core point. Try a larger --radius or a smaller -k.")
	}
	return nil
}
