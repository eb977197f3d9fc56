package search

import (
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
)

// hits are the shares that match a part of the query.
type hits struct {
	shares scores
	told   scores // the records whose own text or year had a part in that
}

// goesByRecords reports whether e must hold within a record.
func (s *searcher) goesByRecords(e *expression) bool {
	switch {
	case s.records == nil || e == nil:
		return false
	case s.Index.termRecords != nil:
		return true
	case e.op == leaf:
		return s.datesRecords(e.column)
	}
	return slices.ContainsFunc(e.operands, s.goesByRecords)
}

// datesRecords reports whether a column's name stands for the records' year.
// The times of nodes come before those of links.
func (s *searcher) datesRecords(name string) bool {
	if s.records.year == nil || s.records.papers == nil && s.nodeColumn(name) != nil {
		return false
	}
	column := s.records.column(name)
	return strings.EqualFold(name, yearColumn) || column != nil && column.Role == dataset.Time
}

// evaluateByRecords is evaluate for a query that must hold within a record. Its
// matches spread together, since its words apart say nothing of that.
func (s *searcher) evaluateByRecords(e *expression, floor float32) (r relevance, err error) {
	found, err := s.findings(e)
	if err != nil {
		return r, err
	}
	r.matched = s.gradeFindings(found)
	var p phrase
	if topics := e.topicLeaves(); len(topics) == 1 {
		p = s.phraseOf(topics[0])
	}
	var papers []int32
	if s.records.papers != nil && s.Index.termRecords != nil {
		papers = recordsIn(found)
	}
	if r.all, err = s.spreadWithinLimits(e, p, r.matched, papers, floor); err != nil {
		return r, err
	}
	others, err := s.constrain(e, r.all.without(r.matched))
	r.all = others.union(scores{r.matched.nodes, r.all.at(r.matched.nodes)}, larger)
	return r, err
}

// constrain keeps those of some nodes that have a record within e's filters,
// and none with what it excludes.
func (s *searcher) constrain(e *expression, nodes scores) (kept scores, err error) {
	switch {
	case len(nodes.nodes) == 0 || e.op == leaf && e.isTopic():
		return nodes, nil
	case e.op == not:
		unwanted, err := s.findings(e.operands[0])
		return nodes.without(s.gradeFindings(unwanted)), err
	case !e.isTopic():
		wanted, err := s.findings(e)
		return nodes.intersection(s.gradeFindings(wanted), func(value, _ float32) float32 { return value }), err
	}
	for _, operand := range e.operands {
		part, err := s.constrain(operand, nodes)
		if err != nil {
			return kept, err
		}
		if e.op == or {
			kept = kept.union(part, larger)
		} else {
			kept, nodes = part, part
		}
	}
	return kept, nil
}

// matchShares finds the shares for which e holds. It remembers each leaf's.
func (s *searcher) matchShares(e *expression) (h hits, err error) {
	if err := s.ctx.Err(); err != nil {
		return h, err
	}
	if e.op == leaf {
		if _, known := s.leafHits[e]; !known {
			s.leafHits[e], err = s.matchLeafShares(e)
		}
		return s.leafHits[e], err
	}
	var unwanted scores
	operands, narrowed := e.operands, false
	if e.op == not {
		operands = []*expression{e}
	}
	for _, operand := range operands {
		excludes := e.op != or && operand.op == not
		if excludes {
			operand = operand.operands[0]
		}
		part, err := s.matchShares(operand)
		switch {
		case err != nil:
			return h, err
		case excludes:
			unwanted = unwanted.union(part.shares, larger)
			continue
		case e.op == or || !narrowed:
			h.shares = h.shares.union(part.shares, larger)
		default:
			h.shares = h.shares.intersection(part.shares, smaller)
		}
		h.told, narrowed = h.told.union(part.told, larger), true
	}
	if !narrowed {
		h.shares = s.records.shares().ofNodes(s.everyone())
	}
	h.shares = h.shares.without(unwanted)
	return h, nil
}

func (s *searcher) matchLeafShares(e *expression) (h hits, err error) {
	p := s.phraseOf(e)
	if err := s.checkLength(e, p); err != nil {
		return h, err
	}
	var own scores
	if e.column == "" {
		h.told, own, err = s.matchRecordsAndNodes(e, p)
	} else {
		h.told, own, err = s.filterRecordsAndNodes(e, p)
	}
	x := s.records.shares()
	h.shares = x.ofRecords(h.told).union(x.ofNodes(own), larger)
	return h, err
}

// matchRecordsAndNodes grades the records that have p, and the nodes that have it themselves.
func (s *searcher) matchRecordsAndNodes(e *expression, p phrase) (records, nodes scores, err error) {
	if s.Index.termRecords != nil {
		if records, err = s.matchText(p, s.Index.termRecords, s.records.texts(), true); err != nil {
			return records, nodes, err
		}
	}
	if len(records.nodes) == 0 && s.records.papers == nil {
		nodes, err = s.match(e, p)
		return records, nodes, err
	}
	if nodes, err = s.find(p); err != nil {
		return records, nodes, err
	}
	if len(records.nodes)+len(nodes.nodes) == 0 {
		return records, s.matchID(e, p), nil
	}
	records, err = s.favourTitles(grade(records), p)
	return records, grade(nodes), err
}

// favourTitles puts the papers that have p in their title first, as the better evidence.
func (s *searcher) favourTitles(papers scores, p phrase) (scores, error) {
	const untitled = 0.9
	at := slices.IndexFunc(s.records.columns, func(c dataset.Column) bool { return c.Shown })
	if at < 0 {
		return papers, nil
	}
	titled, err := s.reread(papers, p, []*dataset.Strings{&s.records.columns[at].Cells})
	for i, value := range titled.at(papers.nodes) {
		if papers.values[i] *= untitled; value > 0 {
			papers.values[i] = 1
		}
	}
	return papers, err
}

// filterRecordsAndNodes finds the records, and the nodes, that a column:value leaf
// matches. Numbers that the nodes have, such as summed citations, are theirs.
func (s *searcher) filterRecordsAndNodes(e *expression, p phrase) (records, nodes scores, err error) {
	column, own := s.records.column(e.column), s.nodeColumn(e.column)
	switch {
	case s.datesRecords(e.column):
		records, err = s.inYears(e, s.records.count, s.records.year)
	case column == nil || column.Role != dataset.Text && own != nil:
		nodes, err = s.matchColumn(e, p)
		return records, nodes, err
	case column.Numbers != nil:
		records, err = s.inRange(e, s.records.count, func(r int32) float64 { return column.Numbers[r] })
	case s.Index.termRecords != nil:
		records, err = s.matchText(p, s.Index.termRecords, []*dataset.Strings{&column.Cells}, false)
		if err == nil && own != nil && !s.records.isJoinedIn(own) && len(p) > 0 {
			nodes, err = s.reread(s.everyone(), p, []*dataset.Strings{&own.Cells})
		}
	}
	if len(records.nodes)+len(nodes.nodes) == 0 && (column == nil || column.Role != dataset.Text || !s.suggestWords(p)) {
		s.notef("No node matches %s.", e)
	}
	return records.inFull(), nodes.inFull(), err
}
