package formats

import (
	"context"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
)

// ReadCommunities reads a table of node, community and perhaps membership and
// seed, with a row for each membership, as a dataset without links. Its Labels
// are the communities, and its Train those of the nodes that are marked as seeds.
func ReadCommunities(ctx context.Context, path string, threads int) (*dataset.Dataset, error) {
	r := &reader{Options: &Options{}, ctx: ctx, b: &dataset.Builder{}}
	seeds := map[int32]bool{}
	err := r.eachMembership(path, func(m membership) {
		if v := r.b.AddNode(m.node); m.seed {
			seeds[v] = true
		}
		r.b.Labels.AddPartial(m.node, m.community, m.strength)
	})
	if err != nil {
		return nil, err
	}
	d, err := r.b.Build(threads)
	if err != nil {
		return nil, err
	}
	if d.Labels == nil {
		d.Labels = cover.New(d.Nodes(), nil, nil)
	}
	d.Train, d.Report.Notes = d.Labels.Filter(func(v int32) bool { return seeds[v] }), r.notes
	return d, nil
}

// ListsCommunities reports whether path is a table whose header names a column of
// nodes and one of communities, as those that [ReadCommunities] reads do.
func ListsCommunities(ctx context.Context, path string) bool {
	if !slices.Contains(tableExtensions, extension(path)) {
		return false
	}
	r := &reader{Options: &Options{}, ctx: ctx}
	t, err := r.openTable(path, extension(path), labelTable)
	if err != nil {
		return false
	}
	defer t.Close()
	_, _, links := findEnds(t.Keys)
	return !links && t.Find(nodeKeys...) >= 0 && t.Find(labelKeys...) >= 0
}
