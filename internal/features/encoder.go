package features

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/modelfile"
)

// Encoder is the sources that a model's networks learned from.
type Encoder struct {
	sources []chosen
	guessed Width // stands for the given sources in an estimate
}

type chosen struct {
	Source
	kind
}

// New chooses the sources for c.Data.
func New(c Choice) (*Encoder, error) {
	e := &Encoder{guessed: c.Given}
	for _, k := range kinds {
		if k.given && c.Data == nil {
			continue
		}
		source := k.new()
		wanted, err := source.Choose(&c)
		if err != nil {
			return nil, err
		}
		if wanted {
			e.sources = append(e.sources, chosen{source, k})
			c.Given = e.Given()
		}
	}
	return e, nil
}

// Given is the width of the user's own attributes.
func (e *Encoder) Given() Width {
	width := e.guessed
	for _, s := range e.sources {
		if s.given {
			width = width.plus(s.Width())
		}
	}
	return width
}

// Plan adds the memory that Encode takes, and completes the shape with the width of its result.
func (e *Encoder) Plan(shape Shape, fitting bool, p *memory.Plan) Shape {
	if shape.Width = e.guessed; e.guessed.Sparse > 0 {
		new(words).Plan(shape, fitting, p)
	}
	for _, s := range e.sources {
		s.Plan(shape, fitting, p)
		shape.Width = shape.plus(s.Width())
	}
	return shape
}

// Encode sets in.Sparse and in.Dense.
func (e *Encoder) Encode(ctx context.Context, in *Input) error {
	for _, s := range e.sources {
		if s.Width() == (Width{}) { // format 1 lists the given sources even if they are empty
			continue
		}
		in.Budget.FreeGarbage()
		if err := s.Add(ctx, in); err != nil {
			return err
		}
		if s.given {
			in.Given = in.Dense
		}
	}
	return nil
}

// Bind ties the sources' arrays to a model file.
func (e *Encoder) Bind(b *modelfile.Binder) {
	for _, s := range e.sources {
		s.Bind(b)
	}
}

// Validate checks that a stored encoder's parts fit together.
func (e *Encoder) Validate() error {
	var before Width
	for _, s := range e.sources {
		if !s.Valid(before) {
			return fmt.Errorf("its input of %s is not whole", s.name)
		}
		before = before.plus(s.Width())
	}
	return nil
}

// Stored describes a source in a model file.
type Stored struct {
	Kind     string          `json:"kind"`
	Settings json.RawMessage `json:"settings"`
}

// Describe lists the sources for a model file.
func (e *Encoder) Describe() ([]Stored, error) {
	stored := make([]Stored, len(e.sources))
	for i, s := range e.sources {
		settings, err := json.Marshal(s.Source)
		if err != nil {
			return nil, err
		}
		stored[i] = Stored{s.name, settings}
	}
	return stored, nil
}

// Restore is the encoder that was described, ready for Bind.
func Restore(stored []Stored) (*Encoder, error) {
	e, later := &Encoder{}, kinds
	for _, s := range stored {
		at := slices.IndexFunc(later, func(k kind) bool { return k.name == s.Kind })
		if at < 0 {
			return nil, fmt.Errorf("its input %q is unknown or out of place", s.Kind)
		}
		source := later[at].new()
		if err := json.Unmarshal(s.Settings, source); err != nil {
			return nil, err
		}
		e.sources, later = append(e.sources, chosen{source, later[at]}), later[at+1:]
	}
	return e, nil
}
