package phrase

import (
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/lexicon"
)

// vocabulary is the runs of words that occur more than once, as a tree in which
// each run extends another by a word. Word w alone is run w.
type vocabulary struct {
	spellings, keys dataset.Index
	wordOf          []int32     // of each spelling, or noWord
	grammar         []languages // of each spelling
	spoken          languages

	extended map[[2]int32]int32 // by a run and a word
	phraseOf []int32            // of each run, or -1
}

const noWord = -1

// add gives a token's spelling.
func (v *vocabulary) add(token string) int32 {
	spelling := v.spellings.Add(token)
	if int(spelling) == len(v.wordOf) {
		word, folded := int32(noWord), lexicon.Fold(token)
		if !isCode(token) {
			word = v.keys.Add(keyOf(folded))
		}
		grammar := grammarOf(strings.TrimRight(folded, "'’"))
		if len(token) > 1 && token == strings.ToUpper(token) && token != folded && len(token) < 4 && !isCommonEnglish(folded) {
			grammar = 0 // US, IT, WHO
		}
		v.wordOf, v.grammar = append(v.wordOf, word), append(v.grammar, grammar)
	}
	return spelling
}

// Titles in capitals are full of these.
func isCommonEnglish(folded string) bool {
	return lexicon.IsStopWord(folded) && !slices.Contains([]string{"us", "it", "who", "can"}, folded)
}

// find gives a token's word, or noWord.
func (v *vocabulary) find(token string) int32 {
	if spelling, ok := v.spellings.Find(token); ok {
		return v.wordOf[spelling]
	}
	if word, ok := v.keys.Find(keyOf(lexicon.Fold(token))); ok {
		return word
	}
	return noWord
}

// eachPhrase calls use with each phrase that the words start with.
func (v *vocabulary) eachPhrase(words []int32, use func(phrase int32)) {
	run, known := words[0], true
	for i := 1; known && run != noWord; i++ {
		if phrase := v.phraseOf[run]; phrase >= 0 {
			use(phrase)
		}
		if i == len(words) || words[i] == noWord {
			return
		}
		run, known = v.extended[[2]int32{run, words[i]}]
	}
}
