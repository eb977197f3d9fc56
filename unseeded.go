package kith

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/community"
	"github.com/kith/kith/internal/base/list"
)

// Region is nodes that resemble no seed, and so may be a community that has none.
// They are in the nearest communities that have, with low confidence.
type Region struct {
	Name     string   `json:"name"`
	Size     int      `json:"size"`
	Keywords []string `json:"keywords"`
	Leaders  []string `json:"leaders"` // the ids of its best-linked members, which would make good seeds
}

// nameRegions describes those that apply found.
func (j *job) nameRegions(context.Context) error {
	const leaders = 5
	c := &j.contents
	c.Summary.Unseeded = nil
	if len(j.regions) == 0 {
		return nil
	}
	parts := make([]community.Part, len(j.regions))
	for i, members := range j.regions {
		inside := c.Data.Graph.Induced(members)
		order := list.Indices[int32](len(members))
		slices.SortStableFunc(order, func(u, v int32) int { return cmp.Compare(inside.Degree(v), inside.Degree(u)) })
		parts[i].Members = members
		for _, place := range list.First(order, leaders) {
			parts[i].Leaders = append(parts[i].Leaders, members[place])
		}
	}
	for i, about := range community.NewDescriber(c.Data, nil).Siblings(parts, nil) {
		region := Region{Name: about.Name, Size: len(parts[i].Members), Keywords: about.Keywords}
		for _, v := range parts[i].Leaders {
			region.Leaders = append(region.Leaders, c.Data.IDs.At(int(v)))
		}
		c.Summary.Unseeded = append(c.Summary.Unseeded, region)
	}
	return nil
}
