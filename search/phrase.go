package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/list"
)

// slot is one word of a phrase, as a test on the words of a text.
type slot struct {
	folded, term string
	plural       string // of an abbreviation, whose singular is then the term
	prefix       bool
	inside       bool // a lone character of a script that is indexed in pairs
}

// phrase is the words of a leaf, which must occur in a row.
type phrase []slot

func newPhrase(text string, prefix bool) (p phrase) {
	for word := range lexicon.Tokens(text) {
		r, size := utf8.DecodeRuneInString(word)
		p = append(p, slot{folded: lexicon.Fold(word), term: lexicon.Term(word), inside: size == len(word) && lexicon.IsUnspaced(r)})
	}
	if len(p) > 0 {
		p[len(p)-1].prefix = prefix
	}
	return p
}

// phraseOf is a leaf's phrase, in which an abbreviation also stands for its plural.
func (s *searcher) phraseOf(e *expression) phrase {
	p := newPhrase(e.text, e.prefix)
	for i := range p {
		if singular := strings.TrimSuffix(p[i].term, "s"); s.hasPlural(singular) {
			p[i].term, p[i].plural = singular, singular+"s"
		}
	}
	return p
}

// hasPlural reports whether the texts mostly write a stem with an s as in DVDs.
// The stemmer leaves that s on, since it cannot tell it from the one in HTTPS.
func (s *searcher) hasPlural(stem string) bool {
	const mostRead = 15
	capitals, terms := strings.ToUpper(stem), s.Index.appendTerm(nil, stem+"s")
	if len(terms) == 0 || len(stem) < 2 || capitals == stem {
		return false
	}
	users, columns, votes := list.First(s.postings(terms[0]), mostRead), s.idsAnd(isIndexed), 0
	for _, v := range users {
		votes += list.OneIf(slices.ContainsFunc(columns, func(c *dataset.Strings) bool { return strings.Contains(c.View(int(v)), capitals+"s") }))
	}
	return 2*votes > len(users)
}

// phraseFinder looks for a phrase in texts, and remembers which slots each
// word fits so that it stems none twice.
type phraseFinder struct {
	phrase
	fits map[string]uint64
}

func (p phrase) finder() *phraseFinder { return &phraseFinder{p, map[string]uint64{}} }

func (f *phraseFinder) in(text string) bool {
	const mostRemembered = 1 << 17
	var partial uint64 // bit i: the last words fit slots 0 to i
	for word := range lexicon.Tokens(text) {
		fits, known := f.fits[word]
		if !known {
			if fits = f.fit(word); len(f.fits) < mostRemembered {
				f.fits[word] = fits
			}
		}
		if partial = (partial<<1 | 1) & fits; partial>>(len(f.phrase)-1) != 0 {
			return true
		}
	}
	return false
}

func (p phrase) fit(word string) (fits uint64) {
	folded := lexicon.Fold(word)
	for i, s := range p {
		if s.prefix && strings.HasPrefix(folded, s.folded) || s.inside && strings.Contains(folded, s.folded) ||
			s.plural != "" && folded == s.plural || folded != "" && s.term != "" && folded[0] == s.term[0] && lexicon.Term(word) == s.term {
			fits |= 1 << i
		}
	}
	return fits
}
