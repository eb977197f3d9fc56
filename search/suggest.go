package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kith/kith/dataset"
)

// explainMiss says why a leaf matches nothing.
func (s *searcher) explainMiss(e *expression, p phrase) {
	switch {
	case s.suggestWords(p):
	case len(p) > 1:
		s.notef("No node has the words of %s in a row; try them apart.", e)
	default:
		s.notef("No node matches %s.", e)
	}
}

// suggestWords offers known words for p's unknown ones, and reports whether it has any.
func (s *searcher) suggestWords(p phrase) (anyUnknown bool) {
	x := s.Index
	for _, slot := range p {
		if len(x.termsOf(slot)) > 0 || s.ctx.Err() != nil {
			continue
		}
		anyUnknown = true
		if slices.ContainsFunc(s.result.Suggestions, func(known Suggestion) bool { return known.Word == slot.folded }) {
			continue
		}
		suggestion := Suggestion{Word: slot.folded, Nearest: []string{}}
		var terms []int32
		for _, i := range nearest(&x.spellings, slot.folded, func(i int) int { return x.mentions(x.spellingTerms[i]) }) {
			if term := x.spellingTerms[i]; !slices.Contains(terms, term) {
				terms, suggestion.Nearest = append(terms, term), append(suggestion.Nearest, x.spellings.At(i))
			}
		}
		s.result.Suggestions = append(s.result.Suggestions, suggestion)
		if len(suggestion.Nearest) > 0 || !s.meant.inside { // meaning does not need the very word
			s.notef("No node has the word %q%s", slot.folded, cmp.Or(didYouMean(suggestion.Nearest), "."))
		}
	}
	return anyUnknown
}

// nearest finds the few strings of a list that are the fewest slips of the
// keyboard from word, or else that begin with it; the most popular first.
func nearest(list *dataset.Strings, word string, popularity func(i int) int) []int {
	const most, longest = 3, 64
	typed := []rune(strings.ToLower(word))
	if len(typed) > longest {
		return nil
	}
	slips := min(2, (len(typed)+1)/3)
	type offer struct{ at, distance, popularity int }
	var offers []offer
	var editor editCounter
	for i := range list.Len() {
		known := list.View(i)
		if distance := editor.distance(typed, known, slips); distance <= slips {
			offers = append(offers, offer{i, distance, popularity(i)})
		} else if len(word) >= 3 && strings.HasPrefix(known, word) {
			offers = append(offers, offer{i, slips + 1, popularity(i)})
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Or(a.distance-b.distance, b.popularity-a.popularity) })
	var best []int
	for _, o := range offers[:min(most, len(offers))] {
		if o.distance == offers[0].distance {
			best = append(best, o.at)
		}
	}
	return best
}

// editCounter holds the last three rows of the table of edit distances.
type editCounter struct{ rows [3][]int }

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn known, in lower case, into typed. Past limit it gives up.
func (c *editCounter) distance(typed []rune, known string, limit int) int {
	if length := utf8.RuneCountInString(known); length > len(typed)+limit || length < len(typed)-limit {
		return limit + 1
	}
	for i := range c.rows {
		c.rows[i] = slices.Grow(c.rows[i][:0], len(typed)+1)[:len(typed)+1]
	}
	older, above, row := c.rows[0], c.rows[1], c.rows[2]
	for j := range above {
		above[j] = j
	}
	previous := rune(-1)
	for _, r := range known {
		r = unicode.ToLower(r)
		row[0] = above[0] + 1
		for j, t := range typed {
			cost := above[j]
			if t != r {
				cost = 1 + min(cost, above[j+1], row[j])
			}
			if j > 0 && t == previous && typed[j-1] == r {
				cost = min(cost, older[j-1]+1)
			}
			row[j+1] = cost
		}
		if slices.Min(row) > limit {
			return limit + 1
		}
		older, above, row, previous = above, row, older, r
	}
	return above[len(typed)]
}
