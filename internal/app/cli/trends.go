package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/app/plot"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/trends"
)

// trendFlags are those that the table and the figure share.
type trendFlags struct {
	kith.TrendOptions
	show  int
	names string
}

func (a *app) addTrendFlags(cmd *cobra.Command, show int) *trendFlags {
	f := &trendFlags{}
	cmd.Flags().IntVar(&f.Level, "level", 1, "take the communities of level `N` of the tree")
	cmd.Flags().IntVar(&f.Period, "period", 0, "`YEARS` in a period (default: a round number that gives at most 15)")
	cmd.Flags().IntVar(&f.show, "show", show, "show the `N` most active communities")
	cmd.Flags().StringVar(&f.names, "names", "", "`FILE` of id,name rows that renames communities")
	a.addColumnFlags(cmd)
	return f
}

// countTrends serves the arguments MODEL [QUERY].
func (a *app) countTrends(ctx context.Context, args []string, f *trendFlags) (*trends.Trends, error) {
	if f.Period < 0 || f.Period == 0 && a.cmd.Flags().Changed("period") || f.show < 1 {
		return nil, usagef("--period and --show must be at least 1")
	}
	names, err := a.readNames(ctx, f.names)
	if err != nil {
		return nil, err
	}
	model, err := a.openModel(ctx, args[0])
	if err != nil {
		return nil, err
	}
	defer model.Close()
	err = model.View(func(c *kith.Contents) error {
		if f.Level < 1 || f.Level > c.Tree.Levels() {
			return usagef("--level must be from 1 to %d, not %d", c.Tree.Levels(), f.Level)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	result, err := model.Trends(ctx, strings.Join(args[1:], " "), f.TrendOptions)
	if err != nil {
		return nil, err
	}
	for i, c := range result.Communities {
		result.Communities[i].Name = cmp.Or(names[c.ID], c.Name)
	}
	return result, nil
}

func trendsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trends MODEL [QUERY]",
		Short: "Count each community's activity by period, and name what is rising and falling",
		Long: `Count each community's papers, or else its dated nodes or links, by period. With
a query, count only those that match it.

A community is rising or falling if its share of the latest third differs from
its earlier share by a quarter or more, and by more than chance.`,
		Example: `  kith trends model.kith
  kith trends model.kith 'ham radio' --period 5
  kith trends model.kith --period 1 -o trends.csv`,
		Args: cobra.MinimumNArgs(1),
	}
	f := a.addTrendFlags(cmd, 20)
	out := addOutputFlag(cmd, "a row for each community and period", reading.TableExtensions()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := out.check(args[0], f.names); err != nil {
			return err
		}
		result, err := a.countTrends(cmd.Context(), args, f)
		if err != nil {
			return err
		}
		if len(result.Periods) == 0 {
			a.notef("Nothing with a date matches %s.", english.Quote(result.Query))
		}
		if out.path != "" {
			err = a.writeTable(cmd.Context(), out, trendTable(result))
		}
		switch {
		case err != nil:
			return err
		case a.json:
			return a.printJSON(result)
		case out.path != "-" && len(result.Periods) > 0:
			a.printTrends(result, f.show)
		}
		return nil
	}
	return cmd
}

func trendTable(r *trends.Trends) formats.Table {
	fields := []formats.Field{
		formats.TextField("id"), formats.TextField("name"), formats.TextField("period"), formats.IntField("start"),
		formats.IntField("count"), formats.FloatField("share"), formats.TextField("trend"),
	}
	return formats.Table{Fields: fields, Rows: func(yield func([]formats.Value) bool) {
		for _, c := range r.Communities {
			for p, count := range c.Counts {
				if !yield([]formats.Value{
					formats.Text(c.ID), formats.Text(c.Name), formats.Text(r.Periods[p]), formats.Int(r.Starts[p]),
					formats.Int(count), formats.Float(float32(count) / float32(r.Totals[p])), formats.Text(string(c.Trend)),
				}) {
					return
				}
			}
		}
	}}
}

func (a *app) printTrends(r *trends.Trends, show int) {
	const nameWidth, mostNamed = 36, 5
	a.printf("%s\n", r.Summary())
	header, totals := table.Row{"id", "community"}, table.Row{"", "all"}
	for p, start := range r.Starts {
		header, totals = append(header, strconv.Itoa(start)), append(totals, r.Totals[p])
	}
	var rows []table.Row
	shown, active := r.MostActive(show)
	for _, i := range shown {
		c := r.Communities[i]
		row := table.Row{c.ID, runewidth.Truncate(c.Name, nameWidth, "…")}
		for _, count := range c.Counts {
			row = append(row, count)
		}
		rows = append(rows, append(row, strings.TrimPrefix(string(c.Trend), string(trends.Steady))))
	}
	a.printTable(append(header, "trend"), append(rows, append(totals, "")))
	if active > len(shown) {
		a.printf("%d less active are not shown; --show or -o has them.", active-len(shown))
	}
	if r.RecentFrom == 0 {
		return
	}
	a.printf("")
	moving := slices.Concat(list.First(r.Moving(trends.Rising), mostNamed), list.First(r.Moving(trends.Falling), mostNamed))
	if len(moving) == 0 {
		a.printf("No community's share has changed by more than chance.")
		return
	}
	rows = nil
	for _, c := range moving {
		rows = append(rows, table.Row{string(c.Trend), c.ID, c.Name, fmt.Sprintf("%.1f%%", 100*c.EarlierShare), fmt.Sprintf("%.1f%%", 100*c.RecentShare)})
	}
	a.printTable(table.Row{"share", "id", "community", fmt.Sprint("before ", r.RecentFrom), "since"}, rows)
}

func trendsPlotCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trends MODEL [QUERY] -o FILE",
		Short: "Each community's activity by period",
		Example: `  kith plot trends model.kith -o trends.svg
  kith plot trends model.kith 'ham radio' --share -o trends.pdf`,
		Args: cobra.MinimumNArgs(1),
	}
	f := a.addTrendFlags(cmd, 12)
	share := cmd.Flags().Bool("share", false, "draw each community's share of its period, in place of counts")
	return a.plotting(cmd, func(ctx context.Context, args []string, write figureWriter) error {
		if f.show > plot.MaxTrends {
			return usagef("--show must be at most %d, not %d", plot.MaxTrends, f.show)
		}
		result, err := a.countTrends(ctx, args, f)
		if err != nil {
			return err
		}
		return write(plot.Trends(result, f.show, *share))
	})
}
