package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/atomicfile"
	"github.com/kith/kith/internal/plot"
	"github.com/kith/kith/leiden"
)

func plotCommand(a *app) *cobra.Command {
	return withKinds(&cobra.Command{
		Use:   "plot KIND ... -o FILE",
		Short: "Draw a figure as SVG, PNG or PDF",
		Long: `Draw a figure that is fit for a paper, as SVG, PNG or PDF.

Communities come from a model, or from DATA and a node,community file such as
'kith overlap' and 'kith export' write. With DATA alone they are its labels, or
else those that 'kith overlap' would find.`,
		Example: `  kith plot network links.csv found.csv -o network.svg
  kith plot matrix links.csv found.csv --nested -o matrix.png
  kith plot embedding model.kith --width 85mm --grey -o embedding.pdf`,
	},
		networkPlotCommand(a),
		matrixPlotCommand(a),
		a.distributionPlot("sizes", "How large the communities are", plot.Sizes),
		a.distributionPlot("memberships", "How many communities each node is in", plot.Memberships),
		embeddingPlotCommand(a),
		trainingPlotCommand(a),
		sweepPlotCommand(a),
	)
}

// figureExtensions are those that writeFigure takes.
var figureExtensions = []string{".svg", ".png", ".pdf"}

// writeFigure replaces path with a figure in the format that its extension names.
func writeFigure(ctx context.Context, path string, figure *plot.Figure, style plot.Style) error {
	format := strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), ".")
	return atomicfile.Write(ctx, path, func(w io.Writer) error { return figure.Write(w, format, style) })
}

// figureWriter takes what a function of package plot returns. It is called
// while the figure's data is still open.
type figureWriter func(*plot.Figure, error) error

// plotting gives a kind of figure the flags and the work that all kinds share.
func (a *app) plotting(cmd *cobra.Command, draw func(ctx context.Context, args []string, write figureWriter) error) *cobra.Command {
	var style plot.Style
	out, flags := addOutputFlag(cmd, "the figure", figureExtensions...), cmd.Flags()
	_ = cmd.MarkFlagRequired("output")
	width := flags.String("width", "160mm", "`LENGTH` across, in mm, cm, in or pt")
	flags.IntVar(&style.DPI, "dpi", 300, "pixels to the inch of a PNG")
	flags.BoolVar(&style.Grey, "grey", false, "use tones, shapes and dashes in place of colours")
	flags.StringVar(&style.Title, "title", "", "`TEXT` above the figure")
	noNote := flags.Bool("no-note", false, "leave out the note under the figure, to put it in your caption")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if style.Width, err = vg.ParseLength(strings.ToLower(strings.ReplaceAll(*width, " ", ""))); err != nil || !(style.Width >= 50*vg.Millimeter && style.Width <= 2000*vg.Millimeter) {
			return usagef("--width must be from 50mm to 2000mm, such as 85mm or 3.5in, not %q", *width)
		}
		if style.DPI < 30 || style.DPI > 2400 {
			return usagef("--dpi must be from 30 to 2400, not %d", style.DPI)
		}
		if err := out.check(args...); err != nil {
			return err
		}
		return draw(cmd.Context(), args, func(figure *plot.Figure, err error) error {
			if err != nil {
				return err
			}
			note := strings.TrimSpace(figure.Note)
			if *noNote {
				figure.Note = ""
			}
			if err := writeFigure(cmd.Context(), out.path, figure, style); err != nil {
				return err
			}
			if a.json {
				return a.printJSON(map[string]string{"file": out.path, "kind": cmd.Name(), "note": note})
			}
			a.notef("%s", strings.TrimSpace("Wrote "+out.path+". "+note))
			return nil
		})
	}
	return cmd
}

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
