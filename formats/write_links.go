package formats

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
)

// givenLinks gives a dataset's links as a graph file has them: as arcs if they have a
// direction, and with their text and times.
type givenLinks struct {
	*dataset.Dataset
	arcs  *graph.Arcs
	order []int32 // the rows of LinkDetails, by their ends
}

func newGivenLinks(d *dataset.Dataset) *givenLinks {
	l := &givenLinks{Dataset: d, arcs: cmp.Or(d.Arcs, d.Graph.Mutual()), order: make([]int32, d.LinkDetails.Len())}
	for row := range l.order {
		l.order[row] = int32(row)
	}
	slices.SortFunc(l.order, func(a, b int32) int { return cmp.Or(cmp.Compare(l.keyOf(a), l.keyOf(b)), cmp.Compare(a, b)) })
	return l
}

func (l *givenLinks) key(u, v int32) int64 {
	if l.Arcs == nil && u > v {
		u, v = v, u
	}
	return int64(u)<<32 | int64(v)
}

func (l *givenLinks) keyOf(row int32) int64 {
	return l.key(l.LinkDetails.Sources[row], l.LinkDetails.Targets[row])
}

func (l *givenLinks) all() iter.Seq[graph.Link] {
	if l.Arcs != nil {
		return l.Arcs.All()
	}
	return l.Graph.All()
}

// between gives the link of two nodes, or each of its arcs. Nodes that have none get one.
func (l *givenLinks) between(u, v int32) (found []graph.Link) {
	for _, ends := range [][2]int32{{u, v}, {v, u}} {
		if at, linked := slices.BinarySearch(l.arcs.Into(ends[1]), ends[0]); linked && (l.Arcs != nil || found == nil) {
			found = append(found, graph.Link{Source: ends[0], Target: ends[1], Weight: l.arcs.Weight(l.arcs.Offsets[ends[1]] + int64(at))})
		}
	}
	if found == nil {
		return []graph.Link{{Source: u, Target: v, Weight: 1}}
	}
	return found
}

func (l *givenLinks) columns() []dataset.Column {
	if l.LinkDetails == nil {
		return nil
	}
	return l.LinkDetails.Columns
}

// element appends a link's details to values. Of one that was given several
// times they are its different texts, and its earliest time.
func (l *givenLinks) element(link graph.Link, values []Value) element {
	key := l.key(link.Source, link.Target)
	rows := l.order[sort.Search(len(l.order), func(i int) bool { return l.keyOf(l.order[i]) >= key }):]
	rows = rows[:sort.Search(len(rows), func(i int) bool { return l.keyOf(rows[i]) > key })]
	for _, c := range l.columns() {
		var cells []string
		earliest, seen := math.Inf(1), map[string]bool{"": true}
		for _, row := range rows {
			cell := c.Cells.View(int(row))
			if c.Role == dataset.Text && !seen[cell] {
				cells, seen[cell] = append(cells, cell), true
			} else if c.Role == dataset.Time && c.Numbers[row] < earliest {
				cells, earliest = append(cells[:0], cell), c.Numbers[row]
			}
		}
		values = append(values, Text(strings.Join(cells, "; ")))
	}
	return element{source: l.IDs.View(int(link.Source)), target: l.IDs.View(int(link.Target)), weight: link.Weight, values: values}
}
