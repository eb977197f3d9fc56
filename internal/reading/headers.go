package reading

import (
	"slices"
	"strings"

	"github.com/kith/kith/internal/reading/table"
)

// The usual names of columns, as table.Key spells them, likeliest first.
var (
	NodeKeys    = strings.Fields("node id nodeid vertex vertexid nodename")
	LabelKeys   = strings.Fields("community communityid class modularityclass part cluster label group category partition module target y")
	FeatureKeys = strings.Fields("feature featureid keyword word term token tag attribute")
	ValueKeys   = strings.Fields("value weight count tfidf tf score freq frequency n")
	WeightKeys  = strings.Fields("weight edgeweight weights value strength count n w freq frequency score similarity")

	// Words that name the two ends of a link, perhaps with "id" or "node" added.
	endKeys = [][2]string{
		{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"src", "dest"}, {"src", "tgt"}, {"src", "trg"}, {"source", "destination"},
		{"source", "dest"}, {"origin", "destination"}, {"citing", "cited"}, {"sender", "receiver"}, {"sender", "recipient"},
		{"sender", "recipients"}, {"sender", "receivers"}, {"sender", "to"}, {"from", "recipients"}, {"source", "targets"},
		{"follower", "followee"}, {"follower", "followed"}, {"ego", "alter"}, {"startid", "endid"},
	}

	// Words for things that are linked, which head columns more often than they name nodes.
	thingKeys = strings.Fields(`node id vertex name user username person author member paper item gene protein actor character
		employee student customer product account page package company friend entity word label key column col field head tail
		parent child start end left right subject object in out first second v x quelle ziel von nach origen destino cible`)
)

// The kinds of table.
var (
	LinkTable    = TableKind{Options: table.Options{Judge: judgeLinks}, Sheets: []string{"edges", "links", "edgelist"}}
	NodeRows     = TableKind{Options: table.Options{Judge: judgeNodes}, Sheets: []string{"nodes", "vertices"}}
	FeatureTable = TableKind{Options: table.Options{Judge: judgeNodes}, Sheets: []string{"features"}}
	labelTable   = TableKind{Options: table.Options{Judge: judgeLabels}, Sheets: []string{"seeds", "train", "labels"}}
)

// FindEnds gives the columns of a link's ends, if their names say so.
func FindEnds(keys []string) (source, target int, found bool) {
	for _, pair := range endKeys {
		for _, form := range []string{"%", "%id", "%node", "%nodeid", "node%", "id%", "%name", "%user", "%userid", "%paper", "%paperid", "%address", "%email"} {
			before, after, _ := strings.Cut(form, "%")
			source, target = slices.Index(keys, before+pair[0]+after), slices.Index(keys, before+pair[1]+after)
			if source >= 0 && target >= 0 {
				return source, target, true
			}
		}
	}
	for source, key := range keys[:min(len(keys), 100)] {
		if target := slices.Index(keys, strings.Replace(key, "citing", "cited", 1)); target >= 0 && strings.Contains(key, "citing") {
			return source, target, true
		}
	}
	return 0, 0, false
}

// FindTwins gives the first two columns named as node1 and node2, or UserA and UserB, are.
func FindTwins(keys []string) (source, target int, found bool) {
	for source, key := range keys[:min(len(keys), 100)] {
		for _, marks := range [][2]string{{"1", "2"}, {"a", "b"}, {"1id", "2id"}, {"aid", "bid"}} {
			if stem, ok := strings.CutSuffix(key, marks[0]); ok && isThing(stem) {
				if target := slices.Index(keys, stem+marks[1]); target >= 0 {
					return source, target, true
				}
			}
		}
	}
	return 0, 0, false
}

func isThing(key string) bool {
	return slices.Contains(thingKeys, key) || slices.Contains(thingKeys, strings.TrimSuffix(key, "id")) ||
		slices.Contains(thingKeys, strings.TrimSuffix(key, "name"))
}

// areThings accepts a pair such as "manager" and "employee", of which one is known.
func areThings(a, b string) bool {
	isWord := func(key string) bool { return len(key) > 2 && !strings.ContainsAny(key, "0123456789") }
	return isThing(a) && isThing(b) || isWord(a) && isWord(b) && (isThing(a) || isThing(b))
}

func judgeLinks(keys []string) table.Chance {
	if _, _, found := FindEnds(keys); found {
		return table.Certain
	}
	keys = named(keys)
	if _, _, found := FindTwins(keys); found || len(keys) > 1 && (areThings(keys[0], keys[1]) || AreTwoKinds(keys[0], keys[1]) ||
		keys[0] == "u" && keys[1] == "v" || len(keys) > 2 && slices.Contains(keys[2:], "weight")) {
		return table.Likely
	}
	return table.Unlikely
}

func judgeNodes(keys []string) table.Chance {
	keys = named(keys)
	at := slices.IndexFunc(keys, func(key string) bool { return slices.Contains(NodeKeys, key) })
	switch {
	case at == 0 || at > 0 && len(keys) > 2:
		return table.Certain
	case at > 0 || len(keys) > 0 && len(keys[0]) > 1 && isThing(keys[0]):
		return table.Likely
	}
	return table.Unlikely
}

func judgeLabels(keys []string) table.Chance {
	label := slices.ContainsFunc(keys, func(key string) bool { return len(key) > 1 && slices.Contains(LabelKeys, key) })
	node := slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(NodeKeys, key) })
	if label && node {
		return table.Certain
	}
	if label {
		return table.Likely
	}
	return min(judgeNodes(keys), table.Likely)
}

// named drops the keys of columns without a name.
func named(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key == "" })
}

// WithoutIndex drops the unnamed first column in which pandas and R number rows.
func WithoutIndex(t *table.Table, columns []int, keep int) []int {
	if len(columns) > keep && t.Header != nil && (t.Keys[columns[0]] == "" || t.Keys[columns[0]] == "unnamed0") && t.Numeric(columns[0]) {
		return columns[1:]
	}
	return columns
}
