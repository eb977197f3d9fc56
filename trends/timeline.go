// Package trends counts the activity of communities over time, and tells which
// are rising and which falling.
//
// [Of] gives a dataset's [Timeline], and [Timeline.Count] its [Trends] for any
// set of communities.
package trends

import (
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
)

// Unit is what carries the dates, and so what is counted.
type Unit string

// The units.
const (
	Papers Unit = "papers" // the rows of Dataset.Papers
	Nodes  Unit = "nodes"
	Links  Unit = "links" // the rows of Dataset.LinkDetails
)

// lastYear bounds the years, and so the number of periods.
const lastYear = 9999

// Timeline is the dated events of a dataset: its papers, else its nodes, else its links.
type Timeline struct {
	Unit Unit

	noun    string // for one event
	nodes   int
	years   []int32 // of each event; 0 if unknown
	nodesOf func(event int32, buffer []int32) []int32
}

// Of gives d's timeline, or nil if nothing in d has a date. A column called
// year dates the nodes where no column has the role Time.
func Of(d *dataset.Dataset) *Timeline {
	t := &Timeline{nodes: d.Nodes()}
	times := d.Times()
	if year := d.Column("year"); times == nil && year != nil && d.LinkDetails.Times() == nil {
		times = year.Numbers
	}
	switch links := d.LinkDetails; {
	case d.Papers != nil && d.Papers.Years != nil:
		t.Unit, t.years = Papers, wholeYears(d.Papers.Years)
		t.nodesOf = func(paper int32, buffer []int32) []int32 { return append(buffer[:0], d.Papers.NodesOf(paper)...) }
	case times != nil && d.Papers == nil || d.Times() != nil:
		t.Unit, t.years = Nodes, wholeYears(times)
		t.nodesOf = func(v int32, buffer []int32) []int32 { return append(buffer[:0], v) }
	default:
		t.Unit, t.years = Links, wholeYears(links.Times())
		t.nodesOf = func(row int32, buffer []int32) []int32 {
			return slices.Compact(append(buffer[:0], links.Sources[row], links.Targets[row]))
		}
	}
	if !slices.ContainsFunc(t.years, func(year int32) bool { return year != 0 }) {
		return nil
	}
	if t.noun = strings.TrimSuffix(string(t.Unit), "s"); t.Unit == Nodes && (d.Column("authors") != nil || d.Column("abstract") != nil) {
		t.noun = "paper"
	}
	return t
}

func wholeYears[T int32 | float64](times []T) []int32 {
	years := make([]int32, len(times))
	for i, time := range times {
		if time >= 1 && time < lastYear+1 { // which NaN is not
			years[i] = int32(time)
		}
	}
	return years
}

// each visits the nodes of every dated event.
func (t *Timeline) each(visit func(v, year int32)) {
	var nodes []int32
	for event, year := range t.years {
		if year != 0 {
			nodes = t.nodesOf(int32(event), nodes)
			for _, v := range nodes {
				visit(v, year)
			}
		}
	}
}

// ActiveYears lists for each node the years of its events, ascending and each once.
func (t *Timeline) ActiveYears() [][]int32 {
	active := make([][]int32, t.nodes)
	t.each(func(v, year int32) {
		if at, found := slices.BinarySearch(active[v], year); !found {
			active[v] = slices.Insert(active[v], at, year)
		}
	})
	return active
}

// MeanYears gives for each node the mean year of its events, or NaN if it has none.
func (t *Timeline) MeanYears() []float64 {
	means, counts := make([]float64, t.nodes), make([]int, t.nodes)
	t.each(func(v, year int32) { means[v], counts[v] = means[v]+float64(year), counts[v]+1 })
	for v, count := range counts {
		if means[v] /= float64(max(count, 1)); count == 0 {
			means[v] = math.NaN()
		}
	}
	return means
}

// events lists those that a selection keeps.
func (t *Timeline) events(only *Selection) []int32 {
	all := list.Indices[int32](len(t.years))
	switch {
	case only == nil:
		return all
	case t.Unit != Nodes && only.Rows != nil:
		return only.Rows
	}
	chosen := make([]bool, t.nodes)
	for _, v := range only.Nodes {
		chosen[v] = true
	}
	var nodes []int32
	return slices.DeleteFunc(all, func(event int32) bool {
		nodes = t.nodesOf(event, nodes)
		return !slices.ContainsFunc(nodes, func(v int32) bool { return chosen[v] })
	})
}
