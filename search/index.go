package search

import (
	"context"
	"errors"
	"math"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// Index finds nodes by the words of their text, names, ids and named features.
type Index struct {
	PageRank []float64 // each node's, over the whole graph
	tables
}

// tables are flat slices only, so that package kith, which reaches them through
// Index, can map them from a model file and have them used as they lie. The
// matrices over nodes hold BM25's length-normalised frequencies.
type tables struct {
	Terms         dataset.Strings // in ascending order
	Words         dataset.Strings // each term as it is shown
	Spellings     dataset.Strings // every known word without case and accents, in ascending order
	SpellingTerms []int32         // the term of each

	NodeTerms    matrix.Sparse // node × term, from text, names and ids
	TermNodes    matrix.Sparse // its transpose
	TermFeatures matrix.Sparse // term × the named features that have it in their name
	FeatureNodes matrix.Sparse // feature × node

	Leaders leaders   // by PageRank, so that a search with no query need not sort; may be empty
	Inflow  []float32 // each node's links' weights, each divided by √degree of its far end
}

// BM25's usual constants (Robertson and Zaragoza, 2009).
const (
	saturation   = 1.2  // k1
	lengthEffect = 0.75 // b
)

// leastFrequency keeps a faint match from rounding to none.
const leastFrequency = 1e-20

// NewIndex indexes data. If the caller has no use of its own for
// [dataset.Dataset.Keywords], keywords may be nil.
func NewIndex(ctx context.Context, data *dataset.Dataset, keywords *dataset.Keywords, threads int) (*Index, error) {
	var err error
	if keywords == nil {
		if keywords, err = data.Keywords(ctx, threads); err != nil {
			return nil, err
		}
	}
	names, err := dataset.NewKeywords(ctx, data.Nodes(), nameColumns(data), threads)
	if err != nil {
		return nil, err
	}
	features, err := dataset.NewKeywords(ctx, data.SparseNames.Len(), []*dataset.Strings{&data.SparseNames}, threads)
	if err != nil {
		return nil, err
	}

	x := &Index{tables: tables{Inflow: inflow(data.Graph, threads)}}
	places := x.mergeVocabularies(keywords, features, names)
	if err := x.indexTerms(newWeighing(keywords.Counts, places[0]), newWeighing(names.Counts, places[2])); err != nil {
		return nil, err
	}
	features.Counts.Cols, features.Counts.Indices = x.Terms.Len(), list.Pick(places[1], features.Counts.Indices)
	x.TermFeatures = *features.Counts.Transpose()
	if err := x.indexFeatures(data); err != nil {
		return nil, err
	}
	if x.PageRank, err = pageRank(ctx, data.Graph, data.Arcs, nil, threads); err != nil {
		return nil, err
	}
	x.Leaders = newLeaders(data.Graph, leadingNodes(data, x.PageRank))
	return x, nil
}

// leadingNodes lists the better half by rank, or as many as fit in about 10 MB.
func leadingNodes(data *dataset.Dataset, ranks []float64) []int32 {
	const mostNodes, mostLinks = 1 << 17, 1 << 21
	nodes := greatest(data.Nodes(), min(data.Nodes()/2, mostNodes), byWeight(ranks, &data.IDs, func(v int32) int32 { return v }))
	links := 0
	for i, v := range nodes {
		if links += data.Graph.Degree(v); links > mostLinks {
			return nodes[:i]
		}
	}
	return nodes
}

// Validate checks that x, perhaps read from a file, can be searched without a
// panic on a graph of the given number of nodes.
func (x *Index) Validate(nodes int) error {
	terms, features := x.Terms.Len(), x.FeatureNodes.Rows()
	if x.Words.Len() != terms || len(x.SpellingTerms) != x.Spellings.Len() || !mapped.AllBelow(x.SpellingTerms, terms) ||
		len(x.PageRank) != nodes || len(x.Inflow) != nodes || !x.Leaders.valid(nodes) ||
		!x.Terms.Valid() || !x.Words.Valid() || !x.Spellings.Valid() ||
		!x.NodeTerms.Valid(nodes, terms) || !validPostings(&x.TermNodes, terms, nodes) ||
		!validPostings(&x.FeatureNodes, features, nodes) || !x.TermFeatures.Valid(terms, features) {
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

// nameColumns are the ids and the Name columns. Ids that are plain numbers are
// left out: they hold no words, and would add a term for every node.
func nameColumns(data *dataset.Dataset) []*dataset.Strings {
	ids := &dataset.Strings{Ends: make([]int64, 0, data.Nodes())}
	for v := range data.Nodes() {
		if id := data.IDs.View(v); isDigits(id) {
			ids.Append("")
		} else {
			ids.Append(id)
		}
	}
	columns := []*dataset.Strings{ids}
	for i := range data.Columns {
		if data.Columns[i].Role == dataset.Name {
			columns = append(columns, &data.Columns[i].Cells)
		}
	}
	return columns
}

func isDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// mergeVocabularies fills in x's vocabulary and returns the place in it of each
// part's terms. A term is shown as the first part that has it shows it.
func (x *Index) mergeVocabularies(parts ...*dataset.Keywords) [][]int32 {
	terms, spellings := make([]*dataset.Strings, len(parts)), make([]*dataset.Strings, len(parts))
	for p, part := range parts {
		terms[p], spellings[p] = &part.Terms, &part.Spellings
	}
	places := mergeSorted(&x.Terms, terms, func(p, i int) { x.Words.Append(parts[p].Words.View(i)) })
	mergeSorted(&x.Spellings, spellings, func(p, i int) {
		x.SpellingTerms = append(x.SpellingTerms, places[p][parts[p].SpellingTerms[i]])
	})
	return places
}

// mergeSorted appends the union of sorted lists to merged, tells added which
// list and position each string came from, and returns where each one went.
func mergeSorted(merged *dataset.Strings, lists []*dataset.Strings, added func(list, i int)) [][]int32 {
	places := make([][]int32, len(lists))
	for {
		from, least := -1, ""
		for l, list := range lists {
			if i := len(places[l]); i < list.Len() && (from < 0 || list.View(i) < least) {
				from, least = l, list.View(i)
			}
		}
		if from < 0 {
			return places
		}
		if merged.Len() == 0 || merged.View(merged.Len()-1) != least {
			merged.Append(least)
			added(from, len(places[from]))
		}
		places[from] = append(places[from], int32(merged.Len()-1))
	}
}

// outflow is the weight that v's relevance has at each of its neighbours.
func outflow(g *graph.Graph, v int32) float32 { return float32(1 / math.Sqrt(float64(g.Degree(v)))) }

func inflow(g *graph.Graph, threads int) []float32 {
	out, in := make([]float32, g.Nodes()), make([]float32, g.Nodes())
	for v := range out {
		out[v] = outflow(g, int32(v))
	}
	parallel.For(threads, g.Nodes(), 8192, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			var sum float64
			for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
				sum += float64(g.Weight(at)) * float64(out[g.Targets[at]])
			}
			in[v] = float32(min(sum, math.MaxFloat32))
		}
	})
	return in
}
