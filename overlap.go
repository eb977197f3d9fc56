package kith

import (
	"context"

	"github.com/kith/kith/community"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/machine"
	"github.com/kith/kith/overlap"
)

type (
	// OverlapOptions steers Overlap. The zero value is the default.
	OverlapOptions = overlap.Options
	// OverlapResult holds each node's memberships and bridge score, each link's
	// community, and a summary.
	OverlapResult = overlap.Result
)

// Overlap finds who belongs to several communities, and how much. It grows the
// communities of data.Train along the links. If that is empty or
// options.IgnoreSeeds is set, it takes a level of the tree that [Fit] finds, from
// links and attributes. It needs no model. If options.Memory is 0, the limit is
// that of the container or the machine.
func Overlap(ctx context.Context, data *dataset.Dataset, options OverlapOptions) (r *OverlapResult, err error) {
	if options.Memory == 0 {
		options.Memory = machine.Memory()
	}
	seeded := !options.IgnoreSeeds && len(data.Train.Assigned()) > 0
	reading := FitOptions{
		LinksOnly: options.LinksOnly || options.Paper || seeded,
		Resources: Resources{Threads: options.Threads, Memory: options.Memory, Progress: options.Progress},
	}
	err = withAttributes(ctx, data, reading, func(a community.Attributes) (err error) {
		options.Attributes = a
		r, err = overlap.Find(ctx, data.Graph, data.Train, options)
		return err
	})
	if err != nil || r.Tree == nil {
		return r, err
	}
	return r, community.NewDescriber(data, nil).Describe(ctx, r.Tree, 1, options.Threads)
}
