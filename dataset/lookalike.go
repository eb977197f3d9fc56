package dataset

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/english"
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

// noteLookAlikes reports what was kept apart, but may be one thing typed in two ways.
func (b *Builder) noteLookAlikes(d *Dataset) {
	if count, example := lookAlikes(&b.ids, foldID); count > 0 && !b.MergeIDs {
		b.notes.addf("Ids that look like another but were kept apart: %d, such as %s. --merge-ids joins them.", count, example)
	}
	if count, example := lookAlikes(&b.Features.names, foldID); count > 0 {
		b.notes.addf("Features whose names look like another's but were kept apart: %d, such as %s.", count, example)
	}
	labels := NewIndex(NewStrings(cmp.Or(d.Labels, d.Train, d.Val, d.Test, &cover.Cover{}).Names...))
	if count, example := lookAlikes(labels, func(label string) string { return strings.TrimRight(label, ".,;") }); count > 0 {
		b.notes.addf("Labels that look like another but were kept apart: %d, such as %s.", count, example)
	}
}

// lookAlikes counts the strings that fold as an earlier one does. One that folds
// to itself is already indexed, so only the others need a second index.
func lookAlikes(index *Index, fold func(string) string) (count int, example string) {
	var (
		folds  Index
		firsts []int32 // beside folds
	)
	for i, s := range index.list.All() {
		folded := fold(s)
		if folded == s {
			continue
		}
		twin, found := index.Find(folded)
		if !found {
			at := folds.Add(folded)
			if int(at) == len(firsts) {
				firsts = append(firsts, int32(i))
				continue
			}
			twin = firsts[at]
		}
		if count++; count == 1 {
			example = english.Quote(index.list.View(int(twin))) + " and " + english.Quote(s)
		}
	}
	return count, example
}
