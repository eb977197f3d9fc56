package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kith/kith/internal/base/lexicon"
)

// Tokens that are not words.
const (
	pause   = "," // no phrase crosses it
	itemEnd = ";" // a pause on either side of an item of a list
)

// tokens calls use with each word of prose as it is spelled, and with a pause for
// punctuation. Unlike a term of a search, "node-link" and "TCP/IP" are one word each.
func tokens(text string, use func(string)) {
	text, _, _ = strings.Cut(text, "©") // publishers end abstracts with their name
	for chunk := range strings.FieldsSeq(text) {
		if isLowerASCII(chunk) {
			use(chunk)
			continue
		}
		if strings.Contains(chunk, "://") || strings.ContainsAny(chunk, "@<>=\\") {
			use(pause)
			continue
		}
		for chunk != "" {
			end := wordLength(chunk)
			if end == 0 || isInitial(chunk[:end], chunk[end:]) {
				_, end = utf8.DecodeRuneInString(chunk)
				use(pause)
			} else {
				use(chunk[:end])
			}
			chunk = chunk[end:]
		}
	}
}

func isLowerASCII(s string) bool {
	for i := range len(s) {
		if s[i]-'a' > 'z'-'a' {
			return false
		}
	}
	return true
}

func isInitial(word, rest string) bool { return len(word) == 1 && strings.HasPrefix(rest, ".") }

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

type script uint8

const (
	spaced script = iota
	han           // each character is a word
	hiragana
	katakana
)

func scriptOf(r rune) script {
	switch {
	case r < '\u3000':
		return spaced
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case r == 'ー' || unicode.Is(unicode.Katakana, r):
		return katakana
	}
	return spaced
}

func firstScript(word string) script {
	r, _ := utf8.DecodeRuneInString(word)
	return scriptOf(r)
}

func isHiragana(word string) bool { return firstScript(word) == hiragana }

// wordLength is the bytes of the word that s starts with, or 0.
func wordLength(s string) (end int) {
	first := firstScript(s)
	for at, r := range s {
		next := at + utf8.RuneLen(r)
		switch {
		case isWordRune(r) && scriptOf(r) == first:
			if end = next; first == han {
				return end
			}
		case at == 0 || at > end: // two signs in a row
			return end
		case (r == '\'' || r == '’') && grammarOf(lexicon.Fold(s[:at]))&^english != 0 && at <= len("dell"):
			return next // as in l'eau
		case strings.HasPrefix(s[at:], "++") || r == '#' && at == 1:
			end = at + len(s[at:]) - len(strings.TrimLeft(s[at:], "+#"))
			return end
		case !strings.ContainsRune("-./+&_'’", r):
			return end
		}
	}
	return end
}

// joinWords spells a phrase.
func joinWords(words []string) string {
	var b strings.Builder
	for i, word := range words {
		if i > 0 && (firstScript(word) == spaced || firstScript(words[i-1]) == spaced) && strings.TrimRight(words[i-1], "'’") == words[i-1] {
			b.WriteByte(' ')
		}
		b.WriteString(word)
	}
	return b.String()
}

// isCode reports whether a word is a number, an id, a hash or an address, where
// "mp3", "3D" and "Node.js" are words.
func isCode(word string) bool {
	var letters, digits, runs int
	for i, r := range word {
		if unicode.IsDigit(r) {
			if digits++; i == 0 || word[i-1]-'0' > 9 {
				runs++
			}
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	const longestWord = 32
	host, _, _ := strings.Cut(strings.ToLower(word), "/")
	return letters == 0 || digits > 3 || runs > 2 || letters > longestWord && !strings.Contains(word, " ") ||
		strings.HasPrefix(host, "www.") || isHost(host) || strings.Count(word, "/") > 1
}

func isHost(s string) bool {
	for _, ending := range [...]string{".com", ".org", ".net", ".edu", ".gov", ".io", ".uk", ".de", ".html", ".php"} {
		if strings.HasSuffix(s, ending) {
			return true
		}
	}
	return false
}

// keyOf is what a folded word shares with its plural, and its spellings with and without hyphens.
func keyOf(folded string) string {
	key := strings.ReplaceAll(strings.TrimRight(folded, "'’"), "-", "")
	switch {
	case len(key) > 4 && strings.HasSuffix(key, "ies"):
		return key[:len(key)-3] + "y"
	case len(key) > 3 && key[len(key)-1] == 's' && !strings.ContainsAny(key[len(key)-2:len(key)-1], "siu"):
		return key[:len(key)-1]
	}
	return key
}
