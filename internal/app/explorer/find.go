package explorer

import (
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/list"
)

type foundNode struct {
	nodeName
	Rank      int    `json:"rank,omitempty"`      // of its strongest community on the map
	Community string `json:"community,omitempty"` // the id of that, or of its smallest in a tree
	Exact     bool   `json:"exact,omitempty"`
}

// findNodes gives the n most influential nodes whose id, or a word of whose
// name, starts with prefix in any letter case. One that is called just so leads.
func (a *atlas) findNodes(prefix string, n int, all *chart) []foundNode {
	starts := func(s string) bool { return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix) }
	hasWord := func(s string) bool {
		for more := true; more; _, s, more = strings.Cut(s, " ") {
			if starts(s) {
				return true
			}
		}
		return false
	}
	isCalled := func(v int32) bool {
		return strings.EqualFold(a.Data.IDs.View(int(v)), prefix) || strings.EqualFold(a.Data.Name(v), prefix)
	}
	type hit struct {
		node  int32
		score float64
	}
	var best []hit
	for v := 0; v < a.Data.Nodes() && prefix != ""; v++ {
		id, name, score := a.Data.IDs.View(v), a.Data.Name(int32(v)), a.Index.PageRank[v]
		if !hasWord(id) && !hasWord(name) {
			continue
		}
		if isCalled(int32(v)) {
			score++
		}
		at := len(best)
		for at > 0 && best[at-1].score < score {
			at--
		}
		if at < n {
			best = list.First(slices.Insert(best, at, hit{int32(v), score}), n)
		}
	}
	found := make([]foundNode, len(best))
	for i, h := range best {
		found[i].nodeName = nameOf(a.Data, h.node)
		if shares := all.sharesOf(h.node); len(shares) > 0 {
			found[i].Rank = shares[0].Rank
			found[i].Community = all.named(shares[0]).ID
		}
		if path := all.pathOf(h.node); len(path) > 0 {
			found[i].Community = path[len(path)-1].ID
		}
		found[i].Exact = isCalled(h.node)
	}
	return found
}
