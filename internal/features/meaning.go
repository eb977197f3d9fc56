package features

import (
	"context"
	"errors"
	"slices"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/matrix"
)

// meaning is the vectors that a pretrained encoder gives the nodes' text, less
// what all of them share.
type meaning struct {
	mean []float32
}

func (m *meaning) Choose(c *Choice) (bool, error) {
	m.mean = make([]float32, c.MeaningWidth)
	return c.MeaningWidth > 0, nil
}

func (m *meaning) Width() Width { return Width{Dense: len(m.mean)} }

func (*meaning) Plan(Shape, bool, *memory.Plan) {} // they are centred as they are read

func (m *meaning) Add(_ context.Context, in *Input) error {
	if in.Meaning == nil {
		return errors.New("the model learned from the meaning of text, and has none")
	}
	if _, cols := in.Meaning.Shape(); cols != len(m.mean) {
		return errors.New("the model learned from the vectors of another encoder")
	}
	in.addDense(centredRows{in.Meaning, m.mean})
	if !in.Fitting {
		return nil
	}
	var texts float32
	err := matrix.Scan(in.Meaning, func(_ int, block *matrix.Dense) error {
		for row := range slices.Chunk(block.Data, block.Cols) {
			kernel.AddScaled(m.mean, 1, row)
		}
		texts += kernel.Dot(block.Data, block.Data) // a row has length 1, or 0 if there is no text
		return nil
	})
	kernel.Scale(m.mean, 1/max(texts, 1), m.mean)
	return err
}

func (m *meaning) Bind(b *modelfile.Binder) { modelfile.Bind(b, "encoder.meaning.mean", &m.mean) }

func (m *meaning) Valid(Width) bool { return len(m.mean) > 0 }

// centredRows takes a mean off each row that is not empty.
type centredRows struct {
	matrix.Rows
	mean []float32
}

func (c centredRows) ReadRows(dst []float32, lo, hi int) error {
	const length = 0.5 // beside the words' 1, as for topics
	err := c.Rows.ReadRows(dst, lo, hi)
	for row := range slices.Chunk(dst[:(hi-lo)*len(c.mean)], len(c.mean)) {
		if kernel.Dot(row, row) > 0 {
			kernel.AddScaled(row, -1, c.mean)
			kernel.ToLength(row, length, row)
		}
	}
	return err
}
