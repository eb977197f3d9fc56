package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/app/plot"
	"github.com/kith/kith/internal/reading"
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
	nested := cmd.Flags().Bool("nested", false, "add the tree's next level; for a file, split large communities or group small ones")
	f := addDrawnFlags(cmd, addDataFlags(cmd))
	return a.plotting(cmd, func(ctx context.Context, args []string, write figureWriter) error {
		return a.withCommunities(ctx, args[:min(len(args), 2)], f, func(d *drawn) (err error) {
			outer, inner := d.cover, (*cover.Cover)(nil)
			switch {
			case len(args) == 3:
				finer, err := a.readCommunitiesOf(ctx, args[2], d.data, args[0])
				if err != nil {
					return err
				}
				if inner = finer.Labels; len(inner.Names) < len(outer.Names) {
					outer, inner = inner, outer
				}
			case *nested && d.tree != nil && d.tree.Levels() > 1:
				d.setLevel(min(d.level, d.tree.Levels()-1))
				outer, inner = d.cover, d.tree.Level(d.level+1).Cover
			case *nested:
				if outer, inner, err = plot.Nest(ctx, d.data.Graph, outer, community.DivideOptions{Seed: a.seed, Threads: a.threads}); err != nil {
					return err
				}
			}
			return write(d.noted(plot.Matrix(d.data.Graph, outer, inner)))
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
	f := addDrawnFlags(cmd, addDataFlags(cmd))
	return a.plotting(cmd, func(ctx context.Context, args []string, write figureWriter) error {
		if len(args) == 1 && reading.ListsCommunities(ctx, args[0]) {
			if err := a.refuseWithoutData("says how to read DATA, and " + args[0] + " lists communities"); err != nil {
				return err
			}
			found, err := a.readCommunities(ctx, args[0])
			if err != nil {
				return err
			}
			d := &drawn{}
			if d.names, err = a.readNames(ctx, f.names); err != nil {
				return err
			}
			if err := a.drawFile(ctx, d, args[0], found); err != nil {
				return err
			}
			return write(draw(d.cover))
		}
		return a.withCommunities(ctx, args, f, func(d *drawn) error { return write(d.noted(draw(d.cover))) })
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
		err := reading.EachRow(ctx, args[0], func(names, row []string) error {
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
