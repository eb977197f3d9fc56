package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/lexicon"
)

// Complete gives up to n words that start with prefix, and features of several
// words that do, those with the most nodes first.
func (e *Engine) Complete(prefix string, n int) []Completion {
	x, data := e.corpus.Index, e.corpus.Data
	prefix = lexicon.Fold(strings.TrimLeftFunc(prefix, func(r rune) bool { return isGap(r) || isQuote(r) }))
	var offers []Completion
	seen := map[int32]bool{}
	lo, hi := withPrefix(&x.Spellings, prefix)
	for i := lo; i < hi; i++ {
		term := x.SpellingTerms[i]
		word := x.Words.View(int(term))
		if seen[term] || lexicon.IsStopWord(word) {
			continue
		}
		if seen[term] = true; !strings.HasPrefix(lexicon.Fold(word), prefix) {
			word = x.Spellings.View(i)
		}
		offers = append(offers, Completion{word, x.uses(term)})
	}
	for feature := range data.SparseNames.Len() {
		if name := data.SparseNames.View(feature); strings.Contains(name, " ") && strings.HasPrefix(lexicon.Fold(name), prefix) && !strings.ContainsFunc(name, isQuote) {
			offers = append(offers, Completion{`"` + name + `"`, len(rowScores(&x.FeatureNodes, feature).nodes)})
		}
	}
	byNodes := func(a, b Completion) int { return cmp.Or(b.Nodes-a.Nodes, strings.Compare(a.Text, b.Text)) }
	offers = slices.DeleteFunc(offers, func(c Completion) bool { return c.Nodes == 0 })
	slices.SortFunc(offers, byNodes)

	// A node may have a word in several features, so count the chosen exactly.
	s := e.newSearcher(context.Background(), "", Options{Threads: 1})
	defer e.scratch.Put(s.scratch)
	chosen := make([]Completion, max(0, min(n, len(offers))))
	for i := range chosen {
		matches, _ := s.match(&expression{text: offers[i].Text}) // only a phrase over the limit fails, and so matches none
		chosen[i] = Completion{strings.Clone(offers[i].Text), len(matches.nodes)}
	}
	slices.SortFunc(chosen, byNodes)
	return chosen
}

// uses is how many nodes have a term, counting a node once for each feature that has it.
func (x *Index) uses(term int32) int {
	uses := len(rowScores(&x.TermNodes, int(term)).nodes)
	for _, feature := range rowScores(&x.TermFeatures, int(term)).nodes {
		uses += len(rowScores(&x.FeatureNodes, int(feature)).nodes)
	}
	return uses
}

// suggest says why a leaf matches nothing, and offers known words for its unknown ones.
func (s *searcher) suggest(e *expression, p phrase) {
	x, allKnown := s.Index, true
	for _, slot := range p {
		if len(x.termsOf(slot)) > 0 || s.ctx.Err() != nil {
			continue
		}
		allKnown = false
		if slices.ContainsFunc(s.result.Suggestions, func(known Suggestion) bool { return known.Word == slot.folded }) {
			continue
		}
		suggestion := Suggestion{Word: slot.folded, Nearest: []string{}}
		var terms []int32
		for _, i := range nearest(&x.Spellings, slot.folded, func(i int) int { return x.uses(x.SpellingTerms[i]) }) {
			if term := x.SpellingTerms[i]; !slices.Contains(terms, term) {
				terms, suggestion.Nearest = append(terms, term), append(suggestion.Nearest, x.Spellings.At(i))
			}
		}
		s.result.Suggestions = append(s.result.Suggestions, suggestion)
		s.notef("No node has the word %q%s", slot.folded, cmp.Or(didYouMean(suggestion.Nearest), "."))
	}
	switch {
	case !allKnown:
	case len(p) > 1:
		s.notef("No node has the words of %s in a row; try them apart.", e)
	default:
		s.notef("No node matches %s.", e)
	}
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
