package phrase

import (
	_ "embed"
	"math/bits"
	"strings"
	"sync"

	"github.com/kith/kith/internal/base/lexicon"
)

// The lists are kith's own: bleve's bring a database and a geometry library with them.
//
//go:embed grammar.txt
var grammarText string

// languages is a set, with a bit for each in the order of grammar.txt.
type languages uint32

const (
	english     languages = 1
	anyLanguage           = ^languages(0)
)

var grammar = sync.OnceValue(func() map[string]languages {
	words, codes := map[string]languages{}, map[string]languages{}
	for line := range strings.Lines(grammarText) {
		if fields := strings.Fields(line); fields[0] != "#" {
			if codes[fields[0]] == 0 {
				codes[fields[0]] = 1 << len(codes)
			}
			for _, word := range fields[1:] {
				words[lexicon.Fold(word)] |= codes[fields[0]]
			}
		}
	}
	return words
})

const chineseGrammar = "的了和与及是在对为之或等其这那将被把也而就都并於于"

// grammarOf gives the languages in which a folded word is a function word.
func grammarOf(folded string) languages {
	switch {
	case folded == "" || isHiragana(folded) || len(folded) == len("的") && strings.Contains(chineseGrammar, folded):
		return anyLanguage
	case lexicon.IsStopWord(folded) || isAdverb(folded):
		return english | grammar()[folded]
	}
	return grammar()[folded]
}

// These endings leave out "family", "assembly" and "anomaly".
func isAdverb(word string) bool {
	stem, ok := strings.CutSuffix(word, "ly")
	for _, ending := range [...]string{"al", "ed", "ent", "ant", "ive", "ous", "ful", "ing", "ate", "ar", "ct", "it", "ari", "igh", "easi"} {
		if ok && len(stem) > 3 && strings.HasSuffix(stem, ending) {
			return true
		}
	}
	return false
}

// census finds the languages that texts are written in. One language's grammar is
// another's topic: "war" and "die" are German, and "car" is French.
type census struct {
	texts       int
	some, clear [32]int // texts in which each language leads, and does so by two words or more
}

func (c *census) count(words []languages) {
	var hits [32]int
	most := 0
	for _, in := range words {
		for rest := in; rest != 0 && in != anyLanguage; rest &= rest - 1 {
			language := bits.TrailingZeros32(uint32(rest))
			hits[language]++
			most = max(most, hits[language])
		}
	}
	if c.texts++; most == hits[0] {
		return
	}
	for language, count := range hits {
		if count == most {
			if c.some[language]++; most >= hits[0]+2 {
				c.clear[language]++
			}
		}
	}
}

func (c *census) spoken() languages {
	spoken := english
	for language := range c.some {
		if 10*c.some[language] > c.texts || 200*c.clear[language] > c.texts {
			spoken |= 1 << language
		}
	}
	return spoken
}
