package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/internal/base/list"
)

// finding is what makes a node a match where there are records.
type finding struct {
	node    int32
	own     float32 // the grade of its own name and columns
	sum     float32 // of the grades of its records
	records []int32 // that match, the best first
}

// findings lists the nodes that match e, in ascending order.
func (s *searcher) findings(e *expression) ([]finding, error) {
	h, err := s.matchShares(e)
	if err != nil {
		return nil, err
	}
	x, count := s.records.shares(), len(h.shares.nodes)
	nodes, records := make([]int32, count), make([]int32, count)
	for i, share := range h.shares.nodes {
		nodes[i], records[i] = x.node(share), x.record(share)
	}
	told, order := h.told.at(records), list.Order(nodes)
	better := func(a, b int32) int {
		if order := cmp.Compare(h.shares.values[b], h.shares.values[a]); order != 0 || s.records.papers == nil || min(told[a], told[b]) == 0 {
			return order
		}
		return cmp.Compare(s.records.papers.Citations(records[b]), s.records.papers.Citations(records[a]))
	}
	var found []finding
	all := make([]int32, 0, count)
	for len(order) > 0 {
		f, first, length := finding{node: nodes[order[0]]}, len(all), 1
		for length < len(order) && nodes[order[length]] == f.node {
			length++
		}
		slices.SortStableFunc(order[:length], better)
		for _, i := range order[:length] {
			if value := h.shares.values[i]; told[i] > 0 {
				f.sum, all = f.sum+value, append(all, records[i])
			} else {
				f.own = max(f.own, value)
			}
		}
		f.records, order = slices.Clip(all[first:]), order[length:]
		found = append(found, f)
	}
	return found, nil
}

// gradeFindings is BM25 with records for words: one among a node's hundred says
// less of it than one among two.
func (s *searcher) gradeFindings(found []finding) scores {
	x := s.records.shares()
	usual := float32(len(x.nodes)) / float32(s.Data.Nodes())
	var own, frequencies scores
	for _, f := range found {
		if f.own > 0 {
			own.append(f.node, f.own)
		}
		if f.sum > 0 {
			frequencies.append(f.node, f.sum/(1-lengthEffect+lengthEffect*float32(len(x.of(f.node)))/usual))
		}
	}
	return grade(frequencies).union(own, larger)
}

// recordsIn lists the records of some findings, each once and in ascending order.
func recordsIn(found []finding) (records []int32) {
	for _, f := range found {
		records = append(records, f.records...)
	}
	return slices.Compact(sorted(records))
}

// findingsAt gives the finding of each of the nodes, which ascend.
func findingsAt(found []finding, nodes []int32) []finding {
	at := make([]finding, len(nodes))
	for i, v := range nodes {
		for len(found) > 0 && found[0].node < v {
			found = found[1:]
		}
		if len(found) > 0 && found[0].node == v {
			at[i] = found[0]
		}
	}
	return at
}

// addEvidence gives a member the count of its matching records, and the best.
func (s *searcher) addEvidence(m *Member, f finding) {
	if len(f.records) == 0 {
		return
	}
	if m.Evidence = s.records.caption(f.records[0]); s.records.papers != nil {
		m.Papers = int32(len(f.records))
	} else {
		m.Links = int32(len(f.records))
	}
}

// Matches lists the nodes that match a query outright and, in a graph made from
// papers, the papers by which they do, both in ascending order.
func (e *Engine) Matches(ctx context.Context, query string) (nodes, papers []int32, err error) {
	err = e.inspect(ctx, query, func(s *searcher, parsed *expression) error {
		if parsed == nil {
			nodes, papers = s.everyone().nodes, list.Indices[int32](s.Data.Papers.Len())
			return nil
		}
		r, err := s.evaluate(parsed, scores{}, noSpread)
		if nodes = slices.Clone(r.matched.nodes); err != nil || s.Data.Papers.Len() == 0 {
			return err
		}
		h, err := s.matchShares(parsed)
		for _, share := range h.shares.nodes {
			if paper := s.records.shares().record(share); int(paper) < s.records.count {
				papers = append(papers, paper)
			}
		}
		return err
	})
	return nodes, slices.Compact(papers), err
}

// Reason is why a node is relevant to a query.
type Reason struct {
	Words   []string // the query's words and phrases that it has
	Related []string // the related words that it has
	Papers  []int32  // its matches among Dataset.Papers, the best first
	Links   []int32  // its matches among Dataset.LinkDetails, the best first
}

// Explain gives the Reason of each of some nodes, for a result's Query and Related.
func (e *Engine) Explain(ctx context.Context, query string, related []string, nodes []int32) ([]Reason, error) {
	reasons := make([]Reason, len(nodes))
	return reasons, e.inspect(ctx, query, func(s *searcher, parsed *expression) error {
		words := parsed.topicLeaves()
		asked := len(words)
		for _, word := range related {
			words = append(words, &expression{text: word})
		}
		for w, word := range words {
			r, err := s.evaluate(word, scores{}, noSpread)
			if err != nil {
				return err
			}
			for i, v := range nodes {
				if has := list.Has(r.matched.nodes, v); has && w < asked {
					reasons[i].Words = append(reasons[i].Words, word.String())
				} else if has {
					reasons[i].Related = append(reasons[i].Related, word.text)
				}
			}
		}
		if !s.goesByRecords(parsed) {
			return nil
		}
		found, err := s.findings(parsed)
		for i, v := range nodes {
			if at, has := slices.BinarySearchFunc(found, v, func(f finding, v int32) int { return cmp.Compare(f.node, v) }); has && s.records.papers != nil {
				reasons[i].Papers = found[at].records
			} else if has {
				reasons[i].Links = found[at].records
			}
		}
		return err
	})
}

// inspect lends a searcher for a look at a query that forms no communities.
func (e *Engine) inspect(ctx context.Context, query string, look func(*searcher, *expression) error) error {
	parsed, err := parse(query)
	if err != nil {
		return err
	}
	s := e.newSearcher(ctx, query, Options{})
	if err = look(s, parsed); err == nil {
		e.scratch.Put(s.scratch)
	}
	return err
}
