package cli

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/internal/app/plot"
	"github.com/kith/kith/internal/base/atomicfile"
)

func plotCommand(a *app) *cobra.Command {
	return withKinds(&cobra.Command{
		Use:   "plot KIND ... -o FILE",
		Short: "Draw a figure as SVG, PNG or PDF",
		Long: `Draw a figure that is fit for a paper, as SVG, PNG or PDF.

Communities come from a model, or from DATA and a node,community file such as
'kith overlap' and 'kith export' write. With DATA alone they are its labels, or
else those that 'kith fit' would find.`,
		Example: `  kith plot network links.csv found.csv -o network.svg
  kith plot matrix links.csv found.csv --nested -o matrix.png
  kith plot embedding model.kith --width 85mm --grey -o embedding.pdf`,
	},
		networkPlotCommand(a),
		matrixPlotCommand(a),
		a.distributionPlot("sizes", "How large the communities are", plot.Sizes),
		a.distributionPlot("memberships", "How many communities each node is in", plot.Memberships),
		trendsPlotCommand(a),
		embeddingPlotCommand(a),
		trainingPlotCommand(a),
		sweepPlotCommand(a),
	)
}

// writeFigure replaces path with a figure in the format that its extension names.
func writeFigure(ctx context.Context, path string, figure *plot.Figure, style plot.Style) error {
	extension := strings.ToLower(filepath.Ext(path))
	return atomicfile.Write(ctx, path, func(w io.Writer) error { return figure.Write(w, extension, style) })
}

// figureWriter takes what a function of package plot returns. It is called
// while the figure's data is still open.
type figureWriter func(*plot.Figure, error) error

// plotting gives a kind of figure the flags and the work that all kinds share.
func (a *app) plotting(cmd *cobra.Command, draw func(ctx context.Context, args []string, write figureWriter) error) *cobra.Command {
	var style plot.Style
	out, flags := addOutputFlag(cmd, "the figure", plot.Extensions...), cmd.Flags()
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
			a.statusf("%s", strings.TrimSpace("Wrote "+out.path+". "+note))
			return nil
		})
	}
	return cmd
}
