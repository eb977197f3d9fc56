package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/overlap"
)

type overlapFlags struct {
	options    kith.OverlapOptions
	show       []string
	top        int
	memory     byteSize
	data       *dataFlags
	out, links *outputFlag
}

func overlapCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "overlap DATA...",
		Short: "Find who belongs to several communities, and how much",
		Long: `Find overlapping communities.

Known members come from --seeds, or else from a folder's train file. Their labels
spread over the links, and each node joins the communities of its links.
Without seeds, the communities are a level of the tree that fit finds, from links
and attributes, under the same ids.

The result has a row for each membership: node, community, membership (a node's
sum to 1), seed, and bridge (about how many of the node's links lead away from
its main community, discounted when they are a small part of them); without seeds,
also the community's name. A node that no seed reaches has an empty community.
Without -o the rows go to stdout and the summary to stderr.`,
		Example: `  kith overlap links.csv -o members.csv
  kith overlap links.csv --seeds known.csv -o members.csv --links links-labelled.csv
  kith overlap links.csv --nodes people.csv --level 1 -o fields.csv
  kith overlap words.csv --show BRIGHT`,
	}
	var f overlapFlags
	o, flags := &f.options, cmd.Flags()
	addPresetFlag(cmd, &o.Paper, "the published method")
	flags.Float64Var(&o.Alpha, "alpha", 0, "how far labels spread, between 0 and 1 (default 0.85; paper 0.5)")
	flags.BoolVar(&o.NoRefine, "no-refine", false, "take memberships straight from the links' labels")
	flags.IntVar(&o.MaxCommunities, "max-communities", 0, "most communities for one node (default 4; unrefined, no limit)")
	flags.IntVar(&o.Level, "level", 0, "without seeds, take level `N` of the tree (default: the one that best explains the links)")
	addTreeFlags(cmd, &o.Communities, &o.Resolution, &o.LinksOnly)
	flags.BoolVar(&o.IgnoreWeights, "ignore-weights", false, "make every link weigh the same")
	flags.StringArrayVar(&f.show, "show", nil, "show the communities of this `NODE` instead of printing all rows; repeatable")
	flags.IntVar(&f.top, "top", 10, "how many communities and bridges the summary lists")
	flags.Var(&f.memory, "memory", memoryUsage)
	f.data = addDataFlags(cmd).several(cmd).withSeeds(cmd)
	f.out = addOutputFlag(cmd, "the memberships", reading.GraphExtensions()...)
	f.links = addFileFlag(cmd, "links", "", "each link's community", reading.GraphExtensions()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cmp.Or(a.checkTreeFlags(o.Communities, o.Resolution), f.check(cmd, args[0])); err != nil {
			return err
		}
		resources := a.resources(f.memory)
		o.Seed, o.Threads, o.Memory, o.Progress = a.seed, resources.Threads, resources.Memory, resources.Progress
		f.data.within(resources, func(s dataset.Size) int64 { return o.Bytes(s.Nodes, s.Links, s.Weighted) })
		return a.runOverlap(cmd.Context(), args[0], &f)
	}
	return cmd
}

func (f *overlapFlags) check(cmd *cobra.Command, path string) error {
	o := &f.options
	o.IgnoreSeeds = f.data.noSeeds()
	for name, value := range map[string]float64{"alpha": o.Alpha, "level": float64(o.Level), "max-communities": float64(o.MaxCommunities)} {
		if value == 0 && cmd.Flags().Changed(name) {
			return usagef("--%s must be above 0", name)
		}
	}
	switch err := o.Validate(); {
	case err != nil:
		return usageError{err}
	case f.top < 0:
		return usagef("--top must be 0 or more, not %d", f.top)
	case f.links.path == "-" && !f.out.isFile():
		return usagef("--links - needs -o FILE, since both would go to stdout")
	}
	inputs := f.data.inputs(path)
	return cmp.Or(f.out.check(inputs...), f.links.check(append(inputs, f.out.path)...))
}

func (a *app) runOverlap(ctx context.Context, path string, f *overlapFlags) error {
	if f.options.Paper || f.data.options.Seeds != "" && !f.options.IgnoreSeeds {
		f.data.linksOnly(f.out, f.links)
	}
	d, err := a.load(ctx, path, f.data)
	if err != nil {
		return err
	}
	defer d.Close()
	var shown []int32
	for _, id := range f.show {
		v, ok := d.Find(id)
		if !ok {
			return fmt.Errorf("--show: there is no node %s", english.Quote(id))
		}
		shown = append(shown, v)
	}
	seeded := !f.options.IgnoreSeeds && len(d.Train.Assigned()) > 0
	switch misplaced := a.unused(onlyWithoutSeeds, "resolution", "level", "communities"); {
	case seeded && misplaced != nil:
		return misplaced
	case !seeded && f.options.Alpha != 0 && !f.options.Paper && !f.options.NoRefine:
		return usagef("--alpha steers how labels spread, which needs --seeds, --no-refine or --preset paper")
	}

	started := time.Now()
	r, err := kith.Overlap(ctx, d, f.options)
	if err != nil {
		return err
	}
	summary := summariseOverlap(d, r, f.top, shown, time.Since(started))
	if o := f.options; r.Tree != nil && o.Level == 0 && o.Communities == 0 && o.Resolution == 0 { // else the search ended at that level
		summary.Levels = r.Tree.Levels()
	}

	rowsToStdout := f.out.path == "-" || f.out.path == "" && len(shown) == 0
	if rowsToStdout || f.out.isFile() {
		if err := a.writeTable(ctx, f.out, membershipTable(d, r)); err != nil {
			return err
		}
	}
	if f.links.path != "" {
		if err := a.writeTable(ctx, f.links, linkTable(d, r)); err != nil {
			return err
		}
	}
	if a.json {
		if summary.Chance {
			a.notef(noStructure)
		}
		return a.printJSON(summary)
	}
	if rowsToStdout || f.links.path == "-" {
		if a.quiet {
			return nil
		}
		a.stdout = a.stderr
	}
	a.printOverlap(summary)
	return nil
}

func membershipTable(d *dataset.Dataset, r *overlap.Result) formats.Table {
	t := formats.CoverTable(&d.IDs, r.Cover, "membership",
		formats.NodeField{Field: formats.BoolField("seed"), Of: func(v int32) formats.Value { return formats.Bool(r.Seeds.Has(v)) }},
		formats.NodeField{Field: formats.FloatField("bridge"), Of: func(v int32) formats.Value { return formats.Float(r.Bridges[v]) }})
	t.Data = d
	if r.Tree == nil {
		return t
	}
	names, rows := namesByID(r.Tree), t.Rows
	t.Fields = append(t.Fields, formats.TextField("community_name"))
	t.Rows = func(yield func([]formats.Value) bool) {
		var named []formats.Value
		v, at := int32(0), int64(0)
		for row := range rows {
			var name formats.Value
			if r.Cover.Has(v) {
				id := r.Cover.Names[r.Cover.Communities[at]]
				name, at = formats.Text(cmp.Or(names[id], id)), at+1
			}
			if at == r.Cover.Offsets[v+1] {
				v++
			}
			if named = append(append(named[:0], row...), name); !yield(named) {
				return
			}
		}
	}
	return t
}

// namesByID is empty without a tree.
func namesByID(tree *community.Tree) map[string]string {
	names := map[string]string{}
	if tree != nil {
		for _, c := range tree.Communities {
			names[c.ID] = c.Name
		}
	}
	return names
}

func linkTable(d *dataset.Dataset, r *overlap.Result) formats.Table {
	return formats.Table{
		Data:   d,
		Fields: []formats.Field{formats.TextField("source"), formats.TextField("target"), formats.TextField("community")},
		Rows: func(yield func([]formats.Value) bool) {
			row, communities := make([]formats.Value, 3), r.Links
			for l := range d.Graph.All() {
				row[0], row[1], row[2] = formats.Text(d.IDs.View(int(l.Source))), formats.Text(d.IDs.View(int(l.Target))), formats.Value{}
				if c := communities[0]; c != cover.None {
					row[2] = formats.Text(r.Cover.Names[c])
				}
				if communities = communities[1:]; !yield(row) {
					return
				}
			}
		},
	}
}
