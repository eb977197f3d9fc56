package meaning

import (
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/modelfile"
)

// Table is the meaning of a dataset.
type Table struct {
	Nodes Vectors
	// Records has rows if the text is that of papers or links. A node's vector is then the mean of its records'.
	Records Vectors
	// Encoded counts the texts that Encode had no earlier vector for. It is not stored.
	Encoded int
}

// Bind ties a table of vectors of so many dimensions to a model file.
func (t *Table) Bind(b *modelfile.Binder, dimensions int) {
	if b.Reading() {
		t.Nodes.Dimensions, t.Records.Dimensions = dimensions, dimensions
	}
	modelfile.Bind(b, "meaning.nodes", &t.Nodes.Bytes)
	modelfile.BindOptional(b, "meaning.records", &t.Records.Bytes)
}

// Valid reports whether t, perhaps read from a file, fits data.
func (t *Table) Valid(data *dataset.Dataset) bool {
	records := data.Papers.Len()
	if records == 0 {
		records = data.LinkDetails.Len()
	}
	return t.Nodes.valid(data.Nodes()) && (t.Records.Bytes == nil || t.Records.valid(records))
}
