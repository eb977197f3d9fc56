package plot

import (
	"errors"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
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
	r := &ranking{Cover: c, sizes: c.Sizes(), looks: make([]look, len(c.Names))}
	r.order = slices.DeleteFunc(list.Ranked(r.sizes), func(community int32) bool { return r.sizes[community] == 0 })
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
func (r *ranking) name(community int32) string { return shorten(r.Names[community], plainText, 170) }

func (r *ranking) legend() (entries []entry) {
	for place, community := range list.First(r.order, distinct) {
		entries = append(entries, markEntry(english.Sprintf("%s (%d)", r.name(community), r.sizes[community]), look(place)))
	}
	if rest := len(r.order) - distinct; rest > 0 {
		entries = append(entries, markEntry(english.Sprintf("%d more, paler", rest), distinct))
	}
	return entries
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
