package kith

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/memory"
)

// This file has the steps that give a model its tree of communities.

// FindCommunities gives the named tree of a fit without seeds, and trains nothing.
func FindCommunities(ctx context.Context, data *dataset.Dataset, options FitOptions) (tree *community.Tree, err error) {
	err = withAttributes(ctx, data, options, func(a community.Attributes) (err error) {
		tree, err = community.Find(ctx, data.Graph, a, options.tree())
		return err
	})
	if err != nil {
		return nil, err
	}
	return tree, community.NewDescriber(data, nil).Describe(ctx, tree, 1, options.Threads)
}

// withAttributes hands use the attributes that a fit without seeds would find its tree from.
func withAttributes(ctx context.Context, data *dataset.Dataset, options FitOptions, use func(community.Attributes) error) error {
	if options.LinksOnly || data.Nodes() == 0 {
		return use(community.Attributes{})
	}
	options.IgnoreSeeds, options.Settings = true, Settings{Model: gnn.GCN, Paper: options.Paper} // a named model derives no inputs from them
	f, err := newFitting(data, options, nil)
	if err != nil {
		return err
	}
	defer f.Close()
	f.plan = func(s sizes) *memory.Plan {
		p, task := options.planInputs(s, f.encoder)
		options.planTree(p, s, task)
		return p
	}
	err = f.follow(ctx, f.fetchEncoder, f.countWords, f.chooseInputs)
	if err == nil && f.encoder.Given().Total() > 0 {
		err = f.follow(ctx, f.reserve, f.readMeaning, f.encode)
	}
	if err != nil {
		return err
	}
	return use(f.attributes)
}

func (o FitOptions) tree() community.Options {
	return community.Options{
		Communities: o.Communities, Resolution: o.Resolution, LinksOnly: o.LinksOnly,
		Seed: o.Seed, Threads: o.Threads, Progress: o.Progress,
	}
}

// mostTaught is the most communities that a network learns without seeds. It gives only the embeddings.
const mostTaught = 200

// findTree finds the communities where there are no seeds, and has their cores stand in for some.
func (f *fitting) findTree(ctx context.Context) (err error) {
	c := &f.contents
	if c.Seeds != nil {
		return nil
	}
	f.budget.FreeGarbage()
	// Finding phrases is mostly one thread's work, and would leave the others idle later.
	var phrases errgroup.Group
	if parallel.Workers(f.Threads) > 1 && f.budget.FitsTwoSteps() {
		phrases.Go(func() error { return f.findPhrases(ctx) })
	}
	c.Tree, err = community.Find(ctx, c.Data.Graph, f.attributes, f.options.tree())
	if err := cmp.Or(err, phrases.Wait()); err != nil {
		return err
	}
	top := c.Tree.Level(1)
	f.found, f.teachers = true, community.Cores(c.Data.Graph, top.Cover, mostTaught)
	f.task.Seeds = f.teachers
	return nil
}

// deepenTree divides the seeds' communities.
func (f *fitting) deepenTree(ctx context.Context) error {
	c := &f.contents
	if f.found {
		return nil
	}
	f.budget.FreeGarbage()
	c.Tree = community.FromCover(c.Communities, c.Confidence)
	return c.Tree.Deepen(ctx, c.Data.Graph, f.attributes, f.options.tree())
}

// extendTree places a prediction's new nodes in the tree that it has from the model.
func (j *job) extendTree(ctx context.Context) error {
	c := &j.contents
	var top *community.Tree
	if !j.found {
		top = community.FromCover(c.Communities, c.Confidence)
	}
	j.budget.FreeGarbage()
	return c.Tree.Extend(ctx, c.Data.Graph, j.attributes, top, j.Threads)
}

// describeTree gives the communities their keywords and leaders, and in a fit the names that no seed gave.
func (j *job) describeTree(ctx context.Context) error {
	c := &j.contents
	firstNamed := c.Tree.Levels() + 1
	if j.fitting {
		if firstNamed = 2; j.found {
			firstNamed = 1
		}
	}
	j.Progress.Report("naming communities", 0, 0)
	if err := c.Describer.Describe(ctx, c.Tree, firstNamed, j.Threads); err != nil {
		return err
	}
	if j.found {
		top := c.Tree.Level(1)
		c.Communities, c.Confidence = top.Cover, top.Confidence
		j.shareNames()
	}
	return nil
}

// shareNames gives the covers of level 1 the tree's names.
func (m *Model) shareNames() {
	c := &m.contents
	for _, named := range []*cover.Cover{c.Communities, c.Memberships, m.teachers} {
		if named != nil {
			named.Names = slices.Clone(named.Names) // the dataset's labels may share them
			for i := range named.Names {
				named.Names[i] = c.Tree.Communities[i].Name
			}
		}
	}
}

// Rename gives communities new names, by their ids, as [community.Tree.Rename]
// does. Unlike the other methods, it must not be called while m is in use.
func (m *Model) Rename(names map[string]string) error {
	return m.View(func(c *Contents) error {
		if c.Tree == nil {
			return ErrUntrained
		}
		if err := c.Tree.Rename(names); err != nil {
			return err
		}
		m.shareNames()
		return m.start()
	})
}
