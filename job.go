package kith

import (
	"context"
	"errors"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/features"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/internal/meaning"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/phrase"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/search"
)

// job is a model in the making. Its methods are the steps that a fit and a prediction share.
type job struct {
	*Model
	Resources
	fitting bool
	plan    func(sizes) *memory.Plan

	encoding meaning.Options // what readMeaning may reuse

	// What the steps leave for those after them.
	keywords   *dataset.Keywords
	budget     *memory.Budget
	task       *learn.Task
	attributes community.Attributes // the user's own, as the networks take them
	regions    [][]int32            // that resemble no seed
}

type step func(context.Context) error

// run gives the model that the steps make, or closes it.
func (j *job) run(ctx context.Context, steps ...step) (*Model, error) {
	if err := j.follow(ctx, steps...); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j.Model, nil
}

func (j *job) follow(ctx context.Context, steps ...step) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) countWords(ctx context.Context) (err error) {
	j.keywords, err = j.contents.Data.Keywords(ctx, j.Threads)
	if refusal := new(dataset.SizeError); errors.As(err, &refusal) && j.plan != nil { // name what the whole job needs
		return &MemoryError{Need: max(refusal.Need, estimate(j.plan, refusal.Size, j.Threads)), Limit: refusal.Limit}
	}
	return err
}

// reserve refuses a job that the memory limit has no room for, before any long step.
func (j *job) reserve(context.Context) error {
	plan := j.plan(j.measure())
	if j.planMeaning(plan); !plan.Fits(j.Memory) {
		return &MemoryError{Need: plan.Least(j.Memory), Limit: j.Memory}
	}
	j.budget = plan.Budget(j.Memory, j.TempDir)
	j.resources = append(j.resources, j.budget)
	return nil
}

// encode gives the data as the networks take it.
func (j *job) encode(ctx context.Context) error {
	data := j.contents.Data
	in := &features.Input{Data: data, Keywords: j.keywords, Fitting: j.fitting, Budget: j.budget, Threads: j.Threads, Progress: j.Progress}
	in.Meaning = j.meaning.vectors()
	err := j.encoder.Encode(ctx, in)
	j.attributes = community.Attributes{Sparse: in.Sparse, Dense: in.Given}
	j.task = &learn.Task{
		Graph: data.Graph, Features: gnn.Features{Sparse: in.Sparse, Dense: in.Dense}, Seeds: j.teachers,
		Anchored: j.contents.Seeds == nil, Derived: j.encoder.Given().Dense == 0,
	}
	j.task.Views = map[learn.View]gnn.Features{
		learn.Own:     {Sparse: in.Sparse, Dense: matrix.Beside(in.Unplaced(), in.OwnProfile)},
		learn.Profile: {Dense: in.Profile},
	}
	if j.fitting && !j.task.Anchored {
		j.task.Val = data.Val.Rename(j.teachers.Names)
	}
	return err
}

// Embeddings larger than this wait in a file, since a search reads few of them.
const mostEmbeddingBytes = 32 << 20

// apply follows the recipe, for each node's community and embedding.
func (j *job) apply(ctx context.Context) error {
	c, leader := &j.contents, j.recipe.Networks[0]
	nodes, width := c.Data.Nodes(), leader.Config.EmbeddingWidth(leader.Classes)
	var embeddings memory.Store
	if 4*nodes*width <= mostEmbeddingBytes {
		c.Embeddings = matrix.NewDense(nodes, width)
		embeddings = c.Embeddings
	} else {
		embeddings = j.budget.File(nodes, width)
	}
	j.embeddings = embeddings
	return j.withScratch(func(options gnn.Options) error {
		assignment, err := j.recipe.Apply(ctx, j.task, embeddings.WriteRows, options)
		if err != nil {
			return err
		}
		c.Communities, c.Confidence = cover.FromLabels(assignment.Communities, j.teachers.Names), assignment.Confidence
		c.Memberships, j.regions = assignment.Memberships, assignment.Regions
		if file, ok := embeddings.(*scratch.Matrix); ok {
			c.Embeddings, err = file.Map()
		}
		return err
	})
}

// index makes the model searchable, and its communities describable.
func (j *job) index(ctx context.Context) (err error) {
	j.budget.FreeGarbage()
	j.Progress.Report("indexing", 0, 0)
	if j.contents.Index, err = search.NewIndex(ctx, j.contents.Data, j.keywords, j.Threads); err != nil {
		return err
	}
	j.budget.FreeGarbage()
	if err := j.findPhrases(ctx); err != nil {
		return err
	}
	return j.start()
}

func (j *job) findPhrases(ctx context.Context) (err error) {
	if j.phrases == nil {
		j.phrases, err = phrase.Find(ctx, j.contents.Data, j.Threads)
	}
	return err
}

// withScratch calls work with options whose Memory is all that it may use.
func (j *job) withScratch(work func(gnn.Options) error) error {
	options := gnn.Options{Threads: j.Threads, Progress: j.Progress, Memory: j.budget.Spare()}
	if j.budget.FreeGarbage(); options.Memory > 0 {
		file := scratch.New(j.TempDir)
		defer file.Close()
		options.Scratch = file
	}
	return work(options)
}
