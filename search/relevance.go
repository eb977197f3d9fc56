package search

// relevance is how well the nodes fit a part of the query.
type relevance struct {
	matched scores // outright
	all     scores // those, and the nodes around them
}

// noSpread, as a floor, keeps relevance to the matches.
const noSpread = 0

// evaluate grades the nodes for e, leaving out the excluded ones. Each word
// spreads by itself, as far as its relevance stays at the floor or above.
func (s *searcher) evaluate(e *expression, excluded scores, floor float32) (r relevance, err error) {
	if err := s.ctx.Err(); err != nil {
		return r, err
	}
	if r, done, err := s.evaluateByMeaning(e, excluded, floor); done {
		return r, err
	}
	if e.op != or && s.goesByRecords(e) {
		r, err = s.evaluateByRecords(e, floor)
		return relevance{r.matched.without(excluded), r.all.without(excluded)}, err
	}
	switch e.op {
	case leaf:
		p := s.phraseOf(e)
		if r.matched, err = s.match(e, p); err != nil {
			return r, err
		}
		r.matched = r.matched.without(excluded)
		r.all, err = s.spreadWithinLimits(e, p, r.matched, nil, floor)
		r.all = r.all.without(excluded)
		return r, err
	case or:
		for _, operand := range e.operands {
			before := len(s.alternatives)
			part, err := s.evaluate(operand, excluded, floor)
			if err != nil {
				return r, err
			}
			r = relevance{r.matched.union(part.matched, larger), r.all.union(part.all, larger)}
			if len(s.alternatives) == before { // or else it would tie together the alternatives inside it
				s.alternatives = append(s.alternatives, part.all)
			}
		}
		return r, nil
	case not:
		return s.evaluateAll([]*expression{e}, excluded, floor)
	default:
		return s.evaluateAll(e.operands, excluded, floor)
	}
}

// spreadWithinLimits adds the nodes around the matches of a topic, unless those are too many.
func (s *searcher) spreadWithinLimits(e *expression, p phrase, matched scores, papers []int32, floor float32) (scores, error) {
	switch {
	case floor == noSpread || !e.isTopic() || len(matched.nodes) == 0:
	case len(matched.nodes) > mostSpread:
		s.result.Limited = true
		s.notef("%s matches over %d nodes, so its relevance was not spread to others.", e, mostSpread)
	case s.spreadMatches+len(matched.nodes) > mostSpreadInAll:
		s.result.Limited = true
		s.notef("The words have over %d matches in all, so the relevance of the later ones was not spread to others.", mostSpreadInAll)
	default:
		s.spreadMatches += len(matched.nodes)
		return s.reach(p, matched, papers, floor)
	}
	return matched, nil
}

// evaluateAll is AND. Exclusions come first, so that what they remove does not
// spread its relevance either.
func (s *searcher) evaluateAll(operands []*expression, excluded scores, floor float32) (r relevance, err error) {
	var topics, filters []*expression
	for _, e := range operands {
		switch {
		case e.isTopic():
			topics = append(topics, e)
		case e.op != not:
			filters = append(filters, e)
		default:
			before := len(s.alternatives)
			unwanted, err := s.evaluate(e.operands[0], scores{}, noSpread)
			if err != nil {
				return r, err
			}
			excluded, s.alternatives = excluded.union(unwanted.matched, larger), s.alternatives[:before]
		}
	}
	if len(topics)+len(filters) == 0 {
		rest := s.everyone().without(excluded)
		return relevance{rest, rest}, nil
	}
	if r, err = s.evaluateTopics(topics, excluded, floor); err != nil {
		return r, err
	}
	for i, e := range filters {
		part, err := s.evaluate(e, excluded, floor)
		if err != nil {
			return r, err
		}
		if i > 0 || len(topics) > 0 {
			part = r.intersection(part, smaller)
		}
		r = part
	}
	return r, nil
}

// evaluateTopics takes the harmonic mean. Words of one field each reach all of
// it, so the nodes that do not match every word are held to about as many as do.
// Without that, AND on vis and coauthor-physics gives fields twice as large.
func (s *searcher) evaluateTopics(topics []*expression, excluded scores, floor float32) (r relevance, err error) {
	const spareNodes = 50
	if len(topics) > 1 {
		floor = min(floor, threshold*2/3) // a word that fits well makes up for one that barely does: 1.4 points
	}
	for i, e := range topics {
		part, err := s.evaluate(e, excluded, floor)
		if err != nil {
			return r, err
		}
		if i > 0 {
			part = r.intersection(part, func(mean, next float32) float32 { return float32(i+1) / (float32(i)/mean + 1/next) })
		}
		if r = part; len(r.all.nodes) == 0 {
			floor = noSpread // the other words are only checked for faults
		}
	}
	if len(topics) > 1 {
		others := s.mostRelevant(r.all.without(r.matched), len(r.matched.nodes)+spareNodes)
		r.all = others.union(scores{r.matched.nodes, r.all.at(r.matched.nodes)}, larger)
	}
	return r, nil
}

func (r relevance) intersection(other relevance, both func(a, b float32) float32) relevance {
	return relevance{r.matched.intersection(other.matched, both), r.all.intersection(other.all, both)}
}
