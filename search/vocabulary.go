package search

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/kith/kith/internal/tally"
)

// lenders lists the keywords whose users are relevant beyond chance, such as
// "hamradio" for radio, each scored with how much.
func (s *searcher) lenders(linked *tally.Tally) (lenders []scoredKeyword) {
	const (
		least = 0.1 // of a node's relevance to support a keyword, and of a keyword's score
		doubt = 2   // irrelevant users that every keyword is assumed to have as well
	)
	sums, support := &s.scratch.keywords, &s.scratch.support
	defer sums.Clear()
	defer support.Clear()
	nodes := linked.Seen()
	s.warmKeywords(s.scratch, nodes)
	var total float64
	for _, v := range nodes {
		r := linked.Sums[v]
		total += float64(r)
		if s.addKeywords(sums, v, r); r >= least {
			s.addKeywords(support, v, 1)
		}
	}
	chance := total / float64(s.Data.Nodes())
	for _, keyword := range s.scratch.atLeast(support, 2) {
		users := float64(len(s.postings(keyword)))
		if score := (float64(sums.Sums[keyword])/(users+doubt) - chance) / (1 - chance); score >= least && s.isTelling(keyword) {
			lenders = append(lenders, scoredKeyword{keyword, score})
		}
	}
	return lenders
}

// lend adds the evidence of vocabulary to that of links, for the nodes that do
// not match: the lenders that they use, and longer words that start with the
// query's. That is weak evidence alone, and strong where the links agree.
func (s *searcher) lend(linked *tally.Tally, lenders []scoredKeyword, e *expression, matches []int32) error {
	const (
		alone       = 0.4 // the weight of vocabulary by itself, where links weigh 1
		shortLength = 16  // keywords; a node with more needs more of them to be telling
		longerWord  = 0.6 // the score of "cryptography" for crypt
	)
	evidence := &s.scratch.nodes
	if p := newPhrase(e.text, true); len(p) == 1 && !e.prefix && utf8.RuneCountInString(p[0].folded) >= 3 {
		longer, err := s.find(p)
		if err != nil {
			return err
		}
		evidence.AddEach(longer.nodes, float32(-math.Log1p(-longerWord)))
	}
	for _, k := range lenders {
		evidence.AddEach(s.postings(k.keyword), float32(-math.Log1p(-k.score)))
	}
	users := evidence.Release()
	for _, v := range matches {
		evidence.Take(v)
	}
	for _, v := range users { // a loop of its own, so that the cache misses overlap
		terms, features := s.keywordsOf(v)
		evidence.Sums[v] *= shortLength / float32(max(shortLength, len(terms)+len(features)))
	}
	for _, v := range users {
		if sum := evidence.Take(v); sum > 0 {
			words := float32(1 - math.Exp(float64(-sum)))
			linked.Add(v, float32(math.Sqrt(float64(linked.Sums[v]*words)))+alone*words)
		}
	}
	return nil
}

// noteRelated reports the keywords that lend most, other than the query's own.
func (s *searcher) noteRelated(lenders []scoredKeyword) {
	reach := slices.Clone(lenders)
	for i, k := range reach {
		reach[i].score *= k.score * float64(len(s.postings(k.keyword)))
	}
	for _, word := range s.bestKeywords(reach, keywordsShown, s.query) {
		if !slices.Contains(s.result.Related, word) {
			s.result.Related = append(s.result.Related, word)
		}
	}
}
