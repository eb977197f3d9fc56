// Package features turns a dataset into the input of a network. Each kind of
// input is a [Source] in a file of its own, and has a row in kinds.
package features

import (
	"context"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/progress"
)

// Source is one kind of input. It is fixed on the data that a network learns
// from, so that later data gets the same columns and scales. Its exported
// fields are stored as JSON, and Bind stores its arrays.
type Source interface {
	// Choose fixes the source's width, and reports whether the fit should have it.
	Choose(c *Choice) (bool, error)
	Width() Width
	// Plan adds the memory that Add takes, after sources that gave the shape.
	Plan(before Shape, fitting bool, p *memory.Plan)
	// Add appends the source's columns for in.Data.
	Add(ctx context.Context, in *Input) error
	Bind(b *modelfile.Binder)
	// Valid reports whether a stored source is whole.
	Valid(before Width) bool
}

// kinds is in the order of the networks' columns. Stored models have the names.
var kinds = []kind{
	{"words", true, func() Source { return &words{} }},
	{"vectors", true, func() Source { return &vectors{} }},
	{"numbers", true, func() Source { return &numbers{} }},
	{"meaning", true, func() Source { return &meaning{} }},
	{"topics", false, func() Source { return &topics{} }},
	{"structure", false, func() Source { return &structure{} }},
	{"profile", false, func() Source { return &profile{} }},
}

type kind struct {
	name string
	// given says that it is the user's attributes. The others derive from those
	// and from links, and choose by sizes alone.
	given bool
	new   func() Source
}

// Options steers the choice of sources.
type Options struct {
	// Plain is the paper's scaling: sparse rows sum to 1 and vectors are used as
	// given. Otherwise sparse rows are TF-IDF of unit length, and vectors are standardised.
	Plain bool
	// Bare adds nothing to the attributes, unless there are none.
	Bare bool
	// Profile asks for Input.Profile.
	Profile bool
}

// Choice is what a source is chosen by.
type Choice struct {
	Options
	Size dataset.Size
	// Data and Keywords are nil in an estimate, which asks only derived sources.
	Data     *dataset.Dataset
	Keywords *dataset.Keywords
	// Seeds, which may be nil, show the words and features that only they have.
	// Those are left out, and listed in Telltales.
	Seeds     *cover.Cover
	Telltales *[]string
	// MeaningWidth is that of Input.Meaning.
	MeaningWidth int
	// Given is the width of the user's attributes.
	Given Width
}

// Width counts columns. Those of the profile stand apart, and may be fewer.
type Width struct{ Sparse, Dense, Profile int }

// Total counts the sparse and dense ones.
func (w Width) Total() int { return w.Sparse + w.Dense }

func (w Width) plus(other Width) Width {
	return Width{w.Sparse + other.Sparse, w.Dense + other.Dense, w.Profile + other.Profile}
}

// Shape is the size of an input.
type Shape struct {
	Width
	Nodes, Links int
	Entries      int // of the sparse columns, at most
}

// Input is a dataset on its way to a network.
type Input struct {
	Data     *dataset.Dataset
	Keywords *dataset.Keywords
	// Meaning has a pretrained encoder's vector of each node's text. It may be nil.
	Meaning matrix.Rows
	// Fitting says that Data is what the sources were chosen for, and that they may learn from it.
	Fitting bool

	Budget   *memory.Budget
	Threads  int
	Progress progress.Func

	// The columns so far. Either is nil if there are none, and Dense may read from Data on demand.
	Sparse *matrix.Sparse
	Dense  matrix.Rows

	// Given is the first columns of Dense, which are the user's own attributes.
	Given matrix.Rows
	// Profile is the whole input of some networks, and OwnProfile the part of it that
	// says nothing of a node's neighbours. Either may be nil.
	Profile, OwnProfile matrix.Rows

	structured   bool        // Dense ends in the structure
	unstructured matrix.Rows // and this comes before it
	numbers      matrix.Rows // the columns of Dense that each mean something alone
}

// Unplaced is Dense without the structure, which says only where in the graph a
// node is, unless that is all there is.
func (in *Input) Unplaced() matrix.Rows {
	if in.structured && (in.Sparse != nil || in.unstructured != nil) {
		return in.unstructured
	}
	return in.Dense
}

func (in *Input) addDense(columns matrix.Rows) {
	in.Dense = matrix.Beside(in.Dense, columns)
	if _, cols := columns.Shape(); cols <= mostNumbers {
		in.numbers = matrix.Beside(in.numbers, columns)
	}
}
