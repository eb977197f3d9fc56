// Package search answers "which communities lead on this topic?" on a graph
// whose nodes have text, names or named features.
//
// A search matches the query, spreads relevance from the matches to find the
// candidates, forms communities of them by one of three methods, and ranks
// those by their members' influence. Apart from one scan of the vocabulary, its
// cost follows the matches and their surroundings, not the size of the graph.
//
// A query is made of words, "phrases", prefix*, column:value, AND, OR, NOT and
// parentheses. Words side by side mean AND. If that finds no community, some
// of three or more are dropped, and in the end they mean OR.
// Letter case, accents and English word endings do not matter.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kith/kith/community"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/matrix"
)

// Corpus is what an Engine searches. None of it may change afterwards.
type Corpus struct {
	Data  *dataset.Dataset
	Index *Index
	// Describer names the communities. Nil means one that finds its phrases when they are first needed.
	Describer *community.Describer

	// From a fitted model. Each may be nil.
	Embeddings *matrix.Dense                                // the hidden layer, for Density
	Tree       *community.Tree                              // to list, to place results in, and for community:NAME
	LastLayer  func(context.Context) (*matrix.Dense, error) // for Options.Paper
	Meaning    *Meaning                                     // to find text in other words
}

// Engine searches a corpus. It is safe for concurrent use.
type Engine struct {
	corpus    Corpus
	records   *records // may be nil
	scratch   *sync.Pool
	centre    func() []float32 // of the embeddings
	textSpace func() textSpace
	paper     atomic.Pointer[paperClusters]
}

// NewEngine prepares to search a corpus, at once and without copying it.
func NewEngine(corpus Corpus) (*Engine, error) {
	data, index := corpus.Data, corpus.Index
	if data == nil || index == nil {
		return nil, errors.New("a search needs a dataset and its index")
	}
	nodes, features := data.Nodes(), data.SparseNames.Len()
	if index.nodeTerms.Rows() != nodes || index.featureNodes.Rows() != features ||
		features > 0 && (data.Sparse == nil || data.Sparse.Cols != features) ||
		index.termRecords != nil && index.termRecords.Cols != recordCount(data) ||
		corpus.Embeddings != nil && corpus.Embeddings.Rows != nodes ||
		!corpus.Meaning.fits(data) ||
		corpus.Tree != nil && len(corpus.Tree.Deepest) != nodes {
		return nil, fmt.Errorf("the index or model is not of this graph of %d nodes and %d named features", nodes, features)
	}
	if corpus.Describer == nil {
		corpus.Describer = community.NewDescriber(data, nil)
	}
	return &Engine{
		corpus:    corpus,
		records:   recordsOf(data),
		scratch:   newScratchPool(nodes, index.terms.Len()+features),
		centre:    sync.OnceValue(func() []float32 { return meanDirection(corpus.Embeddings) }),
		textSpace: sync.OnceValue(func() textSpace { return newTextSpace(corpus.Meaning.Nodes) }),
	}, nil
}

// Search gives the most influential communities for a query. A blank query
// makes every node a candidate, and Density then ranks the corpus's own
// communities. Finding nothing is not an error: the result's notes then say why.
// A fault in the query or options is an [*InputError].
func (e *Engine) Search(ctx context.Context, query string, options Options) (*Result, error) {
	options, err := options.resolve(e.corpus.Embeddings != nil)
	if err != nil {
		return nil, err
	}
	parsed, err := parse(query)
	if err != nil {
		return nil, err
	}

	s := e.newSearcher(ctx, query, options)
	s.openEncoder(parsed)
	start := time.Now()
	err = s.answer(parsed)
	matches := s.result.Matches
	if err == nil && len(s.result.Communities) == 0 {
		err = s.answerLoosely(parsed)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err // and the scratch, perhaps in mid-use, is dropped
	}
	s.noteMeaning(parsed, matches)
	e.scratch.Put(s.scratch)
	s.result.Seconds = time.Since(start).Seconds()
	return s.result, nil
}

// searcher is the state of one search.
type searcher struct {
	*Engine
	Corpus
	ctx     context.Context
	options Options
	query   string
	scratch *scratch

	result        *Result
	hasTopic      bool                 // or else the search surveys the whole graph
	alternatives  []scores             // the relevance of each operand of an OR
	lent          [][]scoredKeyword    // the lenders of each word
	spreadMatches int                  // of the words so far
	leafHits      map[*expression]hits // of the leaves so far, where there are records
	origin        int32                // the node of Options.Around
	meant         meant
}

func (e *Engine) newSearcher(ctx context.Context, query string, options Options) *searcher {
	corpus := e.corpus
	return &searcher{
		Engine: e, Corpus: corpus, ctx: ctx, options: options, query: query,
		scratch: e.scratch.Get().(*scratch), result: &Result{}, leafHits: map[*expression]hits{},
	}
}

func (s *searcher) answer(query *expression) error {
	clear(s.leafHits) // so that their notes come again
	s.alternatives, s.lent, s.spreadMatches, s.result = nil, nil, 0, &Result{
		Query: query.String(), Method: s.options.Method, Rank: s.options.Rank, K: s.options.K, FromTree: s.listsTree(query),
	}
	s.meant = meant{encoder: s.meant.encoder, failure: s.meant.failure}
	s.result.Meaning = s.meant.encoder != nil
	s.hasTopic = query != nil && query.isTopic() || s.options.Around != ""
	pool, err := s.candidates(query)
	if err != nil {
		return err
	}
	var f formed
	if pool.size() > 0 {
		if f, err = s.form(pool); err != nil {
			return err
		}
	}
	if err = s.describeAll(pool, f); err != nil {
		return err
	}
	s.explain(query, pool)
	return nil
}

func (s *searcher) notef(format string, args ...any) {
	if note := english.Sprintf(format, args...); !slices.Contains(s.result.Notes, note) {
		s.result.Notes = append(s.result.Notes, note)
	}
}
