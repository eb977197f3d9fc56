package search

import (
	"context"
	"math"
	"strings"
	"sync"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// Index finds nodes by the words of their text, names, ids and named features.
// Its tables are flat, so that a model file can be mapped and used as it lies.
// The matrices over nodes and records hold BM25's length-normalised frequencies.
type Index struct {
	PageRank []float64 // each node's, over the whole graph and along the links' direction

	terms         dataset.Strings // in ascending order
	words         dataset.Strings // each term as it is shown
	spellings     dataset.Strings // every known word without case and accents, in ascending order
	spellingTerms []int32         // the term of each

	nodeTerms    matrix.Sparse  // node × term, from text, names and the ids that describe their nodes
	termNodes    matrix.Sparse  // its transpose
	termIDs      *matrix.Sparse // term × node, from other ids; may be nil
	termRecords  *matrix.Sparse // term × paper or link; nil unless those have text
	termFeatures matrix.Sparse  // term × the named features that have it in their name
	featureNodes matrix.Sparse  // feature × node

	leaders leaders   // by PageRank, so that a search with no query need not sort; may be empty
	inflow  []float32 // each node's links' weights, each divided by √degree of its far end

	sieving sync.Once
	sieve   *sieve // of spellings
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
	x := &Index{inflow: inflow(data.Graph, threads)}
	if err := x.indexWords(ctx, data, keywords, threads); err != nil {
		return nil, err
	}
	if err := x.indexFeatures(data); err != nil {
		return nil, err
	}
	if x.PageRank, err = pageRank(ctx, data.Graph, data.Arcs, nil, threads); err != nil {
		return nil, err
	}
	x.leaders = newLeaders(data.Graph, leadingNodes(data, x.PageRank))
	return x, nil
}

// indexWords makes the vocabulary, and the tables that have a row or column for each term.
func (x *Index) indexWords(ctx context.Context, data *dataset.Dataset, text *dataset.Keywords, threads int) (err error) {
	var nameColumns, idColumns []*dataset.Strings
	if IDsDescribe(data, text) {
		nameColumns = append(nameColumns, idWords(data))
	} else {
		idColumns = append(idColumns, idWords(data))
	}
	for i := range data.Columns {
		if data.Columns[i].Role == dataset.Name {
			nameColumns = append(nameColumns, &data.Columns[i].Cells)
		}
	}
	count := func(rows int, columns ...*dataset.Strings) (counted *dataset.Keywords) {
		if err == nil {
			counted, err = dataset.NewKeywords(ctx, rows, columns, threads)
		}
		return counted
	}
	features, ids := count(data.SparseNames.Len(), &data.SparseNames), count(data.Nodes(), idColumns...)
	texts := recordsOf(data).texts()
	names, records := count(data.Nodes(), nameColumns...), count(recordCount(data)*min(len(texts), 1), texts...)
	if err != nil {
		return err
	}
	places := x.mergeVocabularies(text, features, names, records, ids)
	features.Counts.Cols, features.Counts.Indices = x.terms.Len(), list.Pick(places[1], features.Counts.Indices)
	x.termFeatures = *features.Counts.Transpose()
	if x.termRecords, err = x.invert(records, places[3]); err != nil {
		return err
	}
	if x.termIDs, err = x.invert(ids, places[4]); err != nil {
		return err
	}
	return x.indexTerms(newWeighing(text.Counts, places[0]), newWeighing(names.Counts, places[2]))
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
	places := mergeSorted(&x.terms, terms, func(p, i int) { x.words.Append(parts[p].Words.View(i)) })
	mergeSorted(&x.spellings, spellings, func(p, i int) {
		x.spellingTerms = append(x.spellingTerms, places[p][parts[p].SpellingTerms[i]])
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
