// Package statefile stores a trainer's state, with checksums.
package statefile

import (
	"bytes"
	"io"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/modelfile"
)

type description struct {
	Steps  *int64 `json:"steps"`
	Epochs *int64 `json:"epochs"`
	Notes  any    `json:"notes"`
}

func bind(b *modelfile.Binder, s *gnn.State) {
	modelfile.Bind(b, "weights", &s.Weights)
	modelfile.Bind(b, "mean", &s.Mean)
	modelfile.Bind(b, "square", &s.Square)
	modelfile.BindOptional(b, "beliefs", &s.Beliefs)
}

// Write stores a state, and notes as JSON.
func Write(w io.Writer, s *gnn.State, notes any) error {
	var b modelfile.Binder
	bind(&b, s)
	return modelfile.Write(w, description{&s.Steps, &s.Epochs, notes}, b.Tensors())
}

// Read gives the state in what Write wrote, whose memory it shares, and
// decodes the notes through the pointer notes.
func Read(contents []byte, notes any) (*gnn.State, error) {
	file, err := modelfile.Parse(contents)
	if err != nil {
		return nil, err
	}
	if err := file.Verify(bytes.NewReader(contents)); err != nil {
		return nil, err
	}
	s, b := &gnn.State{}, file.Binder()
	if bind(b, s); b.Err() != nil {
		return nil, b.Err()
	}
	return s, file.Describe(&description{&s.Steps, &s.Epochs, notes})
}
