package search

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
		case !spread || !e.isTopic() || len(r.matched.nodes) == 0:
		case len(r.matched.nodes) > mostSpread:
			s.result.Limited = true
			s.notef("%s matches over %d nodes, so its relevance was not spread to others.", e, mostSpread)
		default:
			r.all, err = s.reach(e, r.matched)
			r.all = r.all.without(excluded)
		}
		return r, err
	case or:
		for _, operand := range e.operands {
			before := len(s.alternatives)
			part, err := s.evaluate(operand, excluded, spread)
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
		before := len(s.alternatives)
		unwanted, err := s.evaluate(e.operands[0], scores{}, false)
		if err != nil {
			return r, err
		}
		excluded, s.alternatives = excluded.union(unwanted.matched, larger), s.alternatives[:before]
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
