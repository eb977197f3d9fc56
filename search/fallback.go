package search

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
)

// answerLoosely answers a query whose words side by side found no community.
// OR is the last resort, since its commonest word drowns the others.
func (s *searcher) answerLoosely(query *expression) error {
	loose := query.loosened()
	if loose.String() == query.String() {
		return nil
	}
	asked := &Result{} // what is worth saying of the query as it was asked
	s.result = asked
	clear(s.leafHits)
	r, err := s.evaluate(query, scores{}, noSpread)
	if err != nil {
		return err
	}
	if matches := r.matched.nodes; len(matches) > 0 {
		s.notef("%s matches %s: %s.", query, english.Count(len(matches), "node"), s.someOf(matches))
	}
	attempts, err := s.shortenings(query)
	if err != nil {
		return err
	}
	for _, attempt := range append(attempts, loose) {
		if err := s.answer(attempt); err != nil {
			return err
		}
		if len(s.result.Communities) > 0 {
			break
		}
	}
	notes := slices.Concat(asked.Notes, s.result.Notes)
	s.result.Notes = nil
	s.notef("No community matches %s, so these results are for %s.", query, s.result.Query)
	for _, note := range notes {
		s.notef("%s", note)
	}
	if s.result.Suggestions == nil {
		s.result.Suggestions = asked.Suggestions
	}
	return nil
}

// shortenings lists a few versions of query that lack some of its topics, the
// most specific first. Each keeps all the known ones, or two or more that
// several nodes have. Filters and exclusions stay.
func (s *searcher) shortenings(query *expression) (shorter []*expression, err error) {
	const mostTried, leastNodes = 4, 2
	topics := slices.DeleteFunc(slices.Clone(query.operands), func(e *expression) bool { return !e.isTopic() })
	if query.op != beside || len(topics) < 3 {
		return nil, nil
	}
	// A set of topics has a bit for each, which MaxQueryTerms allows.
	var known uint64
	setOf, rarities := make([]uint64, s.Data.Nodes()), make([]float64, len(topics))
	for i, e := range topics {
		r, err := s.evaluate(e, scores{}, noSpread)
		if err != nil {
			return nil, err
		}
		for _, v := range r.matched.nodes {
			setOf[v] |= 1 << i
			known |= 1 << i
		}
		// Squared, so that one rare word outweighs two such as "tools" and "files".
		rarities[i] = math.Pow(math.Log(float64(s.Data.Nodes()+1)/float64(len(r.matched.nodes)+1)), 2)
	}
	nodes := map[uint64]int{known: leastNodes}
	for _, set := range setOf {
		if bits.OnesCount64(set) > 1 {
			nodes[set]++
		}
	}
	maps.DeleteFunc(nodes, func(set uint64, count int) bool {
		return count < leastNodes || bits.OnesCount64(set) < 2 || bits.OnesCount64(set) == len(topics)
	})
	rarity := func(set uint64) (sum float64) {
		for ; set != 0; set &= set - 1 {
			sum += rarities[bits.TrailingZeros64(set)]
		}
		return sum
	}
	sets := list.SortDown(slices.Collect(maps.Keys(nodes)), rarity)
	for _, set := range list.First(sets, mostTried) {
		shorter = append(shorter, join(beside, slices.DeleteFunc(slices.Clone(query.operands), func(e *expression) bool {
			i := slices.Index(topics, e)
			return i >= 0 && set>>i&1 == 0
		})))
	}
	return shorter, nil
}
