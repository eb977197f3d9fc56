package kith

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/features"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/leiden"
)

// Remote is a set of machines to train on. Package cluster's Session gives one,
// and only Fit calls its methods.
type Remote interface{ learn.Remote }

// FitOptions steers Fit. The zero value is the default.
type FitOptions struct {
	Settings
	// IgnoreSeeds has Fit choose the communities even though some members are known.
	IgnoreSeeds bool
	// Resolution applies without seeds: the higher it is, the smaller the communities. 0 means 1.
	Resolution float64
	// Checkpoints names a folder in which a long fit saves its state every
	// minute, and from which the same fit resumes. See [RemoveCheckpoints].
	Checkpoints string
	// Remote, if set, trains and runs the networks on other machines, and
	// Checkpoints is not used.
	Remote Remote
	// Seed decides every random choice: the same seed gives the same model.
	Seed uint64
	Resources
}

// Fit learns each node's community from data's links and attributes. Its seeds
// are data.Train or, failing that, data.Labels; with neither it finds
// communities itself and names them by their keywords. Data.Val only chooses
// settings, and data.Test only scores.
func Fit(ctx context.Context, data *dataset.Dataset, options FitOptions) (*Model, error) {
	f, err := newFitting(ctx, data, options, options.pins().LeastMemory)
	if err != nil {
		return nil, err
	}
	m, err := f.finish(ctx)
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return m, nil
}

// fitting is a model that has all but its recipe.
type fitting struct {
	*Model
	options  FitOptions
	task     *learn.Task
	keywords *dataset.Keywords
	budget   budget
}

// With fewer attributes than this, a default fit adds some from the links.
const fewAttributes = 16

// newFitting fails unless the memory limit has room for the largest step of training.
func newFitting(ctx context.Context, data *dataset.Dataset, options FitOptions, largestStep func(learn.Size) int64) (*fitting, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if data.Nodes() == 0 {
		return nil, errors.New("there are no nodes")
	}
	f := &fitting{Model: &Model{contents: Contents{Data: data}}, options: options}
	err := f.chooseTeachers(ctx)
	if err != nil {
		return nil, err
	}
	if f.keywords, err = data.Keywords(ctx, options.Threads); err != nil {
		return nil, wholeNeed(err, options.EstimateMemory)
	}
	if f.encoder, err = features.New(data, f.keywords, options.Paper); err != nil {
		return nil, err
	}
	var topics bool
	if f.structural, topics = options.derives(f.encoder.Widths()); topics {
		f.topics = &learn.Topics{}
	}
	if f.task, err = f.newTask(f.keywords); err != nil {
		return nil, err
	}
	f.task.Remote = options.Remote
	if !f.task.Anchored {
		f.task.Val = data.Val.Rename(f.teachers.Names)
	}
	if f.budget, err = f.newBudget(options.Resources, f.task, f.keywords, largestStep); err != nil {
		return nil, err
	}
	if f.budget.freeGarbage(); f.topics != nil {
		if err := f.topics.Find(ctx, data.Graph, f.task.Features.Sparse, options.Threads); err != nil {
			return nil, err
		}
	}
	if err := f.addDerived(ctx, f.task, options.Resources); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// derives says which features a fit adds to so many sparse and dense ones.
func (o FitOptions) derives(sparse, dense int) (structure, topics bool) {
	open := o.named() == ""
	return sparse+dense == 0 || sparse+dense < fewAttributes && open, sparse > 2*learn.TopicWidth && open
}

func (f *fitting) chooseTeachers(ctx context.Context) (err error) {
	data, o := f.contents.Data, f.options
	if !o.IgnoreSeeds {
		f.contents.Seeds = seedsOf(data)
	}
	if f.teachers = f.contents.Seeds; f.teachers == nil {
		if err := o.checkRoomForAnchors(data); err != nil {
			return err
		}
		f.teachers, err = learn.Anchors(ctx, data.Graph,
			leiden.Options{Resolution: o.Resolution, Seed: o.Seed, Threads: o.Threads, Progress: o.Progress})
		return err
	}
	if count := len(f.teachers.Names); count > gnn.MaxClasses {
		return fmt.Errorf("the seeds name %d communities, and fit takes at most %d; overlap has no such limit", count, gnn.MaxClasses)
	}
	return nil
}

// seedsOf is what data offers to learn from, over the communities that have a
// seed, or nil.
func seedsOf(data *dataset.Dataset) *cover.Cover {
	seeds := data.Train
	if len(seeds.Assigned()) == 0 && data.Labels != nil {
		seeds = data.Labels.Filter(func(v int32) bool { return !data.Val.Has(v) && !data.Test.Has(v) })
	}
	if len(seeds.Assigned()) == 0 {
		return nil
	}
	var names []string
	for c, members := range seeds.Members() {
		if len(members) > 0 {
			names = append(names, seeds.Names[c])
		}
	}
	return seeds.Rename(names)
}

func (f *fitting) finish(ctx context.Context) (*Model, error) {
	o := f.options
	options := learn.Options{Pins: o.pins(), CheckpointEvery: time.Minute}
	if o.Checkpoints != "" {
		options.Checkpoints = newCheckpointFolder(o.Checkpoints, f.task)
	}
	var outcome *learn.Outcome
	err := f.budget.withScratch(func(allowed gnn.Options) (err error) {
		options.Options, options.Seed = allowed, o.Seed
		f.recipe, outcome, err = learn.Fit(ctx, f.task, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	f.contents.Summary = newSummary(o, outcome)
	if err := f.apply(ctx, f.task, f.keywords, f.budget); err != nil {
		return nil, err
	}
	if f.task.Anchored { // agreeing with Leiden is no measure of being right
		f.nameCommunities()
	} else if outcome.HeldBack > 0 {
		f.expect(outcome)
	}
	f.summarise()
	return f.Model, nil
}
