package search

import (
	"github.com/kith/kith/dataset"
	disk "github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// The index's matrices are on disk if those that they come from are.

// indexTerms sets nodeTerms to the sum of text and names, and termNodes.
func (x *Index) indexTerms(text, names *weighing) error {
	w := disk.NewSparseWriter(disk.SpaceOf(text.m.Indices), text.m.Rows(), x.terms.Len(), len(text.m.Indices)+len(names.m.Indices))
	var sum scores
	for v := range disk.Rows(text.m) {
		sum.resize(0)
		sum.appendUnion(text.row(v), names.row(v), add)
		w.Append(sum.nodes, sum.values)
	}
	byNode, err := w.Matrix()
	if err != nil {
		return err
	}
	byTerm, err := disk.Transpose(byNode)
	if err == nil {
		x.nodeTerms, x.termNodes = *byNode, *byTerm
	}
	return err
}

// invert gives the postings of some text, whose terms have the given places, or
// nil if it has no words.
func (x *Index) invert(text *dataset.Keywords, places []int32) (*matrix.Sparse, error) {
	if text.Terms.Len() == 0 {
		return nil, nil
	}
	return newWeighing(text.Counts, places).transpose(x.terms.Len())
}

// indexFeatures sets featureNodes.
func (x *Index) indexFeatures(data *dataset.Dataset) error {
	if data.Sparse == nil || data.SparseNames.Len() == 0 {
		x.featureNodes = matrix.Sparse{Cols: data.Nodes(), Offsets: make([]int64, data.SparseNames.Len()+1)}
		return nil
	}
	byFeature, err := newWeighing(data.Sparse, nil).transpose(data.Sparse.Cols)
	if err == nil {
		x.featureNodes = *byFeature
	}
	return err
}

// weighing gives a matrix's positive entries in units of their mean, so that
// counts and TF-IDF weights grade alike, and with BM25's discount for long rows.
type weighing struct {
	m                          *matrix.Sparse
	places                     []int32 // if set, the number to give each column
	total, entries, filledRows float64
	last                       scores
}

func newWeighing(m *matrix.Sparse, places []int32) *weighing {
	w := &weighing{m: m, places: places}
	for row := range disk.Rows(m) {
		length, entries := w.measure(row)
		w.total, w.entries, w.filledRows = w.total+length, w.entries+entries, w.filledRows+min(entries, 1)
	}
	return w
}

// transpose gives the weighed entries column by column.
func (w *weighing) transpose(cols int) (*matrix.Sparse, error) {
	writer := disk.NewSparseWriter(disk.SpaceOf(w.m.Indices), w.m.Rows(), cols, len(w.m.Indices))
	for v := range disk.Rows(w.m) {
		row := w.row(v)
		writer.Append(row.nodes, row.values)
	}
	byRow, err := writer.Matrix()
	if err != nil {
		return nil, err
	}
	defer disk.FreeSparse(byRow)
	return disk.Transpose(byRow)
}

func (w *weighing) measure(row int) (length, entries float64) {
	_, values := w.m.Row(row)
	for _, value := range values {
		if value > 0 {
			length, entries = length+float64(value), entries+1
		}
	}
	return length, entries
}

// row is valid until the next call.
func (w *weighing) row(row int) scores {
	length, _ := w.measure(row)
	scale := w.entries / w.total / (1 - lengthEffect + lengthEffect*length*w.filledRows/w.total)
	cols, values := w.m.Row(row)
	w.last.resize(0)
	for i, col := range cols {
		if w.places != nil {
			col = w.places[col]
		}
		if values[i] > 0 {
			w.last.append(col, max(leastFrequency, float32(float64(values[i])*scale)))
		}
	}
	return w.last
}
