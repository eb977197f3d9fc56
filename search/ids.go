package search

import (
	"slices"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/lexicon"
)

// Some ids say what their node is about, as the names of packages do, and count
// among its keywords. Others only tell nodes apart. Those can be looked up, but
// have no other say, so that renaming them changes no answer.

// isPattern reports whether a word of so many ids belongs to their form, as
// "paper" does in paper_17, or "VISUAL" in a DOI.
func isPattern(ids, all int) bool { return ids > max(50, all/5) }

// IDsDescribe reports whether the ids are the nodes' only words, or often share
// a word with their node's text: half of Debian's do, and 1% of vis' authors.
func IDsDescribe(data *dataset.Dataset, keywords *dataset.Keywords) bool {
	const mostRead, leastShare, leastLetters = 1024, 0.2, 3
	if keywords.Terms.Len()+data.SparseNames.Len() == 0 {
		return true
	}
	sample := evenly(data.Nodes(), mostRead)
	terms, ids := make([][]string, len(sample)), map[string]int{}
	for i, v := range sample {
		for word := range lexicon.Tokens(data.IDs.View(int(v))) {
			if term := lexicon.Term(word); len(term) >= leastLetters && !isDigits(term) {
				terms[i] = append(terms[i], term)
				ids[term]++
			}
		}
	}
	describing := 0
	for i, v := range sample {
		own, _ := keywords.Counts.Row(int(v))
		if slices.ContainsFunc(terms[i], func(term string) bool {
			at, known := findSorted(&keywords.Terms, term)
			return known && !isPattern(ids[term], len(sample)) && slices.Contains(own, at)
		}) {
			describing++
		}
	}
	return float64(describing) >= leastShare*float64(len(sample))
}

// idWords are the ids, but for plain numbers: they hold no words, and would add
// a term for every node.
func idWords(data *dataset.Dataset) *dataset.Strings {
	ids := &dataset.Strings{Ends: make([]int64, 0, data.Nodes())}
	for v := range data.Nodes() {
		if id := data.IDs.View(v); isDigits(id) {
			ids.Append("")
		} else {
			ids.Append(id)
		}
	}
	return ids
}

// lookUp finds p in the ids that are not among the keywords.
func (s *searcher) lookUp(p phrase) (scores, error) {
	if s.Index.termIDs == nil {
		return scores{}, nil
	}
	found, err := s.matchText(p, s.Index.termIDs, []*dataset.Strings{&s.Data.IDs}, true)
	if isPattern(len(found.nodes), s.Data.Nodes()) {
		return scores{}, err
	}
	return found, err
}
