package reading

import (
	"context"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/options"
)

// ReadCommunities reads a table of node, community and perhaps membership and
// seed, with a row for each membership, as a dataset without links. Its Labels
// are the communities, and its Train those of the nodes that are marked as seeds.
func ReadCommunities(ctx context.Context, path string, threads int) (*dataset.Dataset, error) {
	r := &Reader{Options: &options.Options{}, Ctx: ctx, Builder: &dataset.Builder{}}
	seeds := map[int32]bool{}
	err := r.eachMembership(path, func(m membership) {
		if v := r.Builder.AddNode(m.node); m.seed {
			seeds[v] = true
		}
		r.Builder.Labels.AddPartial(m.node, m.community, m.strength)
	})
	if err != nil {
		return nil, err
	}
	d, err := r.Builder.Build(threads)
	if err != nil {
		return nil, err
	}
	if d.Labels == nil {
		d.Labels = cover.New(d.Nodes(), nil, nil)
	}
	d.Train, d.Report.Notes = d.Labels.Filter(func(v int32) bool { return seeds[v] }), r.Notes
	return d, nil
}

// ListsCommunities reports whether path is a table whose header names a column of
// nodes and one of communities, as those that [ReadCommunities] reads do.
func ListsCommunities(ctx context.Context, path string) bool {
	if !slices.Contains(TableFormats, Suffix(path)) {
		return false
	}
	r := &Reader{Options: &options.Options{}, Ctx: ctx}
	t, err := r.OpenTable(path, Suffix(path), labelTable)
	if err != nil {
		return false
	}
	defer t.Close()
	_, _, links := FindEnds(t.Keys)
	return !links && t.Find(NodeKeys...) >= 0 && t.Find(LabelKeys...) >= 0
}
