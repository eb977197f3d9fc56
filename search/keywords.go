package search

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/list"
	disk "github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/base/tally"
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
	first := int32(e.corpus.Index.Terms.Len())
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
	return !isDigits(word) && !lexicon.IsStopWord(word)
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
	defer s.keywords.Clear()
	nodes = keywordSample(nodes)
	for _, v := range nodes {
		e.addKeywords(&s.keywords, v, 1)
		// A fit names its communities here, within its memory limit. A search keeps its pages.
		if disk.Done(&e.corpus.Index.NodeTerms, int(v), int(v)+1); e.corpus.Data.Sparse != nil {
			disk.Done(e.corpus.Data.Sparse, int(v), int(v)+1)
		}
	}
	return e.distinctive(s, keywordCounts{&s.keywords, len(nodes)}, keywordCounts{}, n)
}

// keywordCounts says how many of some nodes have each keyword.
type keywordCounts struct {
	*tally.Tally
	nodes int
}

func (c keywordCounts) share(keyword int32) float64 {
	if c.nodes == 0 {
		return 0
	}
	return float64(c.Sums[keyword]) / float64(c.nodes)
}

// keywordSample is what a large set is judged by.
func keywordSample(nodes []int32) []int32 {
	const mostRead = 2000
	if len(nodes) > mostRead {
		return list.Pick(nodes, evenly(len(nodes), mostRead))
	}
	return nodes
}

// countKeywords counts into an empty tally.
func (e *Engine) countKeywords(counts *tally.Tally, nodes []int32) keywordCounts {
	nodes = keywordSample(nodes)
	for _, v := range nodes {
		e.addKeywords(counts, v, 1)
	}
	return keywordCounts{counts, len(nodes)}
}

// distinctive picks the n keywords that add most to the divergence of some nodes'
// keywords from the whole graph's, leaving out what only one of several has. The
// keywords of an enclosing community, if any, raise the bar.
func (e *Engine) distinctive(s *scratch, counts, enclosing keywordCounts, n int) []string {
	keywords := s.atLeast(counts.Tally, float32(min(2, counts.nodes)))
	s.scored = s.scored[:0]
	for _, keyword := range keywords {
		usual := max(enclosing.share(keyword), float64(len(e.postings(keyword)))/float64(e.corpus.Data.Nodes()))
		if share := counts.share(keyword); share > usual*1.001 {
			s.scored = append(s.scored, scoredKeyword{keyword, share * math.Log(share/usual)})
		}
	}
	return e.bestKeywords(s.scored, n, "")
}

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
