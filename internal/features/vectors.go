package features

import (
	"context"
	"fmt"
	"math"

	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/modelfile"
)

// vectors is Dataset.Dense.
type vectors struct {
	Plain   bool `json:"plain,omitempty"`
	scaling scaling
}

func (v *vectors) Choose(c *Choice) (wanted bool, err error) {
	if c.Data.Dense == nil {
		return false, nil
	}
	if _, cols := c.Data.Dense.Shape(); c.Plain {
		v.Plain, v.scaling = true, identityScaling(cols)
	} else {
		v.scaling, err = newScaling(c.Data.Dense)
	}
	return true, err
}

func (v *vectors) Width() Width { return Width{Dense: len(v.scaling.scales)} }

func (*vectors) Plan(Shape, bool, *memory.Plan) {} // they are scaled as they are read

func (v *vectors) Add(_ context.Context, in *Input) error {
	given, want := in.Data.Dense, v.Width().Dense
	if given == nil {
		return fmt.Errorf("the model learned from vectors of %d features, and this data has none", want)
	}
	if _, cols := given.Shape(); cols != want {
		return fmt.Errorf("the model learned from vectors of %d features, and this data has %d", want, cols)
	}
	if !v.Plain {
		given = scaledRows{given, &v.scaling, 1 / float32(math.Sqrt(float64(want)))}
	}
	in.addDense(given)
	return nil
}

func (v *vectors) Bind(b *modelfile.Binder) { v.scaling.bind(b, "encoder.vectors") }

func (v *vectors) Valid(Width) bool { return v.scaling.valid(v.Width().Dense) }
