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
	column := s.Data.Column(e.column)
	switch name := strings.ToLower(e.column); {
	case column != nil && column.Numbers != nil && !e.prefix:
		accepts, ok := parseRange(e.text)
		if !ok {
			return found, s.faultf(e, "%s holds numbers, so give one, as in 5, >5, <=5 or 5..9", column.Name)
		}
		found = s.nodesWhere(func(v int32) bool { return accepts(column.Numbers[v]) })
	case column != nil && isIndexed(column):
		if found, err = s.matchText(p, []*dataset.Strings{&column.Cells}); len(found.nodes) == 0 && s.suggestWords(p) {
			return found, err
		}
	case column != nil && len(p) > 0:
		found, err = s.reread(s.everyone(), p, []*dataset.Strings{&column.Cells})
	case column != nil:
	case name == "id":
		if v, ok := findString(&s.Data.IDs, e.text); ok && !e.prefix {
			found.append(v, 1)
		} else {
			found, err = s.matchText(p, []*dataset.Strings{&s.Data.IDs})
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
	return scores{found.nodes, slices.Repeat([]float32{1}, len(found.nodes))}, err
}

func (s *searcher) columnNames() []string {
	names := []string{"id"}
	for _, c := range s.Data.Columns {
		names = append(names, c.Name)
	}
	if s.Data.Labels != nil && s.Data.Column("label") == nil {
		names = append(names, "label")
	}
	if s.Tree != nil && s.Data.Column("community") == nil {
		names = append(names, "community")
	}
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

func (s *searcher) nodesWhere(keep func(v int32) bool) (found scores) {
	for v := range int32(s.Data.Nodes()) {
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
