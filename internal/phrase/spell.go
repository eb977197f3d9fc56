package phrase

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kith/kith/internal/base/list"
)

// spell gives a run's commonest spelling, with as few capitals as any use has.
func (l *learner) spell(r *run) string {
	places := r.places[:min(int(r.uses), len(r.places))]
	spelled := func(at int32) []int32 { return l.text[at : at+r.length] }
	text := func(at int32) string {
		var words [longestPhrase]string
		for i, spelling := range spelled(at) {
			words[i] = l.strings.View(int(spelling))
		}
		return joinWords(words[:r.length])
	}
	var forms [len(r.places)]string
	for i, at := range places {
		if forms[i] = forms[0]; i == 0 || !slices.Equal(spelled(at), spelled(places[0])) {
			forms[i] = text(at)
		}
	}
	best, bestScore := "", math.MinInt
	for _, form := range forms[:len(places)] {
		if form == best {
			continue
		}
		score, vote := -capitals(form), 100+60*list.OneIf(strings.HasSuffix(form, "s")) // topics read better in the plural
		for _, other := range forms[:len(places)] {
			score += vote*list.OneIf(strings.EqualFold(form, other)) + 2*list.OneIf(form == other)
		}
		if score > bestScore {
			best, bestScore = form, score
		}
	}
	const longestAcronym = 7
	if len(best) > longestAcronym && best == strings.ToUpper(best) || !r.isItem() && l.startsASentence(best) {
		return strings.ToLower(best)
	}
	return best
}

// startsASentence reports whether a phrase's only capital is on a first word that often has none.
func (l *learner) startsASentence(text string) bool {
	_, size := utf8.DecodeRuneInString(text)
	word, _, _ := strings.Cut(text, " ")
	if lower := strings.ToLower(word); lower != word && text[size:] == strings.ToLower(text[size:]) {
		plain, isKnown := l.spellings.Find(lower)
		capital, _ := l.spellings.Find(word)
		return isKnown && capital >= 0 && 2*l.uses[plain] >= l.uses[capital]
	}
	return false
}

func capitals(s string) (weight int) {
	for i, r := range s {
		if unicode.IsUpper(r) && (i == 0 || s[i-1] == ' ' || s[i-1] == '-') { // others belong to the word, as in OpenGL
			weight += 12
		}
	}
	return weight
}
