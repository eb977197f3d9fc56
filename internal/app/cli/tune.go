package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/app/plot"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
)

const mostTrials = 1000

func tuneCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune DATA...",
		Short: "Compare lists of training settings",
		Long: `Train a network for every combination of the settings given, each a list with
commas, and score it on a folder's val file or else on folds of the seeds. Test
labels are not used. The model is gcn unless --model lists others.

fit chooses its own settings, so this is for studying them.`,
		Example: `  kith tune data/ --lr 0.01,0.05,0.1 --dropout 0,0.2,0.5 --plot sweep.svg
  kith tune data/ --model gcn,gcnii --layers 2,4,8,12 -o depth.csv`,
	}
	f := addTrainingFlags(cmd)
	lists := make([][]string, len(settings))
	for i, s := range settings {
		cmd.Flags().StringSliceVar(&lists[i], s.name, nil, s.usage)
	}
	out := addOutputFlag(cmd, "the table", append(reading.TableExtensions(), plot.Extensions...)...)
	figure := addFileFlag(cmd, "plot", "", "a figure of the accuracies", plot.Extensions...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if err := f.check(); err != nil {
			return err
		}
		sweep, err := newSweep(lists, f.options.Paper)
		if err != nil {
			return err
		}
		inputs := f.data.inputs(args[0])
		if err := cmp.Or(out.check(inputs...), figure.check(append(inputs, out.path)...)); err != nil {
			return err
		}
		data, options, err := a.loadForTraining(ctx, args[0], f, "")
		if err != nil {
			return err
		}
		defer data.Close()
		if sweep.trials, err = kith.Tune(ctx, data, sweep.choices, options); err != nil {
			return err
		}
		for _, o := range []*outputFlag{out, figure} {
			if err := a.writeSweep(ctx, o, sweep); err != nil {
				return err
			}
		}
		return a.printSweep(sweep, out.path == "-")
	}
	return cmd
}

// sweep is every combination of some settings, and how each did.
type sweep struct {
	names   []string
	values  [][]string // as typed, a row for each choice
	choices []kith.Settings
	trials  []kith.Trial
}

func newSweep(lists [][]string, paper bool) (*sweep, error) {
	s := &sweep{values: [][]string{nil}, choices: []kith.Settings{{Model: "gcn", Paper: paper}}}
	for i, list := range lists {
		if len(list) == 0 {
			continue
		}
		if len(list)*len(s.choices) > mostTrials {
			return nil, usagef("that is over %d combinations; give shorter lists", mostTrials)
		}
		next := &sweep{names: append(s.names, settings[i].name)}
		for row, choice := range s.choices {
			for _, text := range list {
				text = strings.TrimSpace(text)
				if err := settings[i].set(&choice, text); err != nil {
					return nil, usagef("--%s %s: %v", settings[i].name, text, err)
				}
				next.choices, next.values = append(next.choices, choice), append(next.values, append(slices.Clip(s.values[row]), text))
			}
		}
		s = next
	}
	if len(s.names) == 0 {
		return nil, usagef("give at least one list of settings, such as --lr 0.01,0.05")
	}
	for _, choice := range s.choices {
		if err := choice.Validate(); err != nil {
			return nil, usageError{err}
		}
	}
	return s, nil
}

func (a *app) writeSweep(ctx context.Context, o *outputFlag, s *sweep) error {
	switch {
	case o.path == "":
		return nil
	case !slices.Contains(plot.Extensions, reading.Extension(o.path)):
		return a.writeTable(ctx, o, s.table())
	}
	var rows [][]string
	for i, trial := range s.trials {
		rows = append(rows, append(slices.Clip(s.values[i]), strconv.FormatFloat(trial.Accuracy, 'g', -1, 64)))
	}
	figure, err := plot.Sweep(append(slices.Clip(s.names), "accuracy"), rows)
	if err != nil {
		return err
	}
	return writeFigure(ctx, o.path, figure, plot.Style{})
}

func (s *sweep) table() formats.Table {
	var t formats.Table
	for _, name := range s.names {
		t.Fields = append(t.Fields, formats.TextField(name))
	}
	t.Fields = append(t.Fields, formats.FloatField("accuracy"), formats.FloatField("macro_f1"), formats.FloatField("epoch_seconds"))
	t.Rows = func(yield func([]formats.Value) bool) {
		for i, trial := range s.trials {
			var row []formats.Value
			for _, text := range s.values[i] {
				row = append(row, formats.Text(text))
			}
			if !yield(append(row, formats.Float(trial.Accuracy), formats.Float(trial.MacroF1), formats.Float(trial.EpochSeconds))) {
				return
			}
		}
	}
	return t
}

func (a *app) printSweep(s *sweep, stdoutTaken bool) error {
	best := 0
	for i, trial := range s.trials {
		if trial.Accuracy > s.trials[best].Accuracy {
			best = i
		}
	}
	if a.json {
		return a.printJSON(map[string]any{"trials": s.trials, "best": s.trials[best]})
	}
	if !stdoutTaken {
		var rows []table.Row
		for i, trial := range s.trials {
			rows = append(rows, textRow(s.values[i], percent(&trial.Accuracy), fmt.Sprintf("%.3f", trial.MacroF1), fmt.Sprintf("%.1f", 1000*trial.EpochSeconds)))
		}
		a.printTable(textRow(s.names, "accuracy", "macro F1", "ms an epoch"), rows)
	}
	flags := ""
	if !slices.Contains(s.names, "model") {
		flags = " --model gcn"
	}
	for i, name := range s.names {
		flags += " --" + name + " " + s.values[best][i]
	}
	if s.trials[best].Settings.Paper {
		flags += " --preset paper"
	}
	a.notef("Best on %s held back:%s", english.Count(s.trials[best].HeldBack, "known member"), flags)
	return nil
}

func textRow(first []string, rest ...string) (row table.Row) {
	for _, cell := range slices.Concat(first, rest) {
		row = append(row, cell)
	}
	return row
}
