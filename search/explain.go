package search

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/list"
)

// explain says where the node searched around ended up, or why nothing was
// found and what to loosen.
func (s *searcher) explain(query *expression, pool *candidates) {
	r, o := s.result, s.options
	searched := min(r.Candidates, o.MaxCandidates)
	switch {
	case len(r.Communities) > 0 && o.Around != "":
		s.noteOrigin()
	case len(r.Communities) > 0:
	case s.Data.Nodes() == 0:
		s.notef("The graph has no nodes.")
	case r.Candidates == 0 && s.Index.terms.Len() == 0:
		s.notef("The nodes have no words to search; give no query, or search around a node.")
	case r.Candidates == 0 && len(r.Notes) > 0 && (query.op == leaf || len(r.Suggestions) > 0): // said already
	case r.Candidates == 0 && o.Around != "":
		s.notef("No node around %s fits the query; search without one of the two.", o.Around)
	case r.Candidates == 0:
		s.notef("No node fits the whole query; drop a part of it, or use OR.")
	case o.Method == Core:
		coreness, _ := pool.graph.Coreness()
		s.noteTooSparse(searched, int(slices.Max(coreness)))
	case o.Method == Density && o.Radius > 0 && searched >= o.K:
		s.notef("No candidate has %d points within the radius %s; raise it, lower k, or leave the radius to be chosen.", o.K, fmt.Sprint(o.Radius))
	case searched < o.K:
		// The paper's method has added nodes without relevance.
		relevant := slices.DeleteFunc(list.Indices[int32](pool.size()), func(i int32) bool { return pool.relevanceOf(i) == 0 })
		s.notef("A community needs k = %d members, and the candidates number %d (%s); lower k or widen the query.", o.K, searched, s.someOf(pool.nodesAt(relevant)))
	case o.Method == Groups:
		s.notef("The links among the %d candidates form no group of %d; lower k, or use the method density, which needs no links.", searched, o.K)
	default:
		s.notef("All %d candidates are outliers; raise the radius or lower k.", searched)
	}
}

func (s *searcher) noteTooSparse(candidates, deepestCore int) {
	if deepestCore == 0 {
		s.notef("No candidate is linked to another; widen the query, or use the method density, which needs no links.")
		return
	}
	s.notef("The %d candidates have no %d-core; the largest k that finds one is %d.", candidates, s.options.K, deepestCore)
}

func (s *searcher) noteOrigin() {
	for _, c := range s.result.Communities {
		if slices.ContainsFunc(c.Members, func(m Member) bool { return m.Node == s.origin }) {
			s.notef("%s is in community %s.", s.options.Around, c.ID)
			return
		}
	}
	s.notef("%s itself is in none of these communities.", s.options.Around)
}

// someOf names the first few of the nodes.
func (s *searcher) someOf(nodes []int32) string {
	const most = 5
	var ids []string
	for _, v := range list.First(nodes, most) {
		ids = append(ids, s.Data.IDs.At(int(v)))
	}
	if len(nodes) > most {
		ids = append(ids, "…")
	}
	return strings.Join(ids, ", ")
}
