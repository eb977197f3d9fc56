package search

import (
	"math"
	"slices"

	"github.com/kith/kith/graph"
)

const (
	spreadRounds = 3
	spreadDecay  = 0.9  // a node gets this much of its neighbours' mean relevance
	negligible   = 0.02 // relevance below it is not passed on
	threshold    = 0.25 // the relevance that makes a node a candidate without matching

	// A word with this many matches has candidates enough, and is not spread.
	mostSpread = 200_000
)

// relevance is how well the nodes fit a part of the query.
type relevance struct {
	matched scores // outright
	all     scores // those, and the nodes around them
}

// evaluate grades the nodes for e, leaving out the excluded ones. Each word
// spreads by itself; AND then takes the least, and OR the greatest.
func (s *searcher) evaluate(e *expression, excluded scores, spread bool) (r relevance, err error) {
	if err := s.ctx.Err(); err != nil {
		return r, err
	}
	switch e.op {
	case leaf:
		if r.matched, err = s.match(e); err != nil {
			return r, err
		}
		r.matched = r.matched.without(excluded)
		r.all = r.matched
		switch {
		case !spread || !e.isTopic():
		case len(r.matched.nodes) > mostSpread:
			s.result.Limited = true
			s.notef("%s matches over %d nodes, so its relevance was not spread to others.", e, mostSpread)
		default:
			r.all = s.spread(r.matched)
			lenders := s.lenders(r.all)
			s.noteRelated(lenders)
			r.all = s.expand(r.matched, r.all, lenders).without(excluded)
		}
		return r, nil
	case or:
		for _, operand := range e.operands {
			part, err := s.evaluate(operand, excluded, spread)
			if err != nil {
				return r, err
			}
			r = relevance{r.matched.union(part.matched, larger), r.all.union(part.all, larger)}
			s.facets = append(s.facets, part.all)
		}
		return r, nil
	case not:
		return s.evaluateAll([]*expression{e}, excluded, spread)
	default:
		return s.evaluateAll(e.operands, excluded, spread)
	}
}

// evaluateAll is AND. Exclusions come first, so that what they remove does not
// spread its relevance either.
func (s *searcher) evaluateAll(operands []*expression, excluded scores, spread bool) (r relevance, err error) {
	var wanted []*expression
	for _, e := range operands {
		if e.op != not {
			wanted = append(wanted, e)
			continue
		}
		facets := len(s.facets)
		unwanted, err := s.evaluate(e.operands[0], scores{}, false)
		if err != nil {
			return r, err
		}
		excluded, s.facets = excluded.union(unwanted.matched, larger), s.facets[:facets]
	}
	if len(wanted) == 0 {
		rest := s.everyone().without(excluded)
		return relevance{rest, rest}, nil
	}
	for i, e := range wanted {
		part, err := s.evaluate(e, excluded, spread)
		if err != nil {
			return r, err
		}
		if i > 0 {
			part = r.intersection(part)
		}
		r = part
	}
	return r, nil
}

func (r relevance) intersection(other relevance) relevance {
	return relevance{r.matched.intersection(other.matched), r.all.intersection(other.all)}
}

// spread repeats rel(v) = max(match(v), decay × the mean of rel over v's
// neighbours), where a neighbour weighs degree^-½ so that hubs carry little.
// Only increases are pushed, so each round costs the links of what rose.
func (s *searcher) spread(matched scores) scores {
	g, received, inflow := s.Data.Graph, &s.scratch.nodes, s.Index.Inflow
	defer received.reset()
	current, rises := matched, matched
	for range spreadRounds {
		amounts := make([]float32, len(rises.nodes))
		for i, v := range rises.nodes { // a loop of its own, so that the cache misses overlap
			amounts[i] = rises.values[i] * outflow(g, v)
		}
		for i, v := range rises.nodes {
			push(g, v, amounts[i], received)
		}
		rises = newScores(len(current.nodes))
		at := 0 // in current
		received.eachFresh(func(v int32, sum float32) {
			if spreadDecay*sum < negligible*inflow[v] {
				return
			}
			rise := spreadDecay * min(1, sum/inflow[v])
			for at < len(current.nodes) && current.nodes[at] < v {
				at++
			}
			if at < len(current.nodes) && current.nodes[at] == v {
				rise -= current.values[at]
			}
			if rise >= negligible {
				rises.append(v, rise)
			}
		})
		current = current.union(rises, add)
	}
	return current
}

// push adds amount, times the link's weight, at each of v's neighbours.
func push(g *graph.Graph, v int32, amount float32, sums *accumulator) {
	if g.Weights == nil {
		sums.addEach(g.Neighbours(v), amount)
		return
	}
	for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
		sums.add(g.Targets[at], amount*g.Weights[at])
	}
}

// expand adds the evidence of vocabulary to that of links. A keyword that is
// mostly used by relevant nodes ("hamradio", for radio) lends relevance to its
// other users. That is weak evidence alone, and strong where the links agree.
// The grades of the matches themselves are left alone.
func (s *searcher) expand(matched, linked scores, lenders []scoredKeyword) scores {
	const (
		alone       = 0.3 // the weight of vocabulary by itself, where links weigh 1
		shortLength = 12  // keywords; a node with more needs more of them to be telling
	)
	for _, k := range lenders {
		s.scratch.nodes.addEach(s.postings(k.keyword), float32(-math.Log1p(-k.score)))
	}
	lent := s.scratch.nodes.drainScores().without(matched)
	for i, links := range linked.at(lent.nodes) {
		terms, features := s.keywordsOf(lent.nodes[i])
		evidence := lent.values[i] * min(1, shortLength/float32(len(terms)+len(features)))
		words := float32(-math.Expm1(float64(-evidence)))
		lent.values[i] = min(spreadDecay, links+float32(math.Sqrt(float64(links*words)))+alone*words)
	}
	return linked.union(lent, larger)
}

// lenders lists the keywords whose users are relevant beyond chance, each scored
// with how much.
func (s *searcher) lenders(linked scores) (lenders []scoredKeyword) {
	const (
		least = 0.1 // of a node's relevance to support a keyword, and of a keyword's score
		doubt = 2   // irrelevant users that every keyword is assumed to have as well
	)
	for _, v := range linked.nodes { // a loop of its own, so that the cache misses overlap
		if terms, _ := s.keywordsOf(v); len(terms) > 0 {
			s.scratch.warmed += terms[0]
		}
	}
	var total float64
	for i, v := range linked.nodes {
		r := linked.values[i]
		total += float64(r)
		if s.addKeywords(&s.scratch.keywords, v, r); r >= least {
			s.addKeywords(&s.scratch.support, v, 1)
		}
	}
	chance := total / float64(s.Data.Nodes())
	s.scratch.keywords.drain(func(keyword int32, sum float32) {
		// Its supporters are among its users, which rules most out before a look-up.
		if support := s.scratch.support.sums[keyword]; support < 2 || sum < 0.99*least*(support+doubt) {
			return
		}
		users := float64(len(s.postings(keyword)))
		if score := (float64(sum)/(users+doubt) - chance) / (1 - chance); score >= least && s.isTelling(keyword) {
			lenders = append(lenders, scoredKeyword{keyword, score})
		}
	})
	s.scratch.support.reset()
	return lenders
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
