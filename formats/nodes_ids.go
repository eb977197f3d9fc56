package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
)

// prefixKinds spells the ids in a column such as movieId as the links of a two-mode graph do.
func (r *reader) prefixKinds(n *nodeTable) {
	if r.found.kinds == nil || n.Header == nil {
		return
	}
	for _, c := range n.held {
		kind, _ := kindOf(n.Keys[c])
		if !slices.Contains(r.found.kinds, kind) {
			continue
		}
		var ids dataset.Strings
		for _, id := range n.columns[c].All() {
			if id != "" && !strings.HasPrefix(id, kind+":") {
				id = kind + ":" + id
			}
			ids.Append(id)
		}
		n.columns[c] = ids
		return
	}
}

// idColumn is the column that the user named, else one with a usual name that
// has nodes of the graph, else the one that has most.
func (r *reader) idColumn(n *nodeTable, name string) (int, error) {
	if name != "" {
		return n.Named("--id", name)
	}
	used := slices.DeleteFunc(n.Used(), func(c int) bool { return n.columns[c].Len() < n.rows() })
	usual := n.Find(nodeKeys...)
	if r.b.Nodes() == 0 || n.rows() == 0 {
		return max(usual, used[0]), nil
	}
	matches := func(c int) int {
		var found dataset.Index
		for _, id := range n.columns[c].All() {
			if r.knows(id) && found.Add(id) == 999 {
				break
			}
		}
		return found.Len()
	}
	if usual >= 0 && matches(usual) > 0 {
		return usual, nil
	}
	best, most := -1, 0
	for _, c := range withoutIndexFirst(n.Table, used[:min(len(used), 20)]) {
		if count := matches(c); count > most+most/2 { // an earlier column wins a near tie
			best, most = c, count
		}
	}
	if best < 0 {
		return 0, fmt.Errorf("%s: no column has ids of the graph, such as %s; %s (--id names one, and --merge-ids ignores case)",
			n.Name, english.Quote(r.b.ID(0)), n.Describe())
	}
	if best != used[0] {
		r.notef("%s: the ids are in %s; --id chooses another column.", n.Name, english.Quote(n.Title(best)))
	}
	return best, nil
}

// withoutIndexFirst moves a column of row numbers behind the others.
func withoutIndexFirst(t *table.Table, columns []int) []int {
	rest := withoutIndex(t, columns, 1)
	return slices.Concat(rest, columns[:len(columns)-len(rest)])
}

// nodeTitles names the columns, each differently, and gives the first row of data.
func (r *reader) nodeTitles(n *nodeTable, id int) (titles []string, first int) {
	if !n.Sure && n.rows() > 1 {
		if cell := n.columns[id].View(0); !r.knows(cell) && !number.Is(cell) && (n.Width > 1 || r.knows(n.columns[id].View(1))) {
			first = 1
			r.notef("%s: the first row was read as a header, since %s is not in the graph.", n.Name, english.Quote(cell))
		}
	}
	taken := map[string]int{}
	for c := range n.columns {
		title := n.Title(c)
		if first == 1 && n.columns[c].View(0) != "" {
			title = n.columns[c].At(0)
		}
		key := strings.ToLower(title)
		if taken[key]++; taken[key] > 1 {
			title = fmt.Sprint(title, " ", taken[key])
		}
		titles = append(titles, title)
	}
	return titles, first
}
