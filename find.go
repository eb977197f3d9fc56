package kith

import (
	"context"

	"github.com/kith/kith/community"
	"github.com/kith/kith/dataset"
)

// FindCommunities gives the named tree of a fit without seeds.
func FindCommunities(ctx context.Context, data *dataset.Dataset, o FitOptions) (*community.Tree, error) {
	o.IgnoreSeeds = true
	m, err := Fit(ctx, data, o)
	if err != nil {
		return nil, err
	}
	return m.contents.Tree, m.Close()
}
