package kith

import (
	"context"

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

// Overlap finds who belongs to several communities, and how much, from the
// links alone. It grows the communities of data.Train; if that is empty or
// options.IgnoreSeeds is set, it chooses communities itself. It needs no model.
// If options.Memory is 0, the limit is that of the container or the machine.
func Overlap(ctx context.Context, data *dataset.Dataset, options OverlapOptions) (*OverlapResult, error) {
	if options.Memory == 0 {
		options.Memory = machine.Memory()
	}
	return overlap.Find(ctx, data.Graph, data.Train, options)
}
