package explorer

import (
	"context"
	"slices"
	"strings"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/trends"
)

const lastYear = 9999

// calendar is what a graph's dates say. That of a graph without any is empty.
type calendar struct {
	timeline *trends.Timeline
	years    []int     // those in which anything happens
	active   [][]int32 // the years of each node
}

func (a *atlas) newCalendar() calendar {
	c := calendar{timeline: trends.Of(a.Data), years: []int{}}
	if c.timeline == nil {
		return c
	}
	c.active = c.timeline.ActiveYears()
	var seen [lastYear + 1]bool
	for _, years := range c.active {
		for _, year := range years {
			seen[year] = true
		}
	}
	c.years = slices.DeleteFunc(list.Indices[int](len(seen)), func(year int) bool { return !seen[year] })
	return c
}

// count gives the entries of each level their activity by year, and their trend.
func (a *atlas) count(l *listing, only *trends.Selection) {
	c := a.calendar()
	if c.timeline == nil || len(l.top) == 0 {
		return
	}
	l.Periods, l.Unit = c.years, strings.TrimSuffix(string(c.timeline.Unit), "s")
	if c.timeline.Unit == trends.Nodes {
		l.Unit = "member"
	}
	for level := 1; level <= l.Levels; level++ {
		entries := l.level(level)
		var memberships []cover.Membership
		for i, e := range entries {
			for _, m := range e.members {
				memberships = append(memberships, cover.Membership{Node: m.node, Community: int32(i), Strength: 1})
			}
		}
		counted := c.timeline.Count(cover.New(a.Data.Nodes(), make([]string, len(entries)), memberships), trends.Options{Period: 1, Only: only})
		for i, e := range entries {
			if e.Level == level {
				e.setCounts(counted.Communities[i], counted.Starts, c.years)
			}
		}
	}
}

// setCounts takes the counts of the given years from those of the periods.
func (e *entry) setCounts(activity trends.Community, periods, years []int) {
	e.Counts = make([]int, len(years))
	for i, year := range years {
		if at, found := slices.BinarySearch(periods, year); found {
			e.Counts[i] = activity.Counts[at]
		}
	}
	if activity.Trend != trends.Steady {
		e.Trend = activity.Trend
	}
}

// countTopic counts a search's members or, of their papers, those that match.
func (a *atlas) countTopic(ctx context.Context, l *listing) error {
	timeline := a.calendar().timeline
	if timeline == nil {
		return nil
	}
	var only trends.Selection
	for _, e := range l.top {
		only.Nodes = append(only.Nodes, nodesOf(e.members)...)
	}
	if timeline.Unit == trends.Papers {
		_, papers, err := a.Engine.Matches(ctx, l.Search.Query)
		if err != nil {
			return err
		}
		only.Rows = papers
	}
	a.count(l, &only)
	return nil
}
