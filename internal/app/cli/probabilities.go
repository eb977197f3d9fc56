package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/kith/kith"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/matrix"
)

// membershipFields lists all of a node's communities, where seeds have several labels.
func membershipFields(c *kith.Contents) []formats.NodeField {
	if c.Memberships == nil {
		return nil
	}
	return []formats.NodeField{{Field: formats.TextField("communities"), Of: func(v int32) formats.Value {
		var names []string
		for _, community := range c.Memberships.Of(v) {
			names = append(names, c.Communities.Names[community])
		}
		return formats.Text(strings.Join(names, "; "))
	}}}
}

// probabilities come from the model as it was saved: its networks need every
// column that they learned from, whatever --ignore leaves out of the result.
func (a *app) probabilities(ctx context.Context, path string) (matrix.Rows, error) {
	model, err := a.openModelAsSaved(path)
	if err != nil {
		return nil, err
	}
	defer model.Close()
	rows, err := model.Probabilities(ctx, a.threads)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

// probabilityFields has one for each community, and one for what they leave over
// if some nodes resemble no seed.
func probabilityFields(c *kith.Contents, rows matrix.Rows) (fields []formats.NodeField) {
	row, held := make([]float32, len(c.Communities.Names)), int32(-1)
	add := func(name string, of func() float32) {
		fields = append(fields, formats.NodeField{Field: formats.FloatField(name), Of: func(v int32) formats.Value {
			if !c.Communities.Has(v) {
				return formats.Value{}
			}
			if v != held {
				held, _ = v, rows.ReadRows(row, int(v), int(v)+1) // they are in memory
			}
			return formats.Float(of())
		}})
	}
	for community, name := range c.Communities.Names {
		add("p_"+name, func() float32 { return row[community] })
	}
	if len(c.Summary.Unseeded) > 0 && c.Memberships == nil {
		add("unseeded", func() float32 {
			left := float32(1)
			for _, p := range row {
				left -= p
			}
			return max(0, left)
		})
	}
	return fields
}
