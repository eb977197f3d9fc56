package meaning

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/scratch"
)

// Texts is what a dataset has to encode.
type Texts struct {
	Count int
	at    func(i int) string
	// owners lists a text's nodes. It is nil if text i is node i's own.
	owners func(i int32) []int32
}

// ErrNoText says that a dataset has nothing to encode.
var ErrNoText = errors.New("meaning needs text, and the data has no text column, worded features, names or worded ids")

// TextsOf takes the first of these that data has: its papers' text, its Text
// columns, the names of its features, its links' text, its nodes' names, their ids.
// Names of people would group them by origin, so they are a last resort.
// withIDs puts each node's id before its Text columns.
func TextsOf(data *dataset.Dataset, withIDs bool) (Texts, error) {
	nodes, text, papers, links := data.Nodes(), joined(data.Columns, dataset.Text), data.Papers, data.LinkDetails
	switch {
	case papers.Len() > 0 && joined(papers.Columns, dataset.Text) != nil:
		return Texts{papers.Len(), joined(papers.Columns, dataset.Text), papers.NodesOf}, nil
	case text != nil && withIDs:
		return Texts{Count: nodes, at: func(v int) string { return strings.TrimSuffix(data.IDs.View(v)+": "+text(v), ": ") }}, nil
	case text != nil:
		return Texts{Count: nodes, at: text}, nil
	case data.Sparse != nil && areWords(&data.SparseNames):
		return Texts{Count: nodes, at: func(v int) string { return featureNames(data, v) }}, nil
	case links.Len() > 0 && joined(links.Columns, dataset.Text) != nil:
		ends := func(i int32) []int32 { return []int32{links.Sources[i], links.Targets[i]} }
		return Texts{links.Len(), joined(links.Columns, dataset.Text), ends}, nil
	case joined(data.Columns, dataset.Name) != nil:
		return Texts{Count: nodes, at: joined(data.Columns, dataset.Name)}, nil
	case areWords(&data.IDs):
		return Texts{Count: nodes, at: data.IDs.At}, nil
	}
	return Texts{}, ErrNoText
}

// mostBytes of a cell is far more than any encoder reads.
const mostBytes = 32 << 10

// joined gives a row's cells in the columns of a role, a title first. It is nil if there are none.
func joined(columns []dataset.Column, role dataset.Role) func(int) string {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c dataset.Column) bool { return c.Role != role })
	slices.SortStableFunc(columns, func(a, b dataset.Column) int { return list.OneIf(b.Shown) - list.OneIf(a.Shown) })
	if len(columns) == 0 {
		return nil
	}
	return func(row int) string {
		var text []byte
		for i := range columns {
			cells := &columns[i].Cells
			cell := strings.TrimSpace(cells.View(row))
			if cell != "" && len(text) > 0 {
				text = append(bytes.TrimSuffix(text, []byte(".")), ". "...)
			}
			text = append(text, cell[:min(len(cell), mostBytes)]...)
			mapped.Done(cells.Bytes[cells.Ends[row]-int64(len(cells.View(row))) : cells.Ends[row]])
		}
		return string(text)
	}
}

// featureNames lists a node's features, the weightiest first.
func featureNames(data *dataset.Dataset, v int) string {
	const most = 32 // a text's vector blurs with more
	features, values := data.Sparse.Row(v)
	var names []string
	for _, at := range list.First(list.SortDown(list.Indices[int32](len(values)), func(at int32) float64 { return float64(values[at]) }), most) {
		names = append(names, data.SparseNames.View(int(features[at])))
	}
	scratch.Done(data.Sparse, v, v+1)
	return strings.Join(names, ", ")
}

// areWords reports whether most of some names are words, and not codes such as f123.
func areWords(names *dataset.Strings) bool {
	words := 0
	for _, name := range names.All() {
		words += list.OneIf(strings.ContainsFunc(name, unicode.IsLetter) && !strings.ContainsFunc(name, unicode.IsDigit))
	}
	return 2*words > names.Len()
}
