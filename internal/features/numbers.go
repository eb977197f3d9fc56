package features

import (
	"context"
	"fmt"
	"math"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/modelfile"
)

// numbers is the Number columns.
type numbers struct {
	names   dataset.Strings
	scaling scaling
}

func (n *numbers) Choose(c *Choice) (wanted bool, err error) {
	var columns numberColumns
	for _, column := range c.Data.Columns {
		if column.Role == dataset.Number {
			n.names.Append(column.Name)
			columns = append(columns, column.Numbers)
		}
	}
	n.scaling, err = newScaling(columns)
	return len(columns) > 0, err
}

func (n *numbers) Width() Width { return Width{Dense: n.names.Len()} }

func (*numbers) Plan(Shape, bool, *memory.Plan) {} // they are scaled as they are read

func (n *numbers) Add(_ context.Context, in *Input) error {
	var columns numberColumns
	for _, name := range n.names.All() {
		column := in.Data.Column(name)
		if column == nil || column.Numbers == nil {
			return fmt.Errorf("the model learned from a column of numbers named %q, and this data has none", name)
		}
		columns = append(columns, column.Numbers)
	}
	// Any two nodes are alike or unlike in a number, but few share a word:
	// at equal length, one column would outweigh all the text.
	spread := len(columns)
	if in.Sparse != nil || in.Dense != nil {
		spread += 8
	}
	in.addDense(scaledRows{columns, &n.scaling, 1 / float32(math.Sqrt(float64(spread)))})
	return nil
}

func (n *numbers) Bind(b *modelfile.Binder) {
	modelfile.BindStrings(b, "encoder.numbers", &n.names)
	n.scaling.bind(b, "encoder.numbers")
}

func (n *numbers) Valid(Width) bool { return n.names.Valid() && n.scaling.valid(n.names.Len()) }

// numberColumns reads Number columns as a matrix, through asinh: near zero it
// changes little, and it tames the long tails of counts and amounts.
type numberColumns [][]float64

func (c numberColumns) Shape() (rows, cols int) {
	if len(c) == 0 {
		return 0, 0
	}
	return len(c[0]), len(c)
}

func (c numberColumns) ReadRows(dst []float32, lo, hi int) error {
	part := make([]float64, hi-lo)
	for col, numbers := range c {
		if err := mapped.Copy(part, numbers[lo:hi]); err != nil {
			return err
		}
		for row, x := range part {
			dst[row*len(c)+col] = float32(math.Asinh(x))
		}
	}
	return nil
}
