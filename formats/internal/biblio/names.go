package biblio

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SplitName parts "Curie, Marie", "Curie M." and "Marie Curie" alike.
func SplitName(name string) (surname, given string) {
	name = trimSuffix(name)
	if surname, given, found := strings.Cut(name, ","); found {
		return trimSuffix(surname), strings.TrimSpace(given)
	}
	if surname, given := cutInitials(name); given != "" {
		return surname, given
	}
	given, surname = cutLastWord(name)
	for {
		before, word := cutLastWord(given)
		if before == "" || !slices.Contains(particles, strings.ToLower(word)) {
			return surname, given
		}
		given, surname = before, name[len(before)+1:]
	}
}

var particles = strings.Fields("van von de der den del della di da do dos du la le ten ter el al")

func cutLastWord(s string) (before, word string) {
	at := strings.LastIndexByte(s, ' ')
	return s[:max(at, 0)], s[at+1:]
}

// cutInitials parts "Burt R. S." and "Powell WW". A name that starts with an initial has none at its end.
func cutInitials(name string) (surname, initials string) {
	for surname = name; ; {
		before, word := cutLastWord(surname)
		if before == "" || !isInitials(word) && !isCapitals(word) || isInitials(before) && strings.HasSuffix(before, ".") {
			return surname, strings.TrimSpace(name[len(surname):])
		}
		surname = before
	}
}

// isInitials accepts "M.", "A.-B." and "J. K".
func isInitials(s string) bool {
	letters := 0
	for _, r := range s {
		switch {
		case r == '.' || r == '-' || r == ' ':
			letters = 0
		case letters > 0 || !unicode.IsLetter(r):
			return false
		default:
			letters++
		}
	}
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first) || unicode.IsLetter(first) && strings.HasSuffix(s, ".")
}

// isCapitals accepts initials that are run together, as in "WW" and "AFJ.".
func isCapitals(s string) bool {
	const most = 3
	s = strings.TrimSuffix(s, ".")
	return s != "" && len(s) <= 2*most && utf8.RuneCountInString(s) <= most && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsUpper(r) })
}

func isSuffix(s string) bool {
	switch strings.TrimSuffix(s, ".") {
	case "Jr", "JR", "jr", "Sr", "II", "III", "2nd", "3rd", "4th", "PhD", "Ph.D":
		return true
	}
	return false
}

func trimSuffix(name string) string {
	if before, word := cutLastWord(name); before != "" && isSuffix(word) {
		return strings.TrimRight(before, ", ")
	}
	return name
}

// GivenNames lists the words and initials of a given name: "WW" has two.
func GivenNames(given string) (names []string) {
	for word := range strings.FieldsFuncSeq(given, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		if isCapitals(word) {
			names = append(names, strings.Split(word, "")...)
		} else {
			names = append(names, word)
		}
	}
	return names
}

// recase gives "Granovetter, M" for the capitals of Web of Science's older records.
func recase(name string) string {
	surname, given, found := strings.Cut(name, ",")
	if !found || strings.ContainsFunc(name, unicode.IsLower) {
		return name
	}
	inWord := false
	return strings.Map(func(r rune) rune {
		if inWord {
			r = unicode.ToLower(r)
		}
		inWord = unicode.IsLetter(r)
		return r
	}, surname) + "," + given
}

func isPlaceholder(name string) bool {
	switch strings.ToLower(strings.Trim(name, "[]().… ")) {
	case "", "et al", "others", "and others", "anon", "anonymous", "unknown", "author unknown", "unknown author", "no author", "no authors",
		"no authors listed", "no author name available", "no author id available", "not available", "-", "—", "?":
		return true
	}
	return false
}

var (
	groupWords = strings.Fields(`group groups grp consortium collaboration collaborative collaborators investigators committee team network
		society association initiative university institute organization organisation foundation agency administration department alliance commission`)
	// These are surnames too, so they count only in a longer name.
	longGroupWords = slices.Concat(groupWords, strings.Fields("project study trial program programme council center centre force panel board"))
)

// isGroup reports a name such as "MOSS Study Group". One word beside initials or before a comma is a surname.
func isGroup(name string) bool {
	words := longGroupWords
	if spaces := strings.Count(name, " "); spaces == 0 {
		return false
	} else if spaces == 1 || strings.Contains(name, ". ") {
		words = groupWords
	}
	surname, given := cutInitials(name)
	if before, _, inverted := strings.Cut(name, ","); inverted && !strings.Contains(before, " ") || given != "" && !strings.Contains(surname, " ") {
		return false
	}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if slices.ContainsFunc(words, func(known string) bool { return len(known) == len(word) && strings.EqualFold(known, word) }) {
			return true
		}
	}
	return false
}

// Suffix gives the "Jr" that tells a son from his father, or "".
func Suffix(name string) string {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == ' ' || r == ',' }) {
		if isSuffix(word) {
			return word
		}
	}
	return ""
}
