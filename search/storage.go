package search

import (
	"errors"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/matrix"
)

// Bind is how package kith stores x in a model file, once data is bound.
func (x *Index) Bind(b *modelfile.Binder, data *dataset.Dataset) {
	modelfile.BindStrings(b, "index.terms", &x.terms)
	modelfile.BindStrings(b, "index.words", &x.words)
	modelfile.BindStrings(b, "index.spellings", &x.spellings)
	modelfile.Bind(b, "index.spellings.terms", &x.spellingTerms)
	modelfile.BindSparse(b, "index.node_terms", &x.nodeTerms, x.terms.Len())
	modelfile.BindSparse(b, "index.term_nodes", &x.termNodes, data.Nodes())
	modelfile.BindSparse(b, "index.feature_nodes", &x.featureNodes, data.Nodes())
	modelfile.BindSparse(b, "index.term_features", &x.termFeatures, x.featureNodes.Rows())
	bindOptional(b, "index.term_ids", &x.termIDs, data.Nodes())
	bindOptional(b, "index.term_records", &x.termRecords, recordCount(data))
	modelfile.Bind(b, "index.pagerank", &x.PageRank)
	modelfile.Bind(b, "index.inflow", &x.inflow)
	if b.Present("index.leaders.offsets", len(x.leaders.Nodes) > 0) {
		modelfile.Bind(b, "index.leaders", &x.leaders.Nodes)
		modelfile.Bind(b, "index.leaders.offsets", &x.leaders.Links.Offsets)
		modelfile.Bind(b, "index.leaders.targets", &x.leaders.Links.Targets)
	}
}

func bindOptional(b *modelfile.Binder, name string, m **matrix.Sparse, cols int) {
	if b.Present(name+".offsets", *m != nil) {
		if b.Reading() {
			*m = &matrix.Sparse{}
		}
		modelfile.BindSparse(b, name, *m, cols)
	}
}

func recordCount(data *dataset.Dataset) int {
	if r := recordsOf(data); r != nil {
		return r.count
	}
	return 0
}

// Validate checks that x, perhaps read from a file, can be searched without a
// panic on a graph of the given number of nodes.
func (x *Index) Validate(nodes int) error {
	terms, features := x.terms.Len(), x.featureNodes.Rows()
	if x.words.Len() != terms || len(x.spellingTerms) != x.spellings.Len() || !mapped.AllBelow(x.spellingTerms, terms) ||
		len(x.PageRank) != nodes || len(x.inflow) != nodes || !x.leaders.valid(nodes) ||
		!x.terms.Valid() || !x.words.Valid() || !x.spellings.Valid() ||
		!x.nodeTerms.Valid(nodes, terms) || !validPostings(&x.termNodes, terms, nodes) ||
		!validPostings(&x.featureNodes, features, nodes) || !x.termFeatures.Valid(terms, features) ||
		x.termIDs != nil && !validPostings(x.termIDs, terms, nodes) ||
		x.termRecords != nil && !validPostings(x.termRecords, terms, x.termRecords.Cols) {
		return errors.New("the keyword index is damaged")
	}
	return nil
}

// validPostings also checks that each row can serve as scores, as it lies.
func validPostings(m *matrix.Sparse, rows, nodes int) bool {
	if !m.Valid(rows, nodes) {
		return false
	}
	// Only the start of a row may fail to ascend.
	faults := 0
	for first := 0; first < len(m.Indices); first += mapped.Page {
		indices, values := list.First(m.Indices[first:], mapped.Page), list.First(m.Values[first:], mapped.Page)
		for i, v := range indices {
			faults += list.OneIf(first+i > 0 && v <= m.Indices[first+i-1]) + list.OneIf(!(values[i] >= leastFrequency))
		}
		mapped.Done(indices)
		mapped.Done(values)
	}
	for row, at := range m.Offsets[:rows] {
		if 0 < at && at < m.Offsets[row+1] {
			faults -= list.OneIf(m.Indices[at] <= m.Indices[at-1])
			mapped.Done(m.Indices[at-1 : at+1])
		}
	}
	return faults == 0
}
