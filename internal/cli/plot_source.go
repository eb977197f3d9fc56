package cli

import (
	"context"
	"io"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
)

// plotSource is a graph with the communities to draw on it.
type plotSource struct {
	io.Closer
	data  *dataset.Dataset
	found *formats.Assignment
}

// openPlotSource reads DATA and, if there is a second argument, FOUND.
func (a *app) openPlotSource(ctx context.Context, args []string, flags *dataFlags) (*plotSource, error) {
	if err := refuseAssignment(ctx, args[0], flags); err != nil {
		return nil, err
	}
	d, err := a.load(ctx, args[0], flags)
	if err != nil {
		return nil, err
	}
	s := &plotSource{Closer: d, data: d}
	switch {
	case len(args) > 1:
		s.found, err = a.readCommunitiesOf(ctx, args[1], d, args[0])
	case d.Labels != nil:
		a.notef("Drawing the labels of %s; name a node,community file after it to draw others.", args[0])
		s.found = newAssignment(d.IDs, d.Labels, nil)
	default:
		a.notef("Drawing the communities that 'kith overlap' finds; name a node,community file to draw others.")
		var r *kith.OverlapResult
		if r, err = kith.Overlap(ctx, d, kith.OverlapOptions{Seed: a.seed, Threads: a.threads, Progress: a.progress()}); err == nil {
			s.found = newAssignment(d.IDs, r.Cover, r.Seeds)
		}
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// refuseAssignment catches a result that is given where its graph belongs.
func refuseAssignment(ctx context.Context, path string, flags *dataFlags) error {
	if !isModel(path) && flags.options.Source == "" && flags.options.Members == "" && formats.IsAssignment(ctx, path) {
		return usagef("%s lists communities, not links; name the graph first, and then this file", path)
	}
	return nil
}

func (a *app) readCommunitiesOf(ctx context.Context, path string, d *dataset.Dataset, dataPath string) (*formats.Assignment, error) {
	found, err := a.readCommunities(ctx, path)
	if err != nil {
		return nil, err
	}
	return a.alignCommunities(found, path, d, dataPath)
}
