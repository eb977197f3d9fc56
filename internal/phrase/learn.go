package phrase

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
)

const (
	longestPhrase = 6 // words, or Chinese characters
	// sampleBytes is the most text that phrases are learned from.
	sampleBytes = 8 << 20
	// A run is half of a phrase if so large a share of its uses go on with one same word.
	halfShare = 0.75
)

// Bytes is about the most memory that Find takes for so much text, besides the rows of its table.
func Bytes(textBytes int) int { return 12 * min(textBytes, sampleBytes) }

// lengthMerit prefers "volume rendering" to "volume", and to "direct volume rendering techniques".
func lengthMerit(words int) float32 { return [...]float32{0, 0.4, 1, 0.9, 0.45, 0.1}[min(words, 5)] }

// learner has the sample as one long text.
type learner struct {
	*vocabulary
	text      []int32 // spellings
	forms     []form  // of the column of each
	document  []int32 // of each
	itemMerit float32
	item      int32 // the spelling of itemEnd
	runs      []run
	strings   dataset.Strings // the spellings
	uses      []int32         // of each spelling
}

// run counts the uses of some words in a row.
type run struct {
	uses, documents, lastDocument int32
	opens, closes                 int32 // uses with no other word of substance before, and after
	listed, whole                 int32 // uses as a keyword, and as another item
	mostExtended                  int32 // uses of its commonest run of a word more
	length                        int32
	places                        [8]int32 // in the text, of some uses
}

// learn adds to t the phrases of a sample of s.
func learn(s *source, t *Table) *vocabulary {
	l := &learner{vocabulary: &vocabulary{extended: map[[2]int32]int32{}}}
	l.item = l.add(itemEnd)
	if l.itemMerit = 1; slices.ContainsFunc(s.columns, func(c column) bool { return c.form == prose || c.form == keywords }) {
		l.itemMerit = besideTopicsMerit
	}
	l.read(s)
	l.countRuns()
	keywordShare := l.keywordShare()
	l.phraseOf = make([]int32, len(l.runs))
	for i := range l.runs {
		l.phraseOf[i] = -1
		if r := &l.runs[i]; l.isPhrase(r) {
			text := l.spell(r)
			l.phraseOf[i] = t.add(text, l.merit(r, text, keywordShare))
		}
	}
	return l.vocabulary
}

func (l *learner) read(s *source) {
	bytes := 0
	for _, c := range s.columns {
		bytes += len(c.cells.Bytes)
	}
	var languagesOf []languages
	var count census
	const usualWord = 5
	step := bytes/sampleBytes + 1
	room := 1 + bytes/step/usualWord
	l.text, l.forms, l.document = append(make([]int32, 0, room), l.add(pause)), make([]form, 1, room), append(make([]int32, 0, room), -1)
	for row := 0; row < s.rows && bytes > 0; row += step {
		languagesOf = languagesOf[:0]
		for i := range s.columns {
			c := &s.columns[i]
			c.tokens(row, func(token string) {
				spelling := l.add(token)
				l.text, l.forms, l.document = append(l.text, spelling), append(l.forms, c.form), append(l.document, int32(row))
				if in := l.grammar[spelling]; in != 0 && len(token) > 1 {
					languagesOf = append(languagesOf, in)
				}
			})
		}
		count.count(languagesOf)
		s.done(row, row+1)
	}
	l.spoken, l.strings, l.uses = count.spoken(), l.spellings.Strings(), make([]int32, l.spellings.Len())
	for _, spelling := range l.text {
		l.uses[spelling]++
	}
}

// isSubstance reports whether the token at a place is a word, and not a function word.
func (l *learner) isSubstance(at int) bool {
	return l.wordOf[l.text[at]] != noWord && l.grammar[l.text[at]]&l.spoken == 0
}

// countRuns goes from length to length, and extends only the runs that recur.
func (l *learner) countRuns() {
	l.runs = make([]run, l.keys.Len())
	runAt := list.Pick(l.wordOf, l.text) // of the length in hand
	for at, word := range runAt {
		if word != noWord {
			l.use(word, at, 1)
		}
	}
	for length := 2; length <= longestPhrase; length++ {
		shorter := slices.Clone(runAt)
		recurs := func(at int) bool { return shorter[at] != noWord && l.runs[shorter[at]].documents > 1 }
		pairs := map[[2]int32]int32{} // counted first, since most occur once and need no run
		for at := range runAt {
			runAt[at] = noWord
			// A phrase may have function words inside, as "level of detail" has.
			if recurs(at) && l.isSubstance(at) && l.wordOf[l.text[at+length-1]] != noWord && (recurs(at+1) || !l.isSubstance(at+1)) {
				pairs[[2]int32{shorter[at], l.wordOf[l.text[at+length-1]]}]++
				runAt[at] = 0
			}
		}
		for at := range runAt {
			if runAt[at] == noWord {
				continue
			}
			pair := [2]int32{shorter[at], l.wordOf[l.text[at+length-1]]}
			number := pairs[pair]
			if runAt[at] = noWord; number == 1 {
				continue
			} else if number > 1 { // from here on the pair has its run, negated
				number = -int32(len(l.runs))
				l.runs, pairs[pair], l.extended[pair] = append(l.runs, run{}), number, -number
			}
			runAt[at] = -number
			if uses := l.use(-number, at, length); l.isSubstance(at + length - 1) {
				for _, half := range shorter[at : at+2] {
					if half != noWord {
						l.runs[half].mostExtended = max(l.runs[half].mostExtended, uses)
					}
				}
			}
		}
	}
}

func (l *learner) use(number int32, at, length int) (uses int32) {
	r, end := &l.runs[number], at+length
	if r.uses == 0 || r.lastDocument != l.document[at] {
		r.documents, r.lastDocument = r.documents+1, l.document[at]
	}
	if int(r.uses) < len(r.places) {
		r.places[r.uses] = int32(at)
	} else if r.uses&(r.uses-1) == 0 || r.uses%5 == 0 && r.uses < 64 { // so that not all are from the first documents
		r.places[int(r.uses+r.documents)%len(r.places)] = int32(at)
	}
	r.uses, r.length = r.uses+1, int32(length)
	r.opens += int32(list.OneIf(!l.isSubstance(at - 1)))
	r.closes += int32(list.OneIf(!l.isSubstance(end)))
	r.listed += int32(list.OneIf(l.text[at-1] == l.item && l.text[end] == l.item))
	r.whole += int32(list.OneIf(l.forms[at] == items || l.forms[at] == category))
	return r.uses
}

// keywordShare is the share of the documents that have keywords.
func (l *learner) keywordShare() float32 {
	var all, listing, lastAny, lastListing int32 = 0, 0, -1, -1
	for at, document := range l.document {
		if document != lastAny {
			all, lastAny = all+1, document
		}
		if l.forms[at] == keywords && document != lastListing && l.isSubstance(at) {
			listing, lastListing = listing+1, document
		}
	}
	return float32(listing) / float32(max(all, 1))
}

func (r *run) isItem() bool { return 2*r.whole > r.uses }

func (l *learner) isPhrase(r *run) bool {
	if r.uses == 0 || r.documents < 2 && r.listed == 0 {
		return false
	}
	at, length := int(r.places[0]), int(r.length)
	first := l.strings.View(int(l.text[at]))
	isShort := length == 1 && (utf8.RuneCountInString(first) < 2 || len(first) < 3 && first == strings.ToLower(first))
	isHalf := r.listed < 2 && !r.isItem() && float64(r.mostExtended) >= halfShare*float64(r.uses)
	return !isShort && !isHalf && l.isSubstance(at) && l.isSubstance(at+length-1) && (r.listed > 0 || l.isOrdered(l.text[at:at+length]))
}

// isOrdered tells a phrase from words that only keep company, as in a list of tags: those come in either order.
func (l *learner) isOrdered(spellings []int32) bool {
	for i := 1; i < len(spellings); i++ {
		a, b := l.wordOf[spellings[i-1]], l.wordOf[spellings[i]]
		forwards, recurs := l.extended[[2]int32{a, b}]
		if backwards, turns := l.extended[[2]int32{b, a}]; recurs && turns && 2*l.runs[backwards].uses >= l.runs[forwards].uses {
			return false
		}
	}
	return true
}

// Merits beside 1, that of a phrase of two words. They were set by reading the names
// of the communities of papers, authors, packages and airports.
const (
	besideTopicsMerit = 0.1 // of an item such as a venue or a country, which names only where no topic does
	properMerit       = 0.8 // at least, for one word with a capital: OCaml
	unlistedMerit     = 0.3 // of a phrase that no author gave as a keyword, where all give some
)

func (l *learner) merit(r *run, text string, keywordShare float32) float32 {
	if r.isItem() {
		return l.itemMerit
	}
	words := 0
	for i := range int(r.length) {
		words += list.OneIf(l.isSubstance(int(r.places[0]) + i))
	}
	functionWords := int(r.length) - words
	// With no grammar to go by: "relativistic" is no noun, since another word always follows it.
	const usuallyAlone = 0.4
	closes, opens := min(1, float32(r.closes)/float32(r.uses)/usuallyAlone), min(1, float32(r.opens)/float32(r.uses)/usuallyAlone)
	alone := closes * closes * opens
	if firstScript(text) == han { // its function words are too few to tell
		words, alone = max(1, words/2), max(alone, 0.25)
	}
	merit := lengthMerit(words) * alone / float32(1+functionWords)
	if r.length == 1 && text != strings.ToLower(text) && r.documents >= int32(len(r.places)) {
		merit = max(merit, properMerit)
	}
	chosen := min(1, 5*float32(r.listed)/float32(r.documents))
	return chosen*max(merit, (1+lengthMerit(words))/2.5) + (1-chosen)*merit*(1-(1-unlistedMerit)*keywordShare)
}
