package search

import (
	"math"
	"slices"

	"github.com/kith/kith/internal/base/tally"
)

// What a keyword needs to lend relevance.
const (
	leastUsers   = 2 // that are relevant
	leastLending = 0.05
)

// lendingScore is how far a keyword's users, with so much relevance in all, are beyond chance.
func lendingScore(relevance float64, users int, chance float64) float64 {
	const doubt = 2 // irrelevant users that every keyword is assumed to have as well: 0.2 points
	return (relevance/float64(users+doubt) - chance) / (1 - chance)
}

// lenders lists the keywords whose users are relevant beyond chance, such as
// "hamradio" for radio, each scored with how much. They earn 2 to 19 points.
func (s *searcher) lenders(linked *tally.Tally) (lenders []scoredKeyword) {
	const leastSupport = 0.1 // the relevance that makes a user count: 0.2 points
	sums, support := &s.scratch.keywords, &s.scratch.support
	defer sums.Clear()
	defer support.Clear()
	nodes := linked.Seen()
	s.warmKeywords(s.scratch, nodes)
	var total float64
	for _, v := range nodes {
		r := linked.Sums[v]
		total += float64(r)
		if s.addKeywords(sums, v, r); r >= leastSupport {
			s.addKeywords(support, v, 1)
		}
	}
	chance := total / float64(s.Data.Nodes())
	for _, keyword := range s.scratch.atLeast(support, leastUsers) {
		if score := lendingScore(float64(sums.Sums[keyword]), len(s.postings(keyword)), chance); score >= leastLending && s.isTelling(keyword) {
			lenders = append(lenders, scoredKeyword{keyword, score})
		}
	}
	return lenders
}

// confirmByPapers keeps the lenders that several of the matching papers have,
// and scores them by their papers. Among people, any word of one paper has all
// its authors as users.
func (s *searcher) confirmByPapers(lenders []scoredKeyword, papers []int32) []scoredKeyword {
	matching := s.scratch.nodes.Reserve(s.records.count)
	defer matching.Clear()
	matching.AddEach(papers, 1)
	chance := float64(len(papers)) / float64(s.records.count+1)
	var kept []scoredKeyword
	for _, k := range lenders {
		if int(k.keyword) >= s.Index.terms.Len() {
			continue
		}
		users, count := rowScores(s.Index.termRecords, int(k.keyword)).nodes, 0.0
		for _, paper := range users {
			count += float64(matching.Sums[paper])
		}
		if k.score = lendingScore(count, len(users), chance); count >= leastUsers && k.score >= leastLending {
			kept = append(kept, k)
		}
	}
	return kept
}

// blend joins the evidence of links to that of vocabulary, which is the lenders
// and kindred words that a node uses. Either is weak alone, and strong where the
// other agrees. It gives the nodes that reach the bar.
func (s *searcher) blend(linked *tally.Tally, lenders []scoredKeyword, kindred scores, bar float32) scores {
	const (
		// A node with more keywords than this needs more of them to be telling.
		// Without that, the fields of vis grow by half and gain no match.
		shortText = 20
		// More keywords than this, being off the topic, take from what weak links say: 0.3 points.
		nameOnly = 2
	)
	evidence := &s.scratch.nodes
	evidence.AddEach(kindred.nodes, float32(-math.Log1p(-kinship)))
	for _, k := range lenders {
		evidence.AddEach(s.postings(k.keyword), float32(-math.Log1p(-math.Sqrt(k.score))))
	}
	for _, v := range evidence.Seen() { // a loop of its own, so that the cache misses overlap
		evidence.Sums[v] *= shortText / max(shortText, s.keywordCount(v))
	}
	for _, v := range evidence.Seen() {
		links, words := linked.Sums[v], float32(1-math.Exp(float64(-evidence.Sums[v])))
		evidence.Sums[v] = sqrt(links*sqrt(links*words))/2 + words/4
	}
	for i, v := range kindred.nodes { // or else applause is a candidate for apple, with no link at all
		linked.Sums[v] = max(0, linked.Sums[v]-kindred.values[i])
	}
	for _, v := range linked.Seen() {
		links := linked.Sums[v]
		evidence.Add(v, links*max(links, nameOnly/max(nameOnly, s.keywordCount(v))))
	}
	return s.scratch.drain(evidence, bar)
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func (s *searcher) keywordCount(v int32) float32 {
	terms, features := s.keywordsOf(v)
	return float32(len(terms) + len(features))
}

// noteRelated reports, for each word of the query, the other keywords that lent
// most to the candidates.
func (s *searcher) noteRelated(candidates []int32) {
	marks := s.scratch.places
	for _, v := range candidates {
		marks[v] = 1
	}
	for _, lenders := range s.lent {
		for i, k := range lenders {
			var users int32
			for _, v := range s.postings(k.keyword) {
				users += marks[v]
			}
			lenders[i].score *= k.score * float64(users-1)
		}
		lenders = slices.DeleteFunc(lenders, func(k scoredKeyword) bool { return k.score <= 0 })
		for _, word := range s.bestKeywords(lenders, keywordsShown, s.query) {
			if !slices.Contains(s.result.Related, word) {
				s.result.Related = append(s.result.Related, word)
			}
		}
	}
	for _, v := range candidates {
		marks[v] = 0
	}
}
