package formats

import (
	"bytes"
	"context"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
)

// Assignment is a file of nodes and their communities: a result, or the truth.
type Assignment struct {
	IDs    dataset.Strings
	Cover  *cover.Cover
	Listed []bool // whether the file has a row for the node, with or without a community
	Seeds  []bool // whether a row of the node's is marked as a seed
	Notes  []string
}

// ReadAssignment reads a table of node, community and perhaps membership and
// seed, with a row for each membership. Of the options it uses Label (the
// column of communities), ID, Encoding, Decimal and those about the main file.
func ReadAssignment(ctx context.Context, path string, o Options) (*Assignment, error) {
	r := &reader{Options: &o, ctx: ctx, b: &dataset.Builder{Missing: o.Missing}}
	var seeds []bool
	err := r.eachMembership(path, r.mainTable(labelTable), o.ID, o.Label, func(m membership) {
		v := r.b.AddNode(m.node)
		if int(v) == len(seeds) {
			seeds = append(seeds, false)
		}
		seeds[v] = seeds[v] || m.seed
		r.b.Labels.AddPartial(m.node, m.community, m.strength)
	})
	if err != nil {
		return nil, err
	}
	d, err := r.b.Build(o.Threads)
	if err != nil {
		return nil, err
	}
	if d.Labels == nil {
		d.Labels = cover.New(d.Nodes(), nil, nil)
	}
	return &Assignment{IDs: d.IDs, Cover: d.Labels, Listed: slices.Repeat([]bool{true}, d.Nodes()), Seeds: seeds, Notes: r.notes}, nil
}

// On renumbers the assignment to follow ids, such as a dataset's or another
// assignment's. Unknown counts the nodes that are not among them, which it leaves out.
func (a *Assignment) On(ids dataset.Strings) (aligned *Assignment, unknown english.Tally) {
	if bytes.Equal(a.IDs.Bytes, ids.Bytes) && slices.Equal(a.IDs.Ends, ids.Ends) {
		return a, unknown
	}
	index := dataset.NewIndex(ids)
	aligned = &Assignment{IDs: ids, Listed: make([]bool, ids.Len()), Seeds: make([]bool, ids.Len()), Notes: a.Notes}
	var memberships []cover.Membership
	for old, listed := range a.Listed {
		if !listed {
			continue
		}
		v, found := index.Find(a.IDs.View(old))
		if !found {
			unknown.Add(a.IDs.View(old))
			continue
		}
		aligned.Listed[v], aligned.Seeds[v] = true, a.Seeds[old]
		for at := a.Cover.Offsets[old]; at < a.Cover.Offsets[old+1]; at++ {
			memberships = append(memberships, cover.Membership{Node: v, Community: a.Cover.Communities[at], Strength: a.Cover.Strength(at)})
		}
	}
	aligned.Cover = cover.New(ids.Len(), a.Cover.Names, memberships)
	return aligned, unknown
}

// IsAssignment reports whether path is a table whose header names a column of
// nodes and one of communities, as those that [ReadAssignment] reads do.
func IsAssignment(ctx context.Context, path string) bool {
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
