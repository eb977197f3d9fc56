package search

import (
	"slices"
	"sort"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// withPrefix is the range of a sorted list that starts with prefix.
func withPrefix(list *dataset.Strings, prefix string) (lo, hi int) {
	lo = sort.Search(list.Len(), func(i int) bool { return list.View(i) >= prefix })
	return lo, lo + sort.Search(list.Len()-lo, func(i int) bool { return !strings.HasPrefix(list.View(lo+i), prefix) })
}

func findSorted(list *dataset.Strings, s string) (at int32, found bool) {
	i, found := sort.Find(list.Len(), func(i int) int { return strings.Compare(s, list.View(i)) })
	return int32(i), found
}

// appendTerm appends a stem's term, if it has one.
func (x *Index) appendTerm(terms []int32, stem string) []int32 {
	if term, known := findSorted(&x.terms, stem); known {
		return append(terms, term)
	}
	return terms
}

// termsOf lists the terms that fit a slot.
func (x *Index) termsOf(s slot) []int32 {
	terms := x.appendTerm(nil, s.term)
	if s.plural != "" {
		terms = x.appendTerm(terms, s.plural)
	}
	switch {
	case s.inside && len(s.folded) > 1:
		terms = append(terms, list.Pick(x.spellingTerms, x.containing(s.folded))...)
	case s.prefix:
		lo, hi := withPrefix(&x.spellings, s.folded)
		terms = append(terms, x.spellingTerms[lo:hi]...)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// match finds the nodes that a leaf with the phrase p matches, graded up to 1.
func (s *searcher) match(e *expression, p phrase) (scores, error) {
	if err := s.checkLength(e, p); err != nil {
		return scores{}, err
	}
	if e.column != "" {
		return s.matchColumn(e, p)
	}
	found, err := s.find(p)
	if err != nil || len(found.nodes) > 0 {
		return grade(found), err
	}
	return s.matchID(e, p), nil
}

func (s *searcher) checkLength(e *expression, p phrase) error {
	if len(p) > MaxQueryTerms {
		return s.faultf(e, "this phrase has more than the limit of %d words", MaxQueryTerms)
	}
	return nil
}

// matchID is a leaf's last chance, since numbers and signs are not indexed.
func (s *searcher) matchID(e *expression, p phrase) scores {
	if v, ok := findString(&s.Data.IDs, e.text); ok {
		return scores{[]int32{v}, []float32{1}}
	}
	s.explainMiss(e, p)
	return scores{}
}

// find gives how often each node has p in its text, names, id and named features.
// The text of its papers is theirs, and does not count.
func (s *searcher) find(p phrase) (scores, error) {
	own := s.idsAnd(func(c *dataset.Column) bool {
		return isIndexed(c) && (s.Index.termRecords == nil || !s.records.isJoinedIn(c))
	})
	found, err := s.matchText(p, &s.Index.termNodes, own, len(own) == len(s.idsAnd(isIndexed)))
	if err != nil {
		return found, err
	}
	byID, err := s.lookUp(p)
	return found.union(byID, add).union(s.matchFeatures(p), add), err
}

// grade turns frequencies into BM25 scores, scaled so that a quarter of the
// matches get 1. Scaling to the very best would let one node that repeats the
// word belittle all others, and cost up to 2 points.
func grade(frequencies scores) scores {
	const sampleSize = 1024
	if len(frequencies.nodes) == 0 {
		return frequencies
	}
	var sample []float32
	for i := 0; i < len(frequencies.values); i += 1 + len(frequencies.values)/sampleSize {
		sample = append(sample, frequencies.values[i])
	}
	slices.Sort(sample)
	bm25 := func(frequency float32) float32 { return frequency / (frequency + saturation) }
	full := bm25(sample[len(sample)*3/4])
	grades := make([]float32, len(frequencies.values))
	for i, frequency := range frequencies.values {
		grades[i] = min(1, bm25(frequency)/full)
	}
	return scores{frequencies.nodes, grades}
}

func isIndexed(c *dataset.Column) bool { return c.Role == dataset.Text || c.Role == dataset.Name }

// idsAnd lists the ids, and the cells of the wanted columns.
func (s *searcher) idsAnd(wanted func(*dataset.Column) bool) []*dataset.Strings {
	columns := []*dataset.Strings{&s.Data.IDs}
	for i := range s.Data.Columns {
		if c := &s.Data.Columns[i]; wanted(c) {
			columns = append(columns, &c.Cells)
		}
	}
	return columns
}

// matchText finds p in some or all of the columns that postings were made from.
// Those have no positions, so the rows that have all of p's words are read again
// where the order or the column matters.
func (s *searcher) matchText(p phrase, postings *matrix.Sparse, columns []*dataset.Strings, areAll bool) (scores, error) {
	found := s.withAllWords(p, postings, func(terms []int32) []int32 { return terms })
	if len(p) == 1 && areAll {
		return found, nil
	}
	return s.reread(found, p, columns)
}

// withAllWords finds the nodes that have every word of p, in any order. Those
// that have a term are the given rows of postings.
func (s *searcher) withAllWords(p phrase, postings *matrix.Sparse, rowsOf func(terms []int32) []int32) (found scores) {
	for i, slot := range p {
		if having := s.sumRows(postings, rowsOf(s.Index.termsOf(slot))); i == 0 {
			found = having
		} else {
			found = found.intersection(having, smaller)
		}
	}
	return found
}

// sumRows adds up some rows of a matrix over the nodes.
func (s *searcher) sumRows(m *matrix.Sparse, rows []int32) scores {
	if len(rows) == 1 {
		return rowScores(m, int(rows[0]))
	}
	s.scratch.nodes.Reserve(m.Cols) // records may outnumber the nodes
	for _, row := range rows {
		addScores(&s.scratch.nodes, rowScores(m, int(row)))
	}
	return s.scratch.drain(&s.scratch.nodes, 0)
}

// reread keeps the nodes that have p in one of the columns.
func (s *searcher) reread(nodes scores, p phrase, columns []*dataset.Strings) (scores, error) {
	keep := make([]bool, len(nodes.nodes))
	finders := make([]*phraseFinder, parallel.Workers(s.options.Threads))
	err := parallel.Try(s.ctx, s.options.Threads, len(keep), 512, func(worker, lo, hi int) error {
		if finders[worker] == nil {
			finders[worker] = p.finder()
		}
		for i := lo; i < hi; i++ {
			keep[i] = slices.ContainsFunc(columns, func(c *dataset.Strings) bool { return finders[worker].in(c.View(int(nodes.nodes[i]))) })
		}
		return nil
	})
	return nodes.filter(func(i int) bool { return keep[i] }), err
}

// matchFeatures finds the nodes that have a feature with p in its name.
func (s *searcher) matchFeatures(p phrase) scores {
	x, names := s.Index, &s.Data.SparseNames
	if len(p) == 0 || names.Len() == 0 {
		return scores{}
	}
	finder := p.finder()
	found := s.sumRows(&x.featureNodes, s.featuresWith(x.termsOf(p[0]), func(name string) bool { return len(p) == 1 || finder.in(name) }))
	if len(found.nodes) > 0 || len(p) == 1 {
		return found
	}

	// A bag of words has lost their order.
	found = s.withAllWords(p, &x.featureNodes, func(terms []int32) []int32 {
		return s.featuresWith(terms, func(name string) bool { return len(slices.Collect(lexicon.Tokens(name))) == 1 })
	})
	if len(found.nodes) > 0 {
		s.notef("Features have no word order, so a phrase that names none matches the nodes that have all its words.")
	}
	return found
}

// featuresWith lists the features that have one of the terms in an accepted name.
func (s *searcher) featuresWith(terms []int32, accepts func(name string) bool) (features []int32) {
	for _, term := range terms {
		features = append(features, rowScores(&s.Index.termFeatures, int(term)).nodes...)
	}
	slices.Sort(features)
	return slices.DeleteFunc(slices.Compact(features), func(f int32) bool { return !accepts(s.Data.SparseNames.View(int(f))) })
}

// findString looks for value as it is, and then in any letter case.
func findString(list *dataset.Strings, value string) (at int32, found bool) {
	for i := range int32(list.Len()) {
		switch s := list.View(int(i)); {
		case s == value:
			return i, true
		case !found && strings.EqualFold(s, value):
			at, found = i, true
		}
	}
	return at, found
}

// faultf blames a leaf of the query.
func (s *searcher) faultf(e *expression, format string, args ...any) *InputError {
	err := invalidf(format, args...)
	err.Query, err.Offset = s.query, e.offset
	return err
}
