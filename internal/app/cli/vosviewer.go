package cli

import (
	"context"
	"encoding/json"
	"io"

	"github.com/kith/kith/community"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/app/vosviewer"
	"github.com/kith/kith/internal/base/atomicfile"
)

func (a *app) writeVOSviewer(ctx context.Context, out *outputFlag, d *dataset.Dataset, set *community.Set) error {
	if !out.isFile() {
		return usagef("--vosviewer needs a file to write, as in -o map.json")
	}
	file, err := vosviewer.New(ctx, d, set, a.seed, a.threads)
	if err != nil {
		return err
	}
	if d.Nodes() > vosviewer.MaxItems {
		a.notef("The map has the %d most strongly linked of %d nodes.", vosviewer.MaxItems, d.Nodes())
	}
	if len(set.Communities) > vosviewer.MaxClusters {
		a.notef("VOSviewer takes %d clusters, so members of the other %d communities are in none.", vosviewer.MaxClusters, len(set.Communities)-vosviewer.MaxClusters)
	}
	return atomicfile.Write(ctx, out.path, func(w io.Writer) error { return json.NewEncoder(w).Encode(file) })
}
