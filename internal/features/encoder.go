// Package features turns a dataset's attributes into the input of a network.
package features

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/matrix"
)

// Encoder is fixed on the data that a network learns from, so that later data
// gets the same columns and scales.
type Encoder struct {
	// Plain is the paper's scaling: sparse rows sum to 1 and vectors are used
	// as given. Otherwise sparse rows are TF-IDF of unit length and vectors are
	// standardised.
	Plain bool

	Terms    Vocabulary // of the Text columns
	Features Vocabulary // of Dataset.Sparse

	NumberNames dataset.Strings // of the Number columns
	Numbers     Scaling
	Vectors     Scaling // of Dataset.Dense
}

// New fits an encoder to d, whose Text columns gave keywords.
func New(d *dataset.Dataset, keywords *dataset.Keywords, plain bool) (*Encoder, error) {
	e := &Encoder{Plain: plain}
	// A word that only one node has says nothing about any other.
	e.Terms = newVocabulary(keywords.Counts, &keywords.Terms, true, func(term, nodes int) bool {
		return nodes > 1 && !lexicon.IsStopWord(keywords.Words.View(term))
	})
	if d.Sparse != nil {
		// Values that are not counts have been weighted already.
		e.Features = newVocabulary(d.Sparse, &d.SparseNames, !plain && areWhole(d.Sparse.Values), func(_, nodes int) bool { return nodes > 0 })
	}
	var numbers numberColumns
	for _, column := range d.Columns {
		if column.Role == dataset.Number {
			e.NumberNames.Append(column.Name)
			numbers = append(numbers, column.Numbers)
		}
	}
	var err error
	if e.Numbers, err = newScaling(numbers); err != nil {
		return nil, err
	}
	if d.Dense == nil {
		return e, nil
	}
	if _, cols := d.Dense.Shape(); plain {
		e.Vectors = identityScaling(cols)
		return e, nil
	}
	e.Vectors, err = newScaling(d.Dense)
	return e, err
}

func areWhole(values []float32) bool {
	for chunk := range mapped.Chunks(values) {
		if slices.ContainsFunc(chunk, func(x float32) bool { return float64(x) != math.Trunc(float64(x)) }) {
			return false
		}
	}
	return true
}

// Widths is the number of sparse and of dense columns that Encode gives.
func (e *Encoder) Widths() (sparse, dense int) {
	return e.Terms.Names.Len() + e.Features.Names.Len(), len(e.Numbers.Scales) + len(e.Vectors.Scales)
}

// Encode gives d's nodes as network input; either part is nil if it has no
// columns. Words and features that the encoder has not seen are left out. The
// dense part reads from d on demand.
func (e *Encoder) Encode(d *dataset.Dataset, keywords *dataset.Keywords) (sparse *matrix.Sparse, dense matrix.Rows, err error) {
	var blocks []sparseBlock
	if e.Terms.Names.Len() > 0 {
		if keywords.Terms.Len() == 0 {
			return nil, nil, errors.New("the model learned from text, and this data has no text column")
		}
		blocks = append(blocks, e.Terms.block(keywords.Counts, &keywords.Terms))
	}
	if e.Features.Names.Len() > 0 {
		if d.Sparse == nil {
			return nil, nil, errors.New("the model learned from a feature table, and this data has none")
		}
		blocks = append(blocks, e.Features.block(d.Sparse, &d.SparseNames))
	}
	if dense, err = e.encodeDense(d); err == nil && len(blocks) > 0 {
		sparse, err = joinSparse(blocks, e.Plain)
	}
	return sparse, dense, err
}

func (e *Encoder) encodeDense(d *dataset.Dataset) (matrix.Rows, error) {
	var parts []matrix.Rows
	if want := len(e.Vectors.Scales); want > 0 {
		if d.Dense == nil {
			return nil, fmt.Errorf("the model learned from vectors of %d features, and this data has none", want)
		}
		if _, cols := d.Dense.Shape(); cols != want {
			return nil, fmt.Errorf("the model learned from vectors of %d features, and this data has %d", want, cols)
		}
		if e.Plain {
			parts = append(parts, d.Dense)
		} else {
			parts = append(parts, scaledRows{d.Dense, &e.Vectors, 1 / float32(math.Sqrt(float64(want)))})
		}
	}
	var numbers numberColumns
	for i := range e.NumberNames.Len() {
		column := d.Column(e.NumberNames.View(i))
		if column == nil || column.Numbers == nil {
			return nil, fmt.Errorf("the model learned from a column of numbers named %q, and this data has none", e.NumberNames.View(i))
		}
		numbers = append(numbers, column.Numbers)
	}
	if count := len(numbers); count > 0 {
		// Any two nodes are alike or unlike in a number, but few share a word:
		// at equal length, one column would outweigh all the text.
		spread := count
		if sparse, dense := e.Widths(); sparse+dense > count {
			spread += 8
		}
		parts = append(parts, scaledRows{numbers, &e.Numbers, 1 / float32(math.Sqrt(float64(spread)))})
	}
	return matrix.Beside(parts...), nil
}

// Validate checks that a stored encoder's parts fit together.
func (e *Encoder) Validate() error {
	if len(e.Terms.Scales) != e.Terms.Names.Len() || len(e.Features.Scales) != e.Features.Names.Len() ||
		!e.Numbers.valid(e.NumberNames.Len()) || !e.Vectors.valid(len(e.Vectors.Scales)) {
		return errors.New("the encoder's parts differ in length")
	}
	return nil
}
