package corpus

import (
	"strings"

	"github.com/kith/kith/formats/internal/biblio"
	"github.com/kith/kith/internal/base/english"
)

// Thesaurus replaces labels, as VOSviewer's does. A nil one replaces none.
type Thesaurus struct{ entries []entry }

type entry struct {
	label, by biblio.Person
	used      bool
}

// Add replaces a label by another, or drops it if that is empty. Either may
// end in an author's id, in brackets.
func (t *Thesaurus) Add(label, by string) {
	t.entries = append(t.entries, entry{label: biblio.CutID(strings.Clone(label)), by: biblio.CutID(strings.Clone(by))})
}

func (t *Thesaurus) all() []entry {
	if t == nil {
		return nil
	}
	return t.entries
}

func (t *Thesaurus) terms() (terms []string) {
	for _, e := range t.all() {
		terms = append(terms, e.label.Name, e.by.Name)
	}
	return terms
}

func (t *Thesaurus) unused() (labels english.Tally) {
	for _, e := range t.all() {
		if !e.used {
			labels.Add(e.label.Name)
		}
	}
	return labels
}

// lookup is a thesaurus as one vocabulary keys it. VOSviewer writes labels in
// lower case, where a name's parts cannot be told, so their letters match too.
type lookup struct {
	keys    []func(string) string
	entries map[string]*entry
	targets map[string]string
}

func (t *Thesaurus) keyed(key func(string) string) *lookup {
	l := &lookup{entries: map[string]*entry{}, targets: map[string]string{}}
	for i, e := range t.all() {
		l.keys = []func(string) string{key, bareKey}
		for _, key := range l.keys {
			if e.label.ID != "" {
				l.entries[beforeID+e.label.ID] = &t.entries[i]
			} else {
				l.entries[key(e.label.Name)] = &t.entries[i]
			}
			if e.by.ID == "" && e.by.Name != "" {
				l.targets[key(e.by.Name)] = "\x01" + l.keys[0](e.by.Name)
			}
		}
	}
	return l
}

// replace follows a label to the end of its replacements, and reports whether it had one.
func (l *lookup) replace(p *biblio.Person) (replaced bool) {
	const longestChain = 8 // which also ends a circle
	for range longestChain {
		e := l.entries[beforeID+p.ID]
		for _, key := range l.keys {
			if e == nil {
				e = l.entries[key(p.Name)]
			}
		}
		if e == nil || p.Name == "" {
			break
		}
		if e.used = true; *p == e.by || e.by.ID == "" && strings.EqualFold(p.Name, e.by.Name) {
			break
		}
		*p, replaced = e.by, true
	}
	return replaced
}

// target gives one key to all spellings of what a label is replaced by, and "" to other names.
func (l *lookup) target(name string) string {
	for _, key := range l.keys {
		if target := l.targets[key(name)]; target != "" {
			return target
		}
	}
	return ""
}
