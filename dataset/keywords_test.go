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
)

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "",
		"GNU C++ compiler, for C#.": "GNU|C++|compiler|for|C#",
		"Node.js and GTK+ a+b 5+":   "Node|js|and|GTK|a|b|5",
		"c++11 g++-mingw":           "c++|11|g++|mingw",
		"the user's l'eau USER’S":   "the|user|l|eau|USER",
		"機械学習とAI、猫":                 "機械|械学|学習|習と|AI|猫",
		"ＦＵＬＬ ﬁle cafe\u0301 Java™": "FULL|file|café|Java",
		"हिन्दी भाषा":               "हिन्दी|भाषा",
		"bad\xffbyte ❤️":            "bad|byte",
	} {
		if got := strings.Join(slices.Collect(dataset.Tokens(text)), "|"); got != want {
			t.Errorf("Tokens(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTermIgnoresCaseAccentsAndEndings(t *testing.T) {
	for _, same := range [][2]string{{"Printing", "prints"}, {"CAFÉ", "cafe"}, {"Straße", "STRASSE"}, {"ΟΔΟΣ", "οδός"}, {"C++", "c++"}} {
		if a, b := dataset.Term(same[0]), dataset.Term(same[1]); a != b {
			t.Errorf("%q gives %q, but %q gives %q", same[0], a, same[1], b)
		}
	}
	for _, apart := range [][2]string{{"C++", "C"}, {"C#", "C"}, {"ガス", "カス"}} {
		if dataset.Term(apart[0]) == dataset.Term(apart[1]) {
			t.Errorf("%q and %q share a term", apart[0], apart[1])
		}
	}
}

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
		for word := range dataset.Tokens(d.Columns[0].Cells.At(v) + " " + d.Columns[1].Cells.At(v)) {
			want[dataset.Term(word)]++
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
		if k.Terms.At(int(term)) != dataset.Term(k.Spellings.At(i)) {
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
