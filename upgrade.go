package kith

import (
	"encoding/json"
	"fmt"

	"github.com/kith/kith/internal/features"
	"github.com/kith/kith/internal/modelfile"
)

// This file reads what format 1 stored differently. The models in
// testdata/version1 stand for those that users have.

// upgradeDescription lists the inputs, which format 1 left to flags and to the tensors that are present.
func upgradeDescription(container *modelfile.File, d *description) error {
	var old struct {
		Plain      bool `json:"plain_scaling"`
		Structural bool `json:"structural"`
	}
	err := container.Describe(&old)
	settings := json.RawMessage(fmt.Sprintf(`{"plain": %t}`, old.Plain))
	add := func(kind string, present bool) {
		if present {
			d.Inputs = append(d.Inputs, features.Stored{Kind: kind, Settings: settings})
		}
	}
	add("words", true)
	add("vectors", true)
	add("numbers", true)
	add("topics", container.Binder().Present("topics.directions", false))
	add("structure", old.Structural)
	return err
}
