package search

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
)

// matchColumn finds the nodes that a column:value leaf matches. Beside the node
// table's own columns there are id, label and community.
func (s *searcher) matchColumn(e *expression, p phrase) (found scores, err error) {
	column := s.nodeColumn(e.column)
	switch name := strings.ToLower(e.column); {
	case column != nil && column.Role == dataset.Time && !e.prefix:
		found, err = s.inYears(e, s.Data.Nodes(), func(v int32) float64 { return column.Numbers[v] })
	case column != nil && column.Numbers != nil && !e.prefix:
		found, err = s.inRange(e, s.Data.Nodes(), func(v int32) float64 { return column.Numbers[v] })
	case column != nil && isIndexed(column):
		if found, err = s.matchText(p, &s.Index.termNodes, []*dataset.Strings{&column.Cells}, false); len(found.nodes) == 0 && s.suggestWords(p) {
			return found, err
		}
	case column != nil && len(p) > 0:
		found, err = s.reread(s.everyone(), p, []*dataset.Strings{&column.Cells})
	case column != nil:
	case name == "id":
		if v, ok := findString(&s.Data.IDs, e.text); ok && !e.prefix {
			found.append(v, 1)
		} else if len(p) > 0 {
			found, err = s.reread(s.everyone(), p, []*dataset.Strings{&s.Data.IDs})
		}
	case name == "label" && s.Data.Labels != nil:
		return s.matchCover(s.Data.Labels, e, p), nil
	case name == "community" && s.Tree != nil:
		return s.matchTree(e, p), nil
	default:
		fault := s.faultf(e, "there is no column %q, only %s; put text that has a colon in quotes", e.column, strings.Join(s.columnNames(), ", "))
		fault.Offset = e.columnOffset
		return found, fault
	}
	if len(found.nodes) == 0 {
		s.notef("No node matches %s.", e)
	}
	return found.inFull(), err
}

// yearColumn stands for the time of nodes, papers or links, whatever it is called.
const yearColumn = "year"

// nodeColumn is nil if the nodes have no column by that name.
func (s *searcher) nodeColumn(name string) *dataset.Column {
	column := s.Data.Column(name)
	for i := 0; column == nil && strings.EqualFold(name, yearColumn) && i < len(s.Data.Columns); i++ {
		if s.Data.Columns[i].Role == dataset.Time {
			column = &s.Data.Columns[i]
		}
	}
	return column
}

// inRange finds those of some rows whose number fits a leaf.
func (s *searcher) inRange(e *expression, rows int, number func(row int32) float64) (found scores, err error) {
	accepts, ok := parseRange(e.text)
	if !ok || e.prefix {
		return found, s.faultf(e, "%s holds numbers, so give one, as in 5, >5, <=5 or 5..9", e.column)
	}
	return rowsWhere(rows, func(row int32) bool { return accepts(number(row)) }), nil
}

// inYears goes by whole years, so that July 2015 is not after 2015. The year 0 is unknown.
func (s *searcher) inYears(e *expression, rows int, time func(row int32) float64) (scores, error) {
	if _, ok := parseRange(e.text); !ok || e.prefix {
		return scores{}, s.faultf(e, "%s goes by years, so give one, as in 2015, >2015 or 2010..2015", e.column)
	}
	return s.inRange(e, rows, func(row int32) float64 { return cmp.Or(math.Floor(time(row)), math.NaN()) })
}

func (s *searcher) columnNames() []string {
	names := []string{"id"}
	for _, c := range s.Data.Columns {
		names = append(names, c.Name)
	}
	offer := func(name string, isThere bool) {
		if isThere && !slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) }) {
			names = append(names, name)
		}
	}
	if s.records != nil {
		for _, c := range s.records.columns {
			offer(c.Name, true)
		}
		offer(yearColumn, s.records.year != nil)
	}
	offer(yearColumn, s.Data.Times() != nil)
	offer("label", s.Data.Labels != nil)
	offer("community", s.Tree != nil)
	return names
}

// matchCover finds the members of the communities that a leaf names.
func (s *searcher) matchCover(c *cover.Cover, e *expression, p phrase) scores {
	named := pickNamed(c.Names, e, p)
	found := s.nodesWhere(func(v int32) bool {
		return slices.ContainsFunc(c.Of(v), func(community int32) bool { return named[community] })
	})
	s.explainUnnamed(found, c.Names, named, e)
	return found
}

// pickNamed marks the name that is the leaf, or else those that have it in them.
func pickNamed(names []string, e *expression, p phrase) []bool {
	named := make([]bool, len(names))
	if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, e.text) }); at >= 0 && !e.prefix {
		named[at] = true
	} else if finder := p.finder(); len(p) > 0 {
		for i, name := range names {
			named[i] = finder.in(name)
		}
	}
	return named
}

// explainUnnamed offers other names if those that a leaf picked found no node.
func (s *searcher) explainUnnamed(found scores, names []string, named []bool, e *expression) {
	if len(found.nodes) > 0 {
		return
	}
	var near []string
	for _, i := range nearest(new(dataset.NewStrings(names...)), e.text, func(int) int { return 0 }) {
		if !named[i] {
			near = append(near, names[i])
		}
	}
	s.notef("No node matches %s%s", e, cmp.Or(didYouMean(near), "."))
}

func (s *searcher) nodesWhere(keep func(v int32) bool) scores { return rowsWhere(s.Data.Nodes(), keep) }

func rowsWhere(rows int, keep func(row int32) bool) (found scores) {
	for v := range int32(rows) {
		if keep(v) {
			found.append(v, 1)
		}
	}
	return found
}

func (s *searcher) everyone() scores { return s.nodesWhere(func(int32) bool { return true }) }

// parseRange reads 5, >5, >=5, <5, <=5 or 5..9 as a test, which NaN fails.
func parseRange(text string) (accepts func(float64) bool, ok bool) {
	ok = true
	number := func(s string) float64 {
		x, err := strconv.ParseFloat(s, 64)
		ok = ok && err == nil && !math.IsNaN(x)
		return x
	}
	low, high := math.Inf(-1), math.Inf(1)
	switch from, to, isRange := strings.Cut(text, ".."); {
	case isRange:
		low, high = number(from), number(to)
	case strings.HasPrefix(text, ">="):
		low = number(text[2:])
	case strings.HasPrefix(text, "<="):
		high = number(text[2:])
	case strings.HasPrefix(text, ">"):
		low = math.Nextafter(number(text[1:]), high)
	case strings.HasPrefix(text, "<"):
		high = math.Nextafter(number(text[1:]), low)
	default:
		low = number(text)
		high = low
	}
	return func(x float64) bool { return low <= x && x <= high }, ok
}
