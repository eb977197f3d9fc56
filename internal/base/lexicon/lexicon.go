// Package lexicon cuts text into words, and words down to terms. Stored models
// depend on what it gives.
package lexicon

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	porter "github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Tokens yields the words of text, as they are spelled there.
//
// A word is a run of letters and digits, so "node.js" is two words in a row.
// The signs of "C++" and "C#" belong to the word, and a possessive "'s" is
// dropped. Scripts that are written without spaces give each overlapping pair
// of characters, which needs no dictionary.
func Tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := composed(text)
		for at := 0; at < len(text); {
			class, size := classify(text[at:])
			if class == separator {
				at += size
				continue
			}
			end := at + runLength(text[at:], class)
			if class == unspaced {
				if !yieldPairs(text[at:end], yield) {
					return
				}
			} else {
				end += signLength(text[at:end], text[end:])
				if !yield(text[at:end]) {
					return
				}
				end += possessiveLength(text[end:])
			}
			at = end
		}
	}
}

// Fold is a word without its letter case and accents.
func Fold(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' { // other scripts' marks are vowels, not accents
			return -1
		}
		return r
	}, norm.NFKD.String(cases.Fold().String(word))))
}

// Term is the key that a word shares with its other spellings: folded, and
// without its English ending (Porter's Snowball stemmer).
func Term(word string) string { return Stem(Fold(word)) }

// Stem is Term for a word that has been folded.
func Stem(folded string) string {
	const longestWord = 40 // beyond it lie hashes and gene sequences
	if len(folded) < 3 || len(folded) > longestWord || !isASCII(folded) || unicode.IsDigit(rune(folded[len(folded)-1])) {
		return folded
	}
	env := snowballstem.NewEnv(folded)
	porter.Stem(env)
	return env.Current()
}

// IsStopWord reports whether a word in lower case is English grammar, such as
// "the", that says nothing about a topic.
func IsStopWord(word string) bool { return stopWords[word] }

var stopWords = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`a about after all also an and any are as at be because been being
		between both but by can could did do does each for from had has have he her here his how i if in into
		is it its may me more most my no not of on one only or other our out over she should so some such than
		that the their them then there these they this those through to under up us use used uses using very
		via was we were what when where which while who will with within without would you your`) {
		words[word] = true
	}
	return words
}()

// IsUnspaced reports whether r belongs to a script that Tokens cuts in pairs.
func IsUnspaced(r rune) bool {
	return r >= '\u0e00' && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

type charClass uint8

const (
	separator charClass = iota
	spaced
	unspaced
)

var asciiClass = func() (classes [utf8.RuneSelf]charClass) {
	for r := range rune(utf8.RuneSelf) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			classes[r] = spaced
		}
	}
	return classes
}()

// classify gives the class and size of the first character of s, which is not empty.
func classify(s string) (class charClass, size int) {
	if s[0] < utf8.RuneSelf {
		return asciiClass[s[0]], 1
	}
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || unicode.Is(unicode.Variation_Selector, r):
		return separator, size
	case IsUnspaced(r):
		return unspaced, size
	default:
		return spaced, size
	}
}

// runLength is the number of bytes at the start of s that are of one class.
func runLength(s string, class charClass) (length int) {
	for length < len(s) {
		if b := s[length]; b < utf8.RuneSelf {
			if asciiClass[b] != class {
				break
			}
			length++
		} else if next, size := classify(s[length:]); next == class {
			length += size
		} else {
			break
		}
	}
	return length
}

// signLength is how much of what follows a word is part of it, as in "g++" and "F#".
func signLength(word, rest string) int {
	switch {
	case rest == "" || rest[0] != '+' && rest[0] != '#':
		return 0
	case strings.HasPrefix(rest, "++"):
		return 2
	case len(word) == 1 && word[0] > '9' && runLength(rest[1:], spaced) == 0:
		return 1
	default:
		return 0
	}
}

func possessiveLength(rest string) int {
	for _, apostrophe := range [...]string{"'", "’"} {
		if after, ok := strings.CutPrefix(rest, apostrophe); ok && runLength(after, spaced) == 1 && after[0]|0x20 == 's' {
			return len(apostrophe) + 1
		}
	}
	return 0
}

func yieldPairs(run string, yield func(string) bool) bool {
	_, first := utf8.DecodeRuneInString(run)
	if first == len(run) {
		return yield(run)
	}
	for first < len(run) {
		_, second := utf8.DecodeRuneInString(run[first:])
		if !yield(run[:first+second]) {
			return false
		}
		run, first = run[first:], second
	}
	return true
}

// composed gives one form to text that looks alike: full-width Latin,
// ligatures, and accents typed as characters of their own.
func composed(text string) string {
	if isASCII(text) {
		return text
	}
	return norm.NFKC.String(strings.ReplaceAll(text, "™", " ")) // which would become "TM"
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
