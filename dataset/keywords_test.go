package dataset_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/lexicon"
)

func TestKeywordsAgreeWithPlainCounting(t *testing.T) {
	words := strings.Fields("Fonts font fonts fonts radio C++ café Cafe 機械学習 - the")
	rng := rand.New(rand.NewPCG(1, 1))
	d := &dataset.Dataset{Columns: []dataset.Column{{Role: dataset.Text}, {Role: dataset.Text}, {Role: dataset.Ignored}}}
	for v := range 3000 {
		d.IDs.Append(fmt.Sprint(v))
		for c := range d.Columns {
			var cell []string
			for range rng.IntN(4) {
				cell = append(cell, words[rng.IntN(len(words))])
			}
			d.Columns[c].Cells.Append(strings.Join(cell, " "))
		}
	}
	k, err := d.Keywords(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	for v := range d.Nodes() {
		want, got := map[string]float32{}, map[string]float32{}
		for word := range lexicon.Tokens(d.Columns[0].Cells.At(v) + " " + d.Columns[1].Cells.At(v)) {
			want[lexicon.Term(word)]++
		}
		terms, counts := k.Counts.Row(v)
		for i, term := range terms {
			got[k.Terms.At(int(term))] = counts[i]
		}
		if !maps.Equal(got, want) || !slices.IsSorted(terms) {
			t.Fatalf("node %d has %v, want %v", v, got, want)
		}
	}
	for i, term := range k.SpellingTerms {
		if k.Terms.At(int(term)) != lexicon.Term(k.Spellings.At(i)) {
			t.Errorf("%q is filed under %q", k.Spellings.At(i), k.Terms.At(int(term)))
		}
		if k.Spellings.At(i) == "font" && k.Words.At(int(term)) != "fonts" {
			t.Errorf("font is shown as %q, not its commonest spelling", k.Words.At(int(term)))
		}
	}
	if again, _ := d.Keywords(t.Context(), 4); !reflect.DeepEqual(k, again) {
		t.Error("4 threads give other keywords than 1")
	}
}
