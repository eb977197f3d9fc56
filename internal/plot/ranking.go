package plot

import (
	"cmp"
	"errors"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/english"
)

var errNoCommunities = errors.New("no node is in a community, so there is nothing to draw")

// ranking orders a cover's communities by size, which decides their looks.
type ranking struct {
	*cover.Cover
	sizes []int
	order []int32 // those with members, largest first
	looks []look  // each community's place in order
}

func rank(c *cover.Cover) *ranking {
	r := &ranking{Cover: c, sizes: make([]int, len(c.Names)), looks: make([]look, len(c.Names))}
	for _, community := range c.Communities {
		if r.sizes[community]++; r.sizes[community] == 1 {
			r.order = append(r.order, community)
		}
	}
	slices.SortFunc(r.order, func(a, b int32) int { return cmp.Or(r.sizes[b]-r.sizes[a], cmp.Compare(a, b)) })
	for place, community := range r.order {
		r.looks[community] = look(place)
	}
	return r
}

// lookOf is the look of v's strongest community.
func (r *ranking) lookOf(v int32) look {
	if !r.Has(v) {
		return noLook
	}
	return r.looks[r.Of(v)[0]]
}

// name is a community's name, at a length that suits a legend.
func (r *ranking) name(community int32) string { return shorten(r.Names[community], plainText, 110) }

func (r *ranking) legend() (entries []entry) {
	for place, community := range r.order[:min(distinct, len(r.order))] {
		entries = append(entries, markEntry(english.Sprintf("%s (%d)", r.name(community), r.sizes[community]), look(place)))
	}
	if rest := len(r.order) - distinct; rest > 0 {
		entries = append(entries, markEntry(english.Sprintf("%d more, paler", rest), distinct))
	}
	return entries
}

// top is the n items with the highest scores, highest first. It reorders items.
func top(items []int32, n int, score func(int32) float64) []int32 {
	slices.SortFunc(items, func(a, b int32) int { return cmp.Or(cmp.Compare(score(b), score(a)), cmp.Compare(a, b)) })
	return items[:min(n, len(items))]
}

func upTo(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

// evenly is at most n of items, at equal steps.
func evenly[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	kept := make([]T, n)
	for i := range kept {
		kept[i] = items[i*len(items)/n]
	}
	return kept
}
