package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/app/plot"
	"github.com/kith/kith/internal/reading"
)

// drawnFlags chooses the communities of a figure.
type drawnFlags struct {
	data  *dataFlags // nil if the command takes only a MODEL
	level int        // 0 if not given
	names string
}

func addDrawnFlags(cmd *cobra.Command, data *dataFlags) *drawnFlags {
	f := &drawnFlags{data: data}
	cmd.Flags().IntVar(&f.level, "level", 0, "draw level `N` of the tree of communities (default 1)")
	cmd.Flags().StringVar(&f.names, "names", "", "`FILE` of id,name rows that renames communities")
	return f
}

// drawn is a graph with the communities to draw on it: a level of a tree, or a file's.
type drawn struct {
	data  *dataset.Dataset
	cover *cover.Cover // its Names are the captions
	seeds *cover.Cover // only who is in it counts; may be nil
	tree  *community.Tree
	level int
	ids   []string          // beside the cover's Names
	names map[string]string // the user's, by id
}

// setLevel shows one level of the tree, each community by its id and name.
func (d *drawn) setLevel(level int) {
	set := d.tree.Level(level)
	d.cover, d.level, d.ids = set.Cover, set.Level, set.IDs()
	d.caption()
}

func (d *drawn) caption() {
	named := *d.cover
	named.Names = slices.Clone(named.Names)
	for i, id := range d.ids {
		if name := cmp.Or(d.names[id], named.Names[i]); name != id {
			named.Names[i] = id + " " + name
		}
	}
	d.cover = &named
}

// noted has a figure say which level it shows, where there is a choice.
func (d *drawn) noted(figure *plot.Figure, err error) (*plot.Figure, error) {
	if err == nil && d.tree != nil && d.tree.Levels() > 1 {
		figure.Note = fmt.Sprintf("Communities at level %d of %d. %s", d.level, d.tree.Levels(), figure.Note)
	}
	return figure, err
}

// withCommunities hands use the graph of DATA or MODEL with the communities to
// draw on it, which are those of a second argument if there is one.
func (a *app) withCommunities(ctx context.Context, args []string, f *drawnFlags, use func(*drawn) error) error {
	choose := func(d *drawn) error {
		if err := a.chooseCommunities(ctx, d, args, f); err != nil {
			return err
		}
		return use(d)
	}
	if isModel(args[0]) {
		return a.viewModel(ctx, args[0], func(c *kith.Contents) error { return choose(&drawn{data: c.Data, tree: c.Tree, seeds: c.Seeds}) })
	}
	if err := refuseResult(ctx, args[0], f.data); err != nil {
		return err
	}
	data, err := a.load(ctx, args[0], f.data)
	if err != nil {
		return err
	}
	defer data.Close()
	return choose(&drawn{data: data})
}

// chooseCommunities fills in d from a file, else a model's tree, else the labels, else the tree that a fit would find.
func (a *app) chooseCommunities(ctx context.Context, d *drawn, args []string, f *drawnFlags) (err error) {
	if d.names, err = a.readNames(ctx, f.names); err != nil {
		return err
	}
	switch {
	case len(args) > 1:
		found, err := a.readCommunitiesOf(ctx, args[1], d.data, args[0])
		if err != nil {
			return err
		}
		return a.drawFile(ctx, d, args[1], found)
	case d.tree != nil:
	case d.data.Labels != nil && f.level == 0:
		a.notef("Drawing the labels of %s; name a node,community file after it to draw others.", args[0])
		d.setFound(labelled(d.data.IDs, d.data.Labels, nil))
		return nil
	default:
		a.notef("Drawing the communities that 'kith fit' finds; name a node,community file to draw others.")
		if d.tree, err = kith.FindCommunities(ctx, d.data, kith.FitOptions{Seed: a.seed, Resources: a.resources(0)}); err != nil {
			return err
		}
	}
	if f.level < 0 || f.level > d.tree.Levels() {
		return usagef("--level must be from 1 to %d, not %d", d.tree.Levels(), f.level)
	}
	d.setLevel(f.level)
	return nil
}

// drawFile gives d the communities that were read from path.
func (a *app) drawFile(ctx context.Context, d *drawn, path string, found *dataset.Dataset) error {
	if err := takeNames(ctx, path, found, d.names); err != nil {
		return err
	}
	d.setFound(found)
	return a.unused("applies to a model's tree, and "+path+" has one level", "level")
}

func (d *drawn) setFound(found *dataset.Dataset) {
	d.tree, d.cover, d.ids = nil, found.Labels, found.Labels.Names
	d.seeds = found.Train
	d.caption()
}

// refuseResult catches a result that is given where its graph belongs.
func refuseResult(ctx context.Context, path string, flags *dataFlags) error {
	if !isModel(path) && flags.options.Source == "" && flags.options.Members == "" && reading.ListsCommunities(ctx, path) {
		return usagef("%s lists communities, not links; name the graph first, and then this file", path)
	}
	return nil
}

func (a *app) readCommunitiesOf(ctx context.Context, path string, d *dataset.Dataset, dataPath string) (*dataset.Dataset, error) {
	found, err := a.readCommunities(ctx, path)
	if err != nil {
		return nil, err
	}
	return a.alignCommunities(found, path, d, dataPath)
}
