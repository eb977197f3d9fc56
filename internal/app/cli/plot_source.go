package cli

import (
	"context"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
)

// withCommunities hands use the graph of DATA or MODEL with the communities to
// draw on it, which are those of a second argument if there is one.
func (a *app) withCommunities(ctx context.Context, args []string, flags *dataFlags, use func(*dataset.Dataset, *formats.Assignment) error) error {
	if isModel(args[0]) {
		return a.viewModel(ctx, args[0], func(c *kith.Contents) error {
			found, err := a.modelCommunities(ctx, c, args)
			if err != nil {
				return err
			}
			return use(c.Data, found)
		})
	}
	if err := refuseAssignment(ctx, args[0], flags); err != nil {
		return err
	}
	d, err := a.load(ctx, args[0], flags)
	if err != nil {
		return err
	}
	defer d.Close()
	found, err := a.dataCommunities(ctx, d, args)
	if err != nil {
		return err
	}
	return use(d, found)
}

// refuseAssignment catches a result that is given where its graph belongs.
func refuseAssignment(ctx context.Context, path string, flags *dataFlags) error {
	if !isModel(path) && flags.options.Source == "" && flags.options.Members == "" && formats.IsAssignment(ctx, path) {
		return usagef("%s lists communities, not links; name the graph first, and then this file", path)
	}
	return nil
}

func (a *app) modelCommunities(ctx context.Context, c *kith.Contents, args []string) (*formats.Assignment, error) {
	if len(args) > 1 {
		return a.readCommunitiesOf(ctx, args[1], c.Data, args[0])
	}
	return newAssignment(c.Data.IDs, c.Communities, c.Seeds), nil
}

func (a *app) dataCommunities(ctx context.Context, d *dataset.Dataset, args []string) (*formats.Assignment, error) {
	if len(args) > 1 {
		return a.readCommunitiesOf(ctx, args[1], d, args[0])
	}
	if d.Labels != nil {
		a.notef("Drawing the labels of %s; name a node,community file after it to draw others.", args[0])
		return newAssignment(d.IDs, d.Labels, nil), nil
	}
	a.notef("Drawing the communities that 'kith overlap' finds; name a node,community file to draw others.")
	r, err := kith.Overlap(ctx, d, kith.OverlapOptions{Seed: a.seed, Threads: a.threads, Progress: a.progress()})
	if err != nil {
		return nil, err
	}
	return newAssignment(d.IDs, r.Cover, r.Seeds), nil
}

func (a *app) readCommunitiesOf(ctx context.Context, path string, d *dataset.Dataset, dataPath string) (*formats.Assignment, error) {
	found, err := a.readCommunities(ctx, path)
	if err != nil {
		return nil, err
	}
	return a.alignCommunities(found, path, d, dataPath)
}
