package corpus

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/biblio"
	"github.com/kith/kith/internal/base/lexicon"
)

// vocabulary numbers the spellings of people, keywords or places and, once all
// are known, finds the entities that they stand for.
type vocabulary struct {
	spellings dataset.Index
	uses      []int32

	entityOf []int32         // of each spelling; -1 if the thesaurus drops it
	entities []biblio.Person // each by its commonest spelling
}

const beforeID = "\x00"

func spelling(p biblio.Person) string {
	if p.ID == "" {
		return p.Name
	}
	return p.Name + beforeID + p.ID
}

func (v *vocabulary) addAll(names []string) []int32 {
	numbers := make([]int32, len(names))
	for i, name := range names {
		if numbers[i] = v.spellings.Add(name); int(numbers[i]) == len(v.uses) {
			v.uses = append(v.uses, 0)
		}
		v.uses[numbers[i]]++
	}
	return numbers
}

func (v *vocabulary) bytes() int64 {
	const perSpelling = 200 // while it is resolved
	return 2*int64(len(v.spellings.Strings().Bytes)) + perSpelling*int64(len(v.uses))
}

// resolve makes one entity of the spellings that have one id or, without ids,
// one key. A name without an id joins the id that alone bears it. The thesaurus
// matches by the looser key.
func (v *vocabulary) resolve(t *Thesaurus, key, looser func(name string) string) {
	const several = "\x00"
	lookup, spellings := t.keyed(looser), v.spellings.Strings()
	people, keys, idOf := make([]biblio.Person, len(v.uses)), make([]string, len(v.uses)), map[string]string{}
	for i := range people {
		p := &people[i]
		p.Name, p.ID, _ = strings.Cut(spellings.View(i), beforeID)
		if lookup.replace(p) {
			v.uses[i] = 0 // so that the name is spelled as the export has it, if it does
		}
		if keys[i] = lookup.target(p.Name); keys[i] == "" && p.Name != "" {
			keys[i] = cmp.Or(key(p.Name), p.Name)
		}
		if known := idOf[keys[i]]; p.ID != "" && known == "" {
			idOf[keys[i]] = p.ID
		} else if p.ID != "" && known != p.ID {
			idOf[keys[i]] = several
		}
	}
	var numbers dataset.Index
	var most []int32
	v.entityOf = make([]int32, len(people))
	for i, p := range people {
		if v.entityOf[i] = -1; p.Name == "" {
			continue
		}
		if id := idOf[keys[i]]; p.ID == "" && id != several {
			p.ID = id
		}
		if p.ID != "" {
			keys[i] = beforeID + p.ID
		}
		entity := numbers.Add(keys[i])
		if int(entity) == len(most) {
			most, v.entities = append(most, -1), append(v.entities, p)
		}
		if v.entityOf[i] = entity; v.uses[i] > most[entity] {
			most[entity], v.entities[entity] = v.uses[i], p
		}
	}
	v.spellings, v.uses = dataset.Index{}, nil
}

func (v *vocabulary) len() int { return len(v.entities) }

// apply turns lists of spellings into lists of entities.
func (v *vocabulary) apply(lists [][]int32) [][]int32 {
	return renumber(lists, v.len(), func(spelling int32) int32 { return v.entityOf[spelling] })
}

func (v *vocabulary) name(entity int32) (id, name string) {
	p := v.entities[entity]
	return cmp.Or(p.ID, p.Name), p.Name
}

// join lists the entities' names in a cell.
func (v *vocabulary) join(entities []int32) string {
	names := make([]string, len(entities))
	for i, entity := range entities {
		names[i] = v.entities[entity].Name
	}
	return strings.Join(names, "; ")
}

// personKey disregards only a closing full stop, unless ids are to be merged.
func (c *Collection) personKey(name string) string {
	if c.MergeIDs && strings.ContainsAny(name, " ,") {
		return looseKey(name)
	} else if c.MergeIDs {
		name = lexicon.Fold(name)
	}
	return strings.TrimSuffix(name, ".")
}

// looseKey is one for "Núñez J.", "NUNEZ, J" and "J. Nunez".
func looseKey(name string) string {
	surname, given := biblio.SplitName(name)
	return bareKey(surname) + "," + bareKey(given) + "," + bareKey(biblio.Suffix(name))
}

// institutionKey is one for "The University of Kent" and "Univ Kent".
func institutionKey(name string) string {
	var key strings.Builder
	for _, word := range words(name) {
		if word != "the" && word != "of" && word != "at" && word != "and" {
			key.WriteString(strings.Replace(word, "university", "univ", 1))
		}
	}
	return key.String()
}

// bareKey has no case, accents, spaces or punctuation.
func bareKey(name string) string { return strings.Join(words(name), "") }

// words keeps the signs that tell C++ and C# from C.
func words(s string) []string {
	return strings.FieldsFunc(lexicon.Fold(s), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '+' && r != '#'
	})
}
