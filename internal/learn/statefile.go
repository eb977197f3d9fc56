package learn

import (
	"bytes"
	"io"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/modelfile"
)

type stateDescription struct {
	Steps  *int64 `json:"steps"`
	Epochs *int64 `json:"epochs"`
	Notes  any    `json:"notes"`
}

func bindState(b *modelfile.Binder, s *gnn.State) {
	modelfile.Bind(b, "weights", &s.Weights)
	modelfile.Bind(b, "mean", &s.Mean)
	modelfile.Bind(b, "square", &s.Square)
	modelfile.BindOptional(b, "beliefs", &s.Beliefs)
}

// WriteState stores a trainer's state with checksums, and notes as JSON.
func WriteState(w io.Writer, s *gnn.State, notes any) error {
	var b modelfile.Binder
	bindState(&b, s)
	return modelfile.Write(w, stateDescription{&s.Steps, &s.Epochs, notes}, b.Tensors())
}

// ReadState gives the state in what WriteState wrote, whose memory it shares, and
// decodes the notes through the pointer notes.
func ReadState(contents []byte, notes any) (*gnn.State, error) {
	file, err := modelfile.Parse(contents)
	if err != nil {
		return nil, err
	}
	if err := file.Verify(bytes.NewReader(contents)); err != nil {
		return nil, err
	}
	s, b := &gnn.State{}, file.Binder()
	if bindState(b, s); b.Err() != nil {
		return nil, b.Err()
	}
	return s, file.Describe(&stateDescription{&s.Steps, &s.Epochs, notes})
}
