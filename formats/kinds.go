package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/table"
)

// kindKeys has a line for each kind of thing, with the words that name it.
var kindKeys = []string{
	"user person people customer client member reviewer buyer shopper student author actor employee reader listener player voter patient visitor rater developer",
	"item product asin sku", "movie film show anime", "book isbn", "song track", "artist band", "album", "game", "app", "recipe", "joke",
	"paper article publication document doc", "post tweet thread question", "video", "page", "tag hashtag keyword word term", "topic category genre",
	"business restaurant hotel shop store", "venue place location poi", "event meeting session", "order basket invoice transaction",
	"group club team committee board subreddit forum", "course", "project repo repository", "company firm", "skill",
	"gene", "disease", "drug compound", "plant", "pollinator",
}

// kindOf gives the word in a column's name that says what its nodes are, and its line in kindKeys, or -1.
func kindOf(key string) (word string, kind int) {
	word = key
	for _, suffix := range []string{"id", "idx", "name", "title", "number", "no"} {
		word = strings.TrimSuffix(word, suffix)
	}
	for _, word := range []string{key, word, strings.TrimSuffix(word, "s")} {
		if kind := slices.IndexFunc(kindKeys, func(line string) bool { return slices.Contains(strings.Fields(line), word) }); kind >= 0 {
			return word, kind
		}
	}
	return cmp.Or(word, key), -1
}

// areTwoKinds reports columns such as userId and movieId.
func areTwoKinds(a, b string) bool {
	_, first := kindOf(a)
	_, second := kindOf(b)
	return min(first, second) >= 0 && first != second
}

// kindsOf names the kinds of node at the two ends of a table's links, or gives nil if they are one.
func (r *reader) kindsOf(t *table.Table, source, target int) []string {
	declared := strings.HasPrefix(t.Remark, "% bip")
	if r.OneMode || !r.TwoMode && !declared && (t.Header == nil || !areTwoKinds(t.Keys[source], t.Keys[target])) {
		return nil
	}
	if t.Header != nil {
		first, _ := kindOf(t.Keys[source])
		if second, _ := kindOf(t.Keys[target]); first != second && first != "" && second != "" {
			return []string{first, second}
		}
	}
	return []string{"source", "target"}
}

// tableWay is the direction that a table declares for all its links: KONECT and
// SNAP do so in their first line.
func tableWay(t *table.Table, source, target int) way {
	if strings.HasPrefix(t.Remark, "% asym") || strings.HasPrefix(t.Remark, "# Directed") {
		return oneWay
	}
	for _, pair := range [][2]string{{"citing", "cited"}, {"follower", "followe"}} {
		if t.Header != nil && strings.Contains(t.Keys[source], pair[0]) && strings.Contains(t.Keys[target], pair[1]) {
			return oneWay
		}
	}
	return unstated
}

// wayColumn finds Gephi's column Type, or gives -1.
func wayColumn(t *table.Table) int {
	c, stated := t.Find("type"), 0
	for i := 0; c >= 0 && i < len(t.Sample); i++ {
		if cell := t.Sample[i][c]; namedWay(cell) != unstated {
			stated++
		} else if cell != "" {
			return -1
		}
	}
	if stated == 0 {
		return -1
	}
	return c
}

// namedWay reads the words of Gephi, GraphML and GEXF.
func namedWay(word string) way {
	switch {
	case strings.EqualFold(word, "directed"):
		return oneWay
	case strings.EqualFold(word, "undirected") || strings.EqualFold(word, "mutual"):
		return bothWays
	}
	return unstated
}
