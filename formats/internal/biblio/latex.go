package biblio

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var latexAccents = map[string]rune{
	"`": '\u0300', "'": '\u0301', "^": '\u0302', "~": '\u0303', "=": '\u0304', "u": '\u0306', ".": '\u0307', `"`: '\u0308',
	"r": '\u030a', "H": '\u030b', "v": '\u030c', "d": '\u0323', "c": '\u0327', "k": '\u0328',
}

var latexLetters = map[string]string{
	"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "aa": "å", "AA": "Å", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ",
	"i": "ı", "j": "j", "dj": "đ", "DJ": "Đ", "textendash": "–", "textemdash": "—", "textquoteright": "’", "textquotesingle": "'",
	"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "mu": "μ", "-": "", `\`: " ",
}

// plainText gives what LaTeX would print, on one line. Commands that it does
// not know, such as \emph, leave only their arguments.
func plainText(latex string) string {
	if !strings.ContainsAny(latex, `\{}~`) {
		return strings.Join(strings.Fields(latex), " ")
	}
	var out strings.Builder
	var accent rune // for the next letter
	write := func(s string) {
		if accent != 0 && s != "" {
			s, accent = strings.ReplaceAll(s, "ı", "i")+string(accent), 0
		}
		out.WriteString(s)
	}
	for rest := latex; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		switch rest = rest[size:]; {
		case r == '{' || r == '}' || r == ' ' && accent != 0:
		case r == '~':
			write(" ")
		case r == '\\' && rest != "":
			size = len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsLetter))
			isWord := size > 0
			if !isWord {
				_, size = utf8.DecodeRuneInString(rest)
			}
			command := rest[:size]
			rest = rest[size:]
			if mark, found := latexAccents[command]; found {
				accent = mark
			} else if letter, found := latexLetters[command]; found {
				write(letter)
				rest = strings.TrimPrefix(rest, " ")
			} else if !isWord {
				write(command)
			}
		default:
			write(string(r))
		}
	}
	return norm.NFC.String(strings.Join(strings.Fields(out.String()), " "))
}
