package cli

import (
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/number"

	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/partition"
)

var coarsenings = map[string]partition.Coarsening{
	"propagation": partition.LabelPropagation,
	"matching":    partition.Matching,
}

func partitionCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "partition DATA... -k PARTS",
		Short: "Cut a graph into parts of equal size",
		Long: `Cut a graph into k parts of near-equal size with as little link weight between
them as it can find, and write a node,part row for each node. Parts are numbered
from 0. None is empty, and none has more than 1.03 x ceil(nodes/k) nodes.`,
		Example: `  kith partition links.csv -k 10 -o parts.csv
  kith partition mesh.graph -k 64 --json`,
	}
	k := cmd.Flags().IntP("parts", "k", 0, "number of parts (required)")
	method := cmd.Flags().String("coarsening", "propagation", "`METHOD` that shrinks the graph: propagation or matching")
	out := addOutputFlag(cmd, "the parts", reading.GraphExtensions()...)
	data := addDataFlags(cmd).several(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		coarsening, known := coarsenings[*method]
		switch {
		case *k < 1:
			return usagef("-k must give a number of parts, 1 or more")
		case !known:
			return usagef("--coarsening must be propagation or matching, not %q", *method)
		}
		if err := out.check(data.inputs(args[0])...); err != nil {
			return err
		}
		d, err := a.load(cmd.Context(), args[0], data.linksOnly(out))
		if err != nil {
			return err
		}
		defer d.Close()

		start := time.Now()
		part, err := partition.Split(cmd.Context(), d.Graph, *k, partition.Options{
			Coarsening: coarsening, Seed: a.seed, Threads: a.threads, Progress: a.progress(),
		})
		if err != nil {
			return err
		}
		seconds := time.Since(start).Seconds()

		err = a.writeTable(cmd.Context(), out, formats.Table{
			Data:   d,
			Fields: []formats.Field{formats.TextField("node"), formats.IntField("part")},
			Rows: func(yield func([]formats.Value) bool) {
				row := make([]formats.Value, 2)
				for v, p := range part {
					if row[0], row[1] = formats.Text(d.IDs.View(v)), formats.Int(p); !yield(row) {
						return
					}
				}
			},
		})
		if err != nil {
			return err
		}
		cut, imbalance := partition.Cut(d.Graph, part), partition.Imbalance(part, *k)
		if a.json {
			return a.printJSON(map[string]any{"parts": *k, "cut": cut, "imbalance": imbalance, "seconds": seconds})
		}
		a.notef("Made %s in %.2f s: cut %v, imbalance %.3f.", english.Count(*k, "part"), seconds, number.Decimal(cut), imbalance)
		return nil
	}
	return cmd
}
