package dataset

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// wordScanner numbers the spellings that one worker meets, so that each is
// folded and stemmed once however often it occurs.
type wordScanner struct {
	spellings Index
	uses      []int   // of each spelling
	terms     []int32 // of each spelling, once all are known
	words     []int32 // of the block in hand
	_         [64]byte
}

func (s *wordScanner) add(word string) bool {
	s.words = append(s.words, s.use(word, 1))
	return true
}

func (s *wordScanner) use(word string, times int) int32 {
	number := s.spellings.Add(word)
	if int(number) == len(s.uses) {
		s.uses = append(s.uses, 0)
	}
	s.uses[number] += times
	return number
}

// spelling is a word in three forms, each with less to tell it from others.
type spelling struct {
	lower, folded, stem string
	number, term        int32
}

// collectTerms fills in k's vocabulary, and each scanner's terms.
func (k *Keywords) collectTerms(ctx context.Context, scanners []wordScanner, threads int) error {
	words, uses := pool(scanners)
	all := make([]spelling, words.Len())
	err := parallel.Try(ctx, threads, len(all), 1024, func(_, lo, hi int) error {
		for i := lo; i < hi; i++ {
			folded := lexicon.Fold(words.View(i))
			all[i] = spelling{lower: strings.ToLower(words.View(i)), folded: folded, stem: lexicon.Stem(folded), number: int32(i)}
		}
		return nil
	})
	if err != nil {
		return err
	}

	slices.SortFunc(all, func(a, b spelling) int {
		if order := strings.Compare(a.stem, b.stem); order != 0 {
			return order
		}
		return strings.Compare(a.lower, b.lower)
	})
	terms := make([]int32, len(all))
	for rest := all; len(rest) > 0; {
		end := 0
		for ; end < len(rest) && rest[end].stem == rest[0].stem; end++ {
			rest[end].term, terms[rest[end].number] = int32(k.Terms.Len()), int32(k.Terms.Len())
		}
		k.Terms.Append(rest[0].stem)
		k.Words.Append(commonestWord(rest[:end], uses))
		rest = rest[end:]
	}
	for i := range scanners {
		scanners[i].terms = list.Pick(terms, scanners[i].terms)
	}

	slices.SortFunc(all, func(a, b spelling) int { return cmp.Compare(a.folded, b.folded) })
	for i, s := range all {
		if i == 0 || s.folded != all[i-1].folded {
			k.Spellings.Append(s.folded)
			k.SpellingTerms = append(k.SpellingTerms, s.term)
		}
	}
	return nil
}

// pool lists the spellings of all the scanners, with their uses. It leaves in
// each scanner only, as its terms, the places of its own in that list.
func pool(scanners []wordScanner) (words Strings, uses []int) {
	all := scanners[0]
	scanners[0] = wordScanner{terms: list.Indices[int32](all.spellings.Len())}
	for i := 1; i < len(scanners); i++ {
		places := make([]int32, scanners[i].spellings.Len())
		for number, word := range scanners[i].spellings.list.All() {
			places[number] = all.use(word, scanners[i].uses[number])
		}
		scanners[i] = wordScanner{terms: places}
	}
	return all.spellings.list, all.uses
}

// commonestWord picks among spellings that are sorted in lower case; the first wins a tie.
func commonestWord(spellings []spelling, uses []int) (word string) {
	most, sum := 0, 0
	for i, s := range spellings {
		if i > 0 && s.lower != spellings[i-1].lower {
			sum = 0
		}
		if sum += uses[s.number]; sum > most {
			word, most = s.lower, sum
		}
	}
	return word
}
