package search

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/list"
)

// A keyword is a term or a named feature. Terms are numbered first.

// keywordsOf lists v's terms, and its features by their own numbers.
func (e *Engine) keywordsOf(v int32) (terms, features []int32) {
	terms, _ = e.corpus.Index.NodeTerms.Row(int(v))
	if e.corpus.Data.SparseNames.Len() > 0 {
		features, _ = e.corpus.Data.Sparse.Row(int(v))
	}
	return terms, features
}

// addKeywords adds amount to each of v's keywords.
func (e *Engine) addKeywords(sums *accumulator, v int32, amount float32) {
	terms, features := e.keywordsOf(v)
	sums.addEach(terms, amount)
	if len(features) == 0 {
		return
	}
	first := int32(e.corpus.Index.Terms.Len())
	_, values := e.corpus.Data.Sparse.Row(int(v))
	for i, feature := range features {
		if values[i] > 0 {
			sums.add(first+feature, amount)
		}
	}
}

// postings lists the nodes that have a keyword.
func (e *Engine) postings(keyword int32) []int32 {
	x := e.corpus.Index
	if feature := int(keyword) - x.Terms.Len(); feature >= 0 {
		return rowScores(&x.FeatureNodes, feature).nodes
	}
	return rowScores(&x.TermNodes, int(keyword)).nodes
}

// keywordView is a keyword as it is shown, without a copy.
func (e *Engine) keywordView(keyword int32) string {
	x := e.corpus.Index
	if feature := int(keyword) - x.Terms.Len(); feature >= 0 {
		return e.corpus.Data.SparseNames.View(feature)
	}
	return x.Words.View(int(keyword))
}

func (e *Engine) isTelling(keyword int32) bool {
	word := e.keywordView(keyword)
	return !isDigits(word) && !dataset.IsStopWord(word)
}

type scoredKeyword struct {
	keyword int32
	score   float64
}

// Keywords gives up to n keywords that set the given nodes apart from the rest
// of the graph, most telling first.
func (e *Engine) Keywords(nodes []int32, n int) []string {
	s := e.scratch.Get().(*scratch)
	defer e.scratch.Put(s)
	return e.distinctive(e.keywordShares(s, nodes), scores{}, n)
}

// keywordShares is the share of the nodes that has each keyword, leaving out
// what only one of several has. A large set is judged by a sample.
func (e *Engine) keywordShares(s *scratch, nodes []int32) (shares scores) {
	sample := list.Pick(nodes, evenly(len(nodes), 2000))
	for _, v := range sample {
		e.addKeywords(&s.keywords, v, 1)
	}
	shares = newScores(min(2*len(sample), 512))
	s.keywords.drain(func(keyword int32, count float32) {
		if count > 1 || len(sample) == 1 {
			shares.append(keyword, count/float32(len(sample)))
		}
	})
	return shares
}

// distinctive picks the n keywords that add most to the divergence of shares
// from the whole graph's. Those of an enclosing community, if any, raise the bar.
func (e *Engine) distinctive(shares, enclosing scores, n int) []string {
	scored := make([]scoredKeyword, 0, len(shares.nodes))
	for i, around := range enclosing.at(shares.nodes) {
		keyword, share := shares.nodes[i], float64(shares.values[i])
		usual := max(float64(around), float64(len(e.postings(keyword)))/float64(e.corpus.Data.Nodes()))
		if share > usual*1.001 {
			scored = append(scored, scoredKeyword{keyword, share * math.Log(share/usual)})
		}
	}
	return e.bestKeywords(scored, n, "")
}

// bestKeywords words the n highest, passing over those that only repeat a known
// text or each other, as "matter" does after "dark matter".
func (e *Engine) bestKeywords(scored []scoredKeyword, n int, known string) []string {
	words, said := []string{}, map[string]bool{}
	sayTerm := func(term string) (isNew bool) {
		isNew, said[term] = !said[term], true
		return isNew
	}
	sayText := func(text string) (isNew bool) {
		for token := range dataset.Tokens(text) {
			isNew = sayTerm(dataset.Term(token)) || isNew
		}
		return isNew
	}
	say := func(keyword int32) (isNew bool) {
		if terms := &e.corpus.Index.Terms; int(keyword) < terms.Len() {
			return sayTerm(terms.View(int(keyword)))
		}
		return sayText(e.keywordView(keyword))
	}
	sayText(known)
	for keyword := range descending(scored) {
		if len(words) >= n {
			break
		}
		if e.isTelling(keyword) && say(keyword) {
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
