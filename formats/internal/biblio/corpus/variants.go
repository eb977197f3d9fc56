package corpus

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/kith/kith/formats/internal/biblio"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/list"
)

// candidate is a person, as far as a name tells.
type candidate struct {
	entity int32
	family string // the surname, any suffix and the first initial
	given  []string
}

// findVariants lists the names that are probably a shorter or another spelling
// of one other. It merges none.
func (c *Collection) findVariants(papers [][]int32) {
	var all []candidate
	for entity, p := range c.people.entities {
		surname, given := biblio.SplitName(p.Name)
		if names := biblio.GivenNames(given); len(names) > 0 && isName(p.Name) {
			for i, name := range names {
				names[i] = lexicon.Fold(name)
			}
			all = append(all, candidate{int32(entity), bareKey(surname+biblio.Suffix(p.Name)) + "," + firstRune(names[0]), names})
		}
	}
	papersOf := transpose(papers, c.people.len())
	slices.SortFunc(all, func(a, b candidate) int { // the fullest of a family first, and then the commonest
		if order := strings.Compare(a.family, b.family); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(b.letters(), a.letters()), cmp.Compare(len(papersOf[b.entity]), len(papersOf[a.entity])), cmp.Compare(a.entity, b.entity))
	})
	first := 0
	for i, short := range all {
		if short.family != all[first].family {
			first = i
		}
		const crowd = 200 // among more of one family, a name alone says nothing
		if i-first > crowd {
			continue
		}
		if full, found := short.fuller(all[first:i]); found && c.mayBeOne(short.entity, full.entity, papers, papersOf) {
			c.report.Variants = append(c.report.Variants, [2]string{c.label(short.entity), c.label(full.entity)})
		}
	}
	if v := c.report.Variants; len(v) > 0 {
		c.notef("Names that look like another but were kept apart: %d, such as %s and %s. --merge-ids joins those that differ only in case, accents or punctuation; 'kith thesaurus' lists them all, for --thesaurus.",
			len(v), english.Quote(v[0][0]), english.Quote(v[0][1]))
	}
}

func isName(s string) bool {
	return strings.IndexFunc(s, unicode.IsLetter) == 0 && !strings.ContainsAny(s, "0123456789@\t\n")
}

func firstRune(s string) string {
	for _, r := range s {
		return string(r)
	}
	return ""
}

func (a candidate) letters() (n int) {
	for _, name := range a.given {
		n += len(name)
	}
	return n
}

// abbreviates reports whether b's given names are a's, perhaps spelled out and with more after them.
func (a candidate) abbreviates(b candidate) bool {
	if strings.Join(a.given, "") == strings.Join(b.given, "") { // "Xiaoru" and "Xiao-Ru"
		return true
	}
	for i, name := range a.given {
		if i >= len(b.given) || name != b.given[i] && name != firstRune(b.given[i]) {
			return false
		}
	}
	return true
}

// fuller gives the fullest name that a abbreviates, unless a could as well be someone else.
func (a candidate) fuller(others []candidate) (full candidate, found bool) {
	for _, other := range others {
		switch {
		case !a.abbreviates(other):
		case !found:
			full, found = other, true
		case !other.abbreviates(full):
			return full, false
		}
	}
	return full, found
}

// mayBeOne rules out two authors of one paper. People to whom a service gave two ids must also share a co-author.
func (c *Collection) mayBeOne(a, b int32, papers, papersOf [][]int32) bool {
	colleagues := map[int32]bool{}
	for _, paper := range papersOf[a] {
		if list.Has(papersOf[b], paper) {
			return false
		}
	}
	if c.people.entities[a].ID == "" || c.people.entities[b].ID == "" {
		return true
	}
	for _, paper := range papersOf[a] {
		for _, person := range papers[paper][:min(len(papers[paper]), MaxPeople)] {
			colleagues[person] = true
		}
	}
	return slices.ContainsFunc(papersOf[b], func(paper int32) bool {
		return len(papers[paper]) <= MaxPeople && slices.ContainsFunc(papers[paper], func(person int32) bool { return colleagues[person] })
	})
}

func (c *Collection) label(entity int32) string {
	if p := c.people.entities[entity]; p.ID != "" {
		return p.Name + " (" + p.ID + ")"
	}
	return c.people.entities[entity].Name
}
