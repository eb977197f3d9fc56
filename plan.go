package kith

import (
	"math"
	"slices"

	"github.com/kith/kith/community"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/features"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/phrase"
)

// This file lists the memory that a job takes, step by step. The bytes for each
// node, link and word were measured on generated graphs.

// plan lists a fit.
func (o FitOptions) plan(s sizes, encoder *features.Encoder, training func(learn.Size) int64) *memory.Plan {
	p, task := o.planInputs(s, encoder)
	if task.Remote, task.Anchored = o.Remote != nil, o.IgnoreSeeds; task.Anchored {
		o.planTree(p, s, task)
		// Few communities can take more than many: the graph is then evaluated whole.
		task.Seeds, task.Classes = s.Nodes/2, 2
		p.Step(memory.Bytes(training(task)))
		task.Classes = mostTaught
	}
	if p.Step(memory.Bytes(training(task))); !task.Anchored {
		o.planTree(p, s, task)
	}
	s.planIndex(p)
	return p
}

// planInputs starts a plan. Without an encoder it guesses the inputs.
func (o FitOptions) planInputs(s sizes, encoder *features.Encoder) (*memory.Plan, learn.Size) {
	if encoder == nil {
		encoder, _ = features.New(features.Choice{Options: o.inputs(), Size: s.Size, Given: s.likelyWidth()}) // only reading data can fail
	}
	return s.planInputs(encoder, true)
}

// planTree adds the search for a tree, which comes before the training or, with seeds, after it.
func (o FitOptions) planTree(p *memory.Plan, s sizes, task learn.Size) {
	p.Keep(memory.Bytes(community.TreeBytes(s.Nodes)))
	p.Step(memory.Bytes(o.tree().Bytes(community.Size{Nodes: s.Nodes, Links: s.Links, Weighted: s.Weighted, Attributes: !task.LinksOnly, Seeded: !o.IgnoreSeeds})))
}

func (m *Model) planPrediction(s sizes) *memory.Plan {
	p, task := s.planInputs(m.encoder, false)
	task.Classes = len(m.teachers.Names)
	p.Keep(memory.Of(m.recipe), memory.Bytes(community.TreeBytes(s.Nodes)))
	p.Step(memory.Bytes(m.contents.Tree.ExtendBytes(s.Nodes, s.Links)))
	p.Step(memory.Bytes(m.recipe.LeastMemory(task)))
	s.planIndex(p)
	return p
}

// sizes is what a plan follows from: measured where the data has been read, and else guessed.
type sizes struct {
	dataset.Size
	held    memory.Need // the data and its counted words
	entries int         // of the counted words and the named features
	named   bool        // whether nodes have names beside their ids
	task    learn.Size  // but for what the encoder decides
}

// programBytes is the program, its buffers, and embeddings that are small enough to keep.
const programBytes = 32<<20 + mostEmbeddingBytes

func (s sizes) planInputs(encoder *features.Encoder, fitting bool) (*memory.Plan, learn.Size) {
	p, task := &memory.Plan{}, s.task
	p.Keep(memory.Bytes(programBytes), s.held, memory.Of(encoder))
	shape := encoder.Plan(features.Shape{Nodes: s.Nodes, Links: s.Links, Entries: s.entries}, fitting, p)
	task.Nodes, task.Links, task.LinksOnly = max(s.Nodes, 1), s.Links, encoder.Given().Total() == 0
	if task.SparseCols, task.DenseCols, task.ProfileCols = shape.Sparse, shape.Dense, shape.Profile; shape.Sparse > 0 {
		task.SparseEntries = s.entries
	}
	return p, task
}

func (s sizes) planIndex(p *memory.Plan) {
	terms := s.Spellings/2 + s.NamedFeatures // and each id and name may add one
	if !s.NumberedIDs {
		terms += s.Nodes
	}
	if s.named {
		terms += s.Nodes
	}
	p.Step(memory.Lists(2, 8*s.entries), memory.Transposed(s.entries), memory.Bytes(120*s.Nodes+200*terms))
	p.Keep(memory.Lists(2, 8*s.entries), memory.Bytes(40*s.Nodes+40*terms))
	p.Step(memory.Lists(2, 8*s.entries), memory.Bytes(8*s.Nodes+phrase.Bytes(s.TextBytes)))
}

func (j *job) measure() sizes {
	data, counts := j.contents.Data, j.keywords.Counts
	s := sizes{Size: data.Size(), held: memory.Of(data, j.keywords, j.teachers)}
	s.Spellings, s.entries = j.keywords.Spellings.Len(), len(counts.Values)+s.FeatureValues
	s.named = slices.ContainsFunc(data.Columns, func(c dataset.Column) bool { return c.Role == dataset.Name })
	s.task.Threads = j.Threads
	s.task.SparseOnDisk = scratch.SpaceOf(counts.Values) != nil || data.Sparse != nil && scratch.SpaceOf(data.Sparse.Values) != nil
	if j.teachers != nil {
		s.task.Classes, s.task.Seeds = len(j.teachers.Names), len(j.teachers.Assigned())
		s.task.HasVal = slices.ContainsFunc(data.Val.Rename(j.teachers.Names).Assigned(), func(v int32) bool { return !j.teachers.Has(v) })
	}
	return s
}

// estimate is the need of a job on data that has only been counted. It guesses towards more memory.
func estimate(plan func(sizes) *memory.Plan, size dataset.Size, threads int) int64 {
	const shortWord = 5
	words, perLink := size.TextBytes/shortWord, 8
	if size.Weighted {
		perLink = 16
	}
	s := sizes{Size: size, entries: words + size.FeatureValues, named: size.TextBytes > 0}
	s.Spellings = max(s.Spellings, min(words, int(40*math.Sqrt(float64(words))))) // Heaps's law
	columns := s.TextBytes + 28*s.Nodes*s.Numbers
	s.held = memory.Sum(
		memory.Bytes(96*s.Nodes+s.IDBytes*5/4+perLink*s.Links+10*s.Memberships+80*(s.Spellings+s.NamedFeatures)),
		memory.Lists(5, columns), memory.Lists(4, 8*s.entries), memory.Window(columns+8*s.entries))
	s.task.Threads, s.task.SparseOnDisk = threads, true
	s.task.Classes, s.task.Seeds = min(s.Communities, gnn.MaxClasses), min(s.Memberships, s.Nodes)
	return plan(s).Least(0) / 16 * 17
}

func (s sizes) likelyWidth() features.Width {
	return features.Width{Sparse: min(s.NamedFeatures, features.MaxVocabulary) + min(s.Spellings, features.MaxVocabulary), Dense: s.Numbers}
}
