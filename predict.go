package kith

import (
	"context"
	"errors"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
)

// Predict applies m, without training, to a graph that has grown or to a new
// one with the same kinds of attributes. The result has m's communities under
// their names, searches data's own nodes and words, and does not depend on m
// staying open. The columns that m ignores are left out of it.
//
// New nodes are placed at every level. In a grown graph, m's seeds keep their labels
// or, if it had none, all its nodes keep their communities. So do the nodes of data.Train
// whose labels are communities of m.
func (m *Model) Predict(ctx context.Context, data *dataset.Dataset, resources Resources) (*Model, error) {
	return m.PredictWith(ctx, data, PredictOptions{Resources: resources})
}

// PredictOptions steers [Model.PredictWith]. The zero value is the default.
type PredictOptions struct {
	// Checkpoints is as in [FitOptions], for the encoding of new text.
	Checkpoints string
	Resources
}

// PredictWith is [Model.Predict] with options.
func (m *Model) PredictWith(ctx context.Context, data *dataset.Dataset, options PredictOptions) (*Model, error) {
	var next *Model
	var withheld map[string]bool
	err := m.View(func(c *Contents) (err error) {
		if m.recipe == nil {
			return ErrUntrained
		}
		if next, err = m.copyLearning(); err != nil {
			return err
		}
		if data, err = withRolesOf(c.Data, data); err != nil {
			return err
		}
		next.contents.Data, withheld = data, withheldTerms(c.Data, data)
		places := placesIn(data, c.Data)
		next.teachers, next.found, next.contents.Tree = m.teachersIn(data, places), m.found, c.Tree.Carry(places, data.Nodes())
		if c.Seeds != nil {
			next.contents.Seeds = next.teachers
		}
		return nil
	})
	if mapped.Release(); err != nil { // m's pages are not needed again
		return nil, err
	}
	if (next.encoder.Given().Total() == 0 || next.found && next.contents.Tree.Guide == nil) && len(next.teachers.Communities) == 0 {
		return nil, errors.New("the model learned from links alone, and this graph has not grown from its own; fit it instead")
	}
	j := &job{Model: next, Resources: options.Resources, plan: next.planPrediction}
	recall := func(ctx context.Context) error { return m.View(func(*Contents) error { return j.readMeaning(ctx) }) }
	if err := j.inheritEncoder(m, options.Checkpoints); err != nil {
		return nil, err
	}
	forget := func(ctx context.Context) error { return j.forget(ctx, withheld, j.keywords, j.Threads) }
	return j.run(ctx, j.countWords, j.reserve, recall, j.encode, j.apply, j.extendTree, j.index, j.describeTree, forget, j.nameRegions, j.summarise)
}

// teachersIn carries m's seeds or anchors over to data.
func (m *Model) teachersIn(data *dataset.Dataset, places []int32) *cover.Cover {
	var given *cover.Cover
	if m.contents.Seeds != nil {
		given = data.Train.Rename(m.teachers.Names)
	}
	var memberships []cover.Membership
	add := func(v int32, communities []int32) {
		for _, community := range communities {
			memberships = append(memberships, cover.Membership{Node: v, Community: community, Strength: 1})
		}
	}
	for _, v := range given.Assigned() {
		add(v, given.Of(v))
	}
	for old, v := range places {
		if v >= 0 && !given.Has(v) {
			add(v, m.teachers.Of(int32(old)))
		}
	}
	return cover.New(data.Nodes(), slices.Clone(m.teachers.Names), memberships)
}

// placesIn gives the number in data of each node of old, or -1. Unrelated
// graphs often share ids such as 1, 2 and 3, so it gives nothing unless a fair
// share of the links between shared ids are in both.
func placesIn(data, old *dataset.Dataset) []int32 {
	ids := dataset.NewIndex(data.IDs)
	places := make([]int32, old.Nodes())
	for v := range places {
		place, found := ids.Find(old.IDs.View(v))
		if places[v] = place; !found {
			places[v] = -1
		}
	}
	shared, kept := 0, 0
	for source, u := range places {
		targets := old.Graph.Neighbours(int32(source))
		for _, target := range targets {
			if v := places[target]; int(target) > source && u >= 0 && v >= 0 {
				shared++
				if list.Has(data.Graph.Neighbours(u), v) {
					kept++
				}
			}
		}
		mapped.Done(targets)
	}
	if 4*kept < shared {
		return nil
	}
	return places
}
