package learn

import (
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/modelfile"
)

// StateFile is a trainer's state as it is stored, with the JSON of what notes points to.
func StateFile(s *gnn.State, notes any) modelfile.Object {
	return &stateFile{&s.Steps, &s.Epochs, notes, s}
}

type stateFile struct {
	Steps  *int64 `json:"steps"`
	Epochs *int64 `json:"epochs"`
	Notes  any    `json:"notes"`
	state  *gnn.State
}

func (f *stateFile) Bind(b *modelfile.Binder) {
	modelfile.Bind(b, "weights", &f.state.Weights)
	modelfile.Bind(b, "mean", &f.state.Mean)
	modelfile.Bind(b, "square", &f.state.Square)
	modelfile.BindOptional(b, "beliefs", &f.state.Beliefs)
}
