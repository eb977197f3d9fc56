package community

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/phrase"
)

const leadersKept = 10

// Standing scores each node by the weight that its community at a level points
// at it, times its share of all that it gets: a hub of the whole graph leads none.
func (t *Tree) Standing(data *dataset.Dataset, level, threads int) []float32 {
	arcs := cmp.Or(data.Arcs, data.Graph.Mutual())
	places, scores := t.placesAt(level), make([]float32, len(t.Deepest))
	parallel.For(threads, len(places), 4096, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			var inside, total float64
			for at := arcs.Offsets[v]; at < arcs.Offsets[v+1] && places[v] != cover.None; at++ {
				if total += float64(arcs.Weight(at)); places[arcs.Sources[at]] == places[v] {
					inside += float64(arcs.Weight(at))
				}
			}
			if inside > 0 {
				scores[v] = float32(inside * inside / total)
			}
		}
	})
	return scores
}

// placesAt has each node's community of exactly the given level, or cover.None.
func (t *Tree) placesAt(level int) []int32 {
	places := make([]int32, len(t.Deepest))
	for v := range places {
		if places[v] = t.Of(int32(v), level); places[v] != cover.None && t.Communities[places[v]].Level < level {
			places[v] = cover.None
		}
	}
	return places
}

// setLeaders ranks members by their Standing.
func setLeaders(t *Tree, data *dataset.Dataset, threads int) {
	for i := range t.Communities {
		t.Communities[i].Leaders = nil
	}
	for level := 1; level <= t.Levels(); level++ {
		places, scores := t.placesAt(level), t.Standing(data, level, threads)
		// Equals go by id, so that the order of a file's rows does not matter.
		order := func(a, b int32) int {
			if scores[a] != scores[b] {
				return cmp.Compare(scores[b], scores[a])
			}
			return strings.Compare(data.IDs.View(int(a)), data.IDs.View(int(b)))
		}
		for v, place := range places {
			if place == cover.None {
				continue
			}
			leaders := &t.Communities[place].Leaders
			if len(*leaders) < leadersKept || order(int32(v), (*leaders)[leadersKept-1]) < 0 {
				at, _ := slices.BinarySearchFunc(*leaders, int32(v), order)
				*leaders = slices.Insert((*leaders)[:min(len(*leaders), leadersKept-1)], at, int32(v))
			}
		}
	}
}

// nameStyle is what most nodes' names have in common, which a community's name can do without.
type nameStyle struct {
	initials bool            // they are people, as in "Ma, K.-L."
	capitals bool            // they are words in capitals, not codes
	endings  map[string]bool // such as "Airport"
}

func shownName(data *dataset.Dataset, v int32) string {
	return strings.TrimSpace(cmp.Or(data.Name(v), data.IDs.At(int(v))))
}

func styleOf(data *dataset.Dataset) nameStyle {
	const sample = 1000
	var names, initials, capitals, letters, digits int
	endings := map[string]int{}
	for v := 0; v < data.Nodes(); v += data.Nodes()/sample + 1 {
		name := shownName(data, int32(v))
		words := strings.Fields(name)
		names, letters = names+1, letters+len(name)
		initials += list.OneIf(len(withoutInitials(words)) < len(words))
		capitals += list.OneIf(name == strings.ToUpper(name))
		digits += list.OneIf(strings.ContainsFunc(name, unicode.IsDigit))
		for _, word := range words[min(len(words), max(1, len(words)-2)):] {
			endings[word]++
		}
	}
	const longestCode = 4
	style := nameStyle{initials: 3*initials > 2*names, endings: map[string]bool{}}
	style.capitals = 10*capitals > 9*names && letters > longestCode*names && 20*digits < names
	for word, count := range endings {
		if 5*count > names && count >= 10 {
			style.endings[word] = true
		}
	}
	return style
}

func withoutInitials(words []string) []string {
	for len(words) > 1 && phrase.IsInitials(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return words
}

func (s nameStyle) shorten(name string) string {
	words := strings.Fields(name)
	if s.initials {
		words = withoutInitials(words)
	}
	for len(words) > 1 && s.endings[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	if name = strings.TrimSuffix(strings.Join(words, " "), ","); s.capitals {
		name = cases.Title(language.Und).String(name)
	}
	if host, isAddress := strings.CutPrefix(name[strings.Index(name, "//")+1:], "/"); isAddress && len(words) == 1 {
		name = host
	}
	return strings.TrimPrefix(name, "www.")
}

// joinLeaders makes a name of a subject, which may be empty, and the first leaders.
func (d *Describer) joinLeaders(subject string, leaders []int32, most int) string {
	var names []string
	room, separator := longestName-utf8.RuneCountInString(subject), ", "
	for _, v := range leaders {
		name := d.style().shorten(shownName(d.data, v))
		if slices.Contains(names, name) {
			continue
		}
		if room -= utf8.RuneCountInString(name) + len(separator); len(names) == most || room < 0 && len(names) > 0 {
			break
		}
		if names = append(names, name); strings.Contains(name, ",") {
			separator = "; "
		}
	}
	joined := strings.Join(names, separator)
	switch {
	case len(names) == 0:
		return cmp.Or(strings.TrimSuffix(subject, ": "), "No members")
	case subject == "" && !strings.ContainsFunc(joined, unicode.IsLetter):
		return "Around " + joined
	}
	return subject + joined
}
