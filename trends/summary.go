package trends

import (
	"fmt"
	"slices"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
)

// MostActive gives the places of up to n communities with the largest totals,
// in their own order, and the number that have any activity.
func (r *Trends) MostActive(n int) (places []int32, active int) {
	places = slices.DeleteFunc(list.Indices[int32](len(r.Communities)), func(i int32) bool { return r.Communities[i].Total == 0 })
	active = len(places)
	places = list.First(list.SortDown(places, func(i int32) int { return r.Communities[i].Total }), n)
	slices.Sort(places)
	return places, active
}

// Summary says in a sentence what was counted.
func (r *Trends) Summary() string {
	s := english.Count(r.Counted, r.Noun)
	if r.Query != "" {
		s += " matching " + english.Quote(r.Query)
	}
	if len(r.Starts) > 0 {
		s += fmt.Sprintf(" from %d to %d", r.Starts[0], r.Last)
	}
	if r.Period > 1 && len(r.Starts) > 0 {
		s += fmt.Sprintf(", in periods of %d years", r.Period)
		if years := (r.Last-r.Starts[0])%r.Period + 1; years < r.Period {
			s += fmt.Sprintf(" (the first has %d)", years)
		}
	}
	if r.Level > 0 {
		s += fmt.Sprintf(", by community at level %d", r.Level)
	}
	if r.Outside > 0 {
		s += english.Sprintf("; %d more are in none", r.Outside)
	}
	if r.Undated > 0 {
		s += english.Sprintf("; %d have no date", r.Undated)
	}
	return s + "."
}
