package dataset

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/kith/kith/internal/english"
)

// foldID gives one spelling to ids that look alike: those that differ in case,
// Unicode form or spacing, and whole numbers that a table gave a ".0".
func foldID(id string) string {
	ascii, folded := true, true
	for i := range len(id) {
		c := id[i]
		ascii = ascii && c < utf8.RuneSelf
		folded = folded && c > ' ' && c-'A' >= 26
	}
	if !ascii {
		id = strings.Map(dropInvisible, cases.Fold().String(norm.NFKC.String(id)))
	}
	if !ascii || !folded {
		id = strings.TrimSpace(strings.ToLower(id))
		if strings.Contains(id, "  ") {
			id = strings.Join(strings.Fields(id), " ")
		}
	}
	return trimPointZero(id)
}

func dropInvisible(r rune) rune {
	if unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}

func trimPointZero(s string) string {
	if whole, ok := strings.CutSuffix(s, ".0"); ok && isDigits(strings.TrimPrefix(whole, "-")) {
		return whole
	}
	return s
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// noteLookAlikes reports ids that MergeIDs would merge. An id that folds to
// itself is already indexed, so only the others need a second index.
func (b *Builder) noteLookAlikes() {
	if b.MergeIDs {
		return
	}
	var (
		folds   Index
		firsts  []int32 // beside folds
		count   int
		example string
	)
	ids := b.ids.Strings()
	for v := range ids.Len() {
		id := ids.View(v)
		fold := foldID(id)
		if fold == id {
			continue
		}
		twin, found := b.ids.Find(fold)
		if !found {
			i := folds.Add(fold)
			if int(i) == len(firsts) {
				firsts = append(firsts, int32(v))
				continue
			}
			twin = firsts[i]
		}
		if count++; count == 1 {
			example = english.Quote(ids.View(int(twin))) + " and " + english.Quote(id)
		}
	}
	if count > 0 {
		b.notes.addf("Ids that look like another but were kept apart: %d, such as %s. --merge-ids joins them.", count, example)
	}
}
