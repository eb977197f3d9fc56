package search

import (
	"iter"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/tally"
)

// A keyword is a term or a named feature. Terms are numbered first.

// keywordsOf lists v's terms, and its features by their own numbers.
func (e *Engine) keywordsOf(v int32) (terms, features []int32) {
	terms, _ = e.corpus.Index.nodeTerms.Row(int(v))
	if e.corpus.Data.SparseNames.Len() > 0 {
		features, _ = e.corpus.Data.Sparse.Row(int(v))
	}
	return terms, features
}

// warmKeywords brings the nodes' keywords into the cache. In a loop that does
// nothing else the misses overlap.
func (e *Engine) warmKeywords(s *scratch, nodes []int32) {
	for _, v := range nodes {
		if terms, _ := e.keywordsOf(v); len(terms) > 0 {
			s.warmed += terms[0]
		}
	}
}

// addKeywords adds a positive amount to each of v's keywords.
func (e *Engine) addKeywords(sums *tally.Tally, v int32, amount float32) {
	terms, features := e.keywordsOf(v)
	sums.AddEach(terms, amount)
	if len(features) == 0 {
		return
	}
	first := int32(e.corpus.Index.terms.Len())
	_, values := e.corpus.Data.Sparse.Row(int(v))
	for i, feature := range features {
		if values[i] > 0 {
			sums.Add(first+feature, amount)
		}
	}
}

// postings lists the nodes that have a keyword.
func (e *Engine) postings(keyword int32) []int32 {
	x := e.corpus.Index
	if feature := int(keyword) - x.terms.Len(); feature >= 0 {
		return rowScores(&x.featureNodes, feature).nodes
	}
	return rowScores(&x.termNodes, int(keyword)).nodes
}

// keywordView is a keyword as it is shown, without a copy.
func (e *Engine) keywordView(keyword int32) string {
	x := e.corpus.Index
	if feature := int(keyword) - x.terms.Len(); feature >= 0 {
		return e.corpus.Data.SparseNames.View(feature)
	}
	return x.words.View(int(keyword))
}

func (e *Engine) isTelling(keyword int32) bool {
	word := e.keywordView(keyword)
	return !isDigits(word) && !lexicon.IsStopWord(word)
}

type scoredKeyword struct {
	keyword int32
	score   float64
}

const keywordsShown = 8

// bestKeywords words the n highest, passing over those that only repeat a known
// text or each other, as "matter" does after "dark matter".
func (e *Engine) bestKeywords(scored []scoredKeyword, n int, known string) []string {
	words, said := make([]string, 0, keywordsShown), map[string]bool{}
	canRepeat := known != "" || e.corpus.Data.SparseNames.Len() > 0 // terms alone are distinct
	sayTerm := func(term string) (isNew bool) {
		isNew, said[term] = !said[term], true
		return isNew
	}
	sayText := func(text string) (isNew bool) {
		for token := range lexicon.Tokens(text) {
			isNew = sayTerm(lexicon.Term(token)) || isNew
		}
		return isNew
	}
	say := func(keyword int32) (isNew bool) {
		if terms := &e.corpus.Index.terms; int(keyword) < terms.Len() {
			return sayTerm(terms.View(int(keyword)))
		}
		return sayText(e.keywordView(keyword))
	}
	sayText(known)
	for keyword := range descending(scored) {
		if len(words) >= n {
			break
		}
		if e.isTelling(keyword) && (!canRepeat || say(keyword)) {
			words = append(words, strings.Clone(e.keywordView(keyword)))
		}
	}
	return words
}

func (k scoredKeyword) compare(other scoredKeyword) int {
	switch {
	case k.score > other.score:
		return -1
	case k.score < other.score:
		return 1
	}
	return int(k.keyword - other.keyword)
}

// descending yields keywords from the highest down, and reorders scored. Few
// are usually wanted, so it sorts only once those have gone.
func descending(scored []scoredKeyword) iter.Seq[int32] {
	const few = 16
	return func(yield func(int32) bool) {
		for i := range scored {
			if rest := scored[i:]; i == few {
				slices.SortFunc(rest, scoredKeyword.compare)
			} else if i < few {
				for j, k := range rest {
					if k.compare(rest[0]) < 0 {
						rest[0], rest[j] = k, rest[0]
					}
				}
			}
			if !yield(scored[i].keyword) {
				return
			}
		}
	}
}
