package kith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/features"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/internal/memory"
)

// Remote is a set of machines to train on. Package cluster's Session gives one,
// and only Fit calls its methods.
type Remote interface{ learn.Remote }

// FitOptions steers Fit. The zero value is the default.
type FitOptions struct {
	Settings
	// IgnoreSeeds has Fit choose the communities even though some members are known.
	IgnoreSeeds bool
	// Communities is how many level 1 has, without seeds; 0 is as many as the data supports.
	Communities int
	// Resolution steers level 1 without seeds: the higher it is, the smaller the communities. 0 estimates it.
	Resolution float64
	// LinksOnly keeps attributes from shaping the communities that Fit finds. They still name them.
	LinksOnly bool
	// Meaning has a pretrained encoder read the text, for search and for the
	// communities. It is downloaded if it is not in the Hugging Face cache.
	Meaning bool
	// Encoder implies Meaning. It is "english", which is the default,
	// "multilingual", OWNER/MODEL[@REVISION] on Hugging Face, or a folder.
	Encoder string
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
// communities itself. It divides them into deeper levels, and names them.
// Data.Val only chooses settings, and data.Test only scores.
func Fit(ctx context.Context, data *dataset.Dataset, options FitOptions) (*Model, error) {
	f, err := newFitting(data, options, options.pins().LeastMemory)
	if err != nil {
		return nil, err
	}
	return f.run(ctx, f.fetchEncoder, f.countWords, f.chooseInputs, f.reserve, f.readMeaning, f.encode, f.findTree,
		f.train, f.apply, f.deepenTree, f.index, f.describeTree, f.judge, f.nameRegions, f.summarise)
}

// fitting is a job that learns.
type fitting struct {
	job
	options FitOptions
	outcome *learn.Outcome
	leftOut []string // attributes that only seeds have
}

// newFitting is given the memory that training takes.
func newFitting(data *dataset.Dataset, options FitOptions, training func(learn.Size) int64) (*fitting, error) {
	if err := cmp.Or(options.Validate(), options.tree().Validate()); err != nil {
		return nil, err
	}
	if data.Nodes() == 0 {
		return nil, errors.New("there are no nodes")
	}
	m := &Model{contents: Contents{Data: data}}
	if !options.IgnoreSeeds {
		m.contents.Seeds = seedsOf(data)
	}
	if m.teachers = m.contents.Seeds; m.teachers != nil && len(m.teachers.Names) > gnn.MaxClasses {
		return nil, fmt.Errorf("the seeds name %d communities, and fit takes at most %d; overlap has no such limit", len(m.teachers.Names), gnn.MaxClasses)
	}
	if m.teachers != nil && options.Communities > 0 {
		return nil, errors.New("with seeds, level 1 is their labels; a number of communities applies only without them")
	}
	var leftOut []string
	if options.IgnoreSeeds = m.teachers == nil; !options.IgnoreSeeds {
		m.contents.Data, leftOut = features.WithoutTelltales(data, m.teachers)
	}
	plan := func(s sizes) *memory.Plan { return options.plan(s, m.encoder, training) }
	return &fitting{job: job{Model: m, Resources: options.Resources, plan: plan, fitting: true}, options: options, leftOut: leftOut}, nil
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

func (o FitOptions) inputs() features.Options {
	return features.Options{Plain: o.Paper, Bare: o.named() != "", Profile: o.named() == "" && !o.IgnoreSeeds}
}

func (f *fitting) chooseInputs(context.Context) (err error) {
	data := f.contents.Data
	f.encoder, err = features.New(features.Choice{
		Options: f.options.inputs(), Size: data.Size(), Data: data, Keywords: f.keywords, MeaningWidth: f.meaning.dimensions(), Seeds: f.teachers, Telltales: &f.leftOut,
	})
	return err
}

func (f *fitting) train(ctx context.Context) error {
	o := f.options
	options := learn.Options{Pins: o.pins(), CheckpointEvery: time.Minute}
	if f.task.Remote = o.Remote; o.Checkpoints != "" {
		options.Checkpoints = newCheckpointFolder(o.Checkpoints, f.task)
	}
	return f.withScratch(func(allowed gnn.Options) (err error) {
		options.Options, options.Seed = allowed, o.Seed
		f.recipe, f.outcome, err = learn.Fit(ctx, f.task, options)
		return err
	})
}

// judge says how the fit went.
func (f *fitting) judge(context.Context) error {
	f.contents.Summary = newSummary(f.options, f.outcome)
	f.contents.Summary.LeftOut = f.leftOut
	if !f.found && f.outcome.HeldBack > 0 { // agreeing with the tree is no measure of being right
		f.expect(f.outcome)
	}
	return nil
}
