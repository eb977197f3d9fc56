package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/app/plot"
	"github.com/kith/kith/leiden"
)

func matrixPlotCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix DATA|MODEL [FOUND [FINER]] -o FILE",
		Short: "The adjacency matrix, ordered by community",
		Long: `Draw the adjacency matrix with each community's nodes together. A second file of
communities, or --nested, outlines finer communities within the coarser.`,
		Example: `  kith plot matrix links.csv found.csv -o matrix.png
  kith plot matrix links.csv coarse.csv fine.csv -o nested.pdf`,
		Args: cobra.RangeArgs(1, 3),
	}
	nested := cmd.Flags().Bool("nested", false, "add a second resolution: split large communities, or group small ones")
	data := addDataFlags(cmd)
	return a.plotting(cmd, func(ctx context.Context, args []string, write figureWriter) error {
		return a.withCommunities(ctx, args[:min(len(args), 2)], data, func(d *dataset.Dataset, found *formats.Assignment) error {
			switch {
			case len(args) == 3:
				finer, err := a.readCommunitiesOf(ctx, args[2], d, args[0])
				if err != nil {
					return err
				}
				if len(finer.Cover.Names) < len(found.Cover.Names) {
					found, finer = finer, found
				}
				return write(plot.Matrix(d.Graph, found.Cover, finer.Cover))
			case *nested:
				outer, inner, err := plot.Nest(ctx, d.Graph, found.Cover, leiden.Options{Seed: a.seed, Threads: a.threads})
				if err != nil {
					return err
				}
				return write(plot.Matrix(d.Graph, outer, inner))
			}
			return write(plot.Matrix(d.Graph, found.Cover, nil))
		})
	})
}

func (a *app) distributionPlot(kind, short string, draw func(*cover.Cover) (*plot.Figure, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use:     kind + " FOUND|MODEL|DATA -o FILE",
		Short:   short,
		Example: "  kith plot " + kind + " found.csv --width 85mm -o " + kind + ".pdf",
		Args:    cobra.RangeArgs(1, 2),
	}
	data := addDataFlags(cmd)
	return a.plotting(cmd, func(ctx context.Context, args []string, write figureWriter) error {
		if len(args) == 1 && formats.IsAssignment(ctx, args[0]) {
			found, err := a.readCommunities(ctx, args[0])
			if err != nil {
				return err
			}
			return write(draw(found.Cover))
		}
		return a.withCommunities(ctx, args, data, func(_ *dataset.Dataset, found *formats.Assignment) error {
			return write(draw(found.Cover))
		})
	})
}

func sweepPlotCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep TABLE -o FILE",
		Short: "Accuracy over settings, from the table that tune writes",
		Long: `Draw a table with a row for each run. The result is the column named accuracy,
or else the last, and the columns before it are the settings.`,
		Example: "  kith plot sweep runs.csv -o sweep.svg",
		Args:    cobra.ExactArgs(1),
	}
	return a.plotting(cmd, func(ctx context.Context, args []string, write figureWriter) error {
		var header []string
		var rows [][]string
		err := formats.EachRow(ctx, args[0], func(names, row []string) error {
			header, rows = names, append(rows, slices.Clone(row))
			for i, cell := range row {
				rows[len(rows)-1][i] = strings.Clone(cell)
			}
			if len(rows) > 100_000 {
				return errors.New(args[0] + " has over 100,000 rows, too many for a table of runs")
			}
			return nil
		})
		if err != nil {
			return err
		}
		figure, err := plot.Sweep(header, rows)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		return write(figure, nil)
	})
}
