package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/matrix"
)

// Complete gives up to n words that start with prefix, and features of several
// words that do, those with the most nodes first.
func (e *Engine) Complete(prefix string, n int) []Completion {
	x, data := e.corpus.Index, e.corpus.Data
	prefix = lexicon.Fold(strings.TrimLeftFunc(prefix, func(r rune) bool { return isGap(r) || isQuote(r) }))
	var offers []Completion
	seen := map[int32]bool{}
	lo, hi := withPrefix(&x.spellings, prefix)
	for i := lo; i < hi; i++ {
		term := x.spellingTerms[i]
		word := x.words.View(int(term))
		if seen[term] || lexicon.IsStopWord(word) {
			continue
		}
		if seen[term] = true; !strings.HasPrefix(lexicon.Fold(word), prefix) {
			word = x.spellings.View(i)
		}
		offers = append(offers, Completion{word, x.mentions(term)})
	}
	for feature := range data.SparseNames.Len() {
		if name := data.SparseNames.View(feature); strings.Contains(name, " ") && strings.HasPrefix(lexicon.Fold(name), prefix) && !strings.ContainsFunc(name, isQuote) {
			offers = append(offers, Completion{`"` + name + `"`, len(rowScores(&x.featureNodes, feature).nodes)})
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
		word := &expression{text: offers[i].Text}
		r, _ := s.evaluate(word, scores{}, noSpread) // only a phrase over the limit fails, and so matches none
		chosen[i] = Completion{strings.Clone(offers[i].Text), len(r.matched.nodes)}
	}
	slices.SortFunc(chosen, byNodes)
	return chosen
}

// mentions is uses, and the ids and records that have the term.
func (x *Index) mentions(term int32) int {
	mentions := x.uses(term)
	for _, postings := range []*matrix.Sparse{x.termIDs, x.termRecords} {
		if postings != nil {
			mentions += len(rowScores(postings, int(term)).nodes)
		}
	}
	return mentions
}

// uses is how many nodes have a term, counting a node once for each feature that has it.
func (x *Index) uses(term int32) int {
	uses := len(rowScores(&x.termNodes, int(term)).nodes)
	for _, feature := range rowScores(&x.termFeatures, int(term)).nodes {
		uses += len(rowScores(&x.featureNodes, int(feature)).nodes)
	}
	return uses
}
