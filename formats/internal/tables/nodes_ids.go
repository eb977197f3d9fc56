package tables

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/table"
)

// prefixKinds spells the ids in a column such as movieId as the links of a two-mode graph do.
func prefixKinds(r *reading.Reader, n *NodeTable) {
	if r.Found.Kinds == nil || n.Header == nil {
		return
	}
	for _, c := range n.held {
		kind, _ := reading.KindOf(n.Keys[c])
		if !slices.Contains(r.Found.Kinds, kind) {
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
func idColumn(r *reading.Reader, n *NodeTable, name string) (int, error) {
	if name != "" {
		return n.Named("--id", name)
	}
	used := slices.DeleteFunc(n.Used(), func(c int) bool { return n.columns[c].Len() < n.rows() })
	usual := n.Find(reading.NodeKeys...)
	if r.Builder.Nodes() == 0 || n.rows() == 0 {
		return max(usual, used[0]), nil
	}
	matches := func(c int) int {
		var found dataset.Index
		for _, id := range n.columns[c].All() {
			if r.Knows(id) && found.Add(id) == 999 {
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
			n.Name, english.Quote(r.Builder.ID(0)), n.Describe())
	}
	if best != used[0] {
		r.Notef("%s: the ids are in %s; --id chooses another column.", n.Name, english.Quote(n.Title(best)))
	}
	return best, nil
}

// withoutIndexFirst moves a column of row numbers behind the others.
func withoutIndexFirst(t *table.Table, columns []int) []int {
	rest := reading.WithoutIndex(t, columns, 1)
	return slices.Concat(rest, columns[:len(columns)-len(rest)])
}

// nodeTitles names the columns, each differently, and gives the first row of data.
func nodeTitles(r *reading.Reader, n *NodeTable, id int) (titles []string, first int) {
	if !n.Sure && n.rows() > 1 {
		if cell := n.columns[id].View(0); !r.Knows(cell) && !number.Is(cell) && (n.Width > 1 || r.Knows(n.columns[id].View(1))) {
			first = 1
			r.Notef("%s: the first row was read as a header, since %s is not in the graph.", n.Name, english.Quote(cell))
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
