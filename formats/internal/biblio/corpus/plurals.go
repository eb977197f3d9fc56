package corpus

import "strings"

// resolveTerms makes one of keywords that differ in case, hyphens or plural. A
// word counts as a plural only if its singular is among the keywords too, which
// spares most words that merely end in s. A stemmer would join "organ" and "organization".
func (c *Collection) resolveTerms() {
	known := map[string]bool{}
	learn := func(term string) {
		parts := words(term)
		for _, word := range parts {
			known[word] = true
		}
		known[strings.Join(parts, "")] = true
	}
	spellings := c.terms.spellings.Strings()
	for _, term := range spellings.All() {
		learn(term)
	}
	for _, term := range c.Thesaurus.terms() {
		learn(term)
	}
	key := func(term string) string {
		parts := words(term)
		for i, word := range parts {
			parts[i] = singular(word, known)
		}
		return singular(strings.Join(parts, ""), known) // "data sets" beside "dataset"
	}
	c.terms.resolve(c.Thesaurus, key, key)
}

// pluralEndings pairs an ending with that of the singular, the likeliest first.
var pluralEndings = [][2]string{
	{"s", ""}, {"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"shes", "sh"}, {"uses", "us"}, {"ases", "as"}, {"oes", "o"},
	{"ses", "sis"}, {"ices", "ex"}, {"ices", "ix"}, {"children", "child"}, {"women", "woman"}, {"mice", "mouse"},
	{"criteria", "criterion"}, {"automata", "automaton"}, {"phenomena", "phenomenon"}, {"spectra", "spectrum"},
}

var notPlurals = map[string]bool{"aids": true, "news": true, "sars": true, "mars": true, "lens": true, "means": true}

func singular(word string, known map[string]bool) string {
	const shortest = 3 // so that GPS is no plural
	if len(word) <= shortest || notPlurals[word] || strings.HasSuffix(word, "ss") {
		return word
	}
	for _, ending := range pluralEndings {
		if stem, found := strings.CutSuffix(word, ending[0]); found && known[stem+ending[1]] {
			return stem + ending[1]
		}
	}
	return word
}
