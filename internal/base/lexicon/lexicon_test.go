package lexicon_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/internal/base/lexicon"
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
		if got := strings.Join(slices.Collect(lexicon.Tokens(text)), "|"); got != want {
			t.Errorf("Tokens(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTermIgnoresCaseAccentsAndEndings(t *testing.T) {
	for _, same := range [][2]string{{"Printing", "prints"}, {"CAFÉ", "cafe"}, {"Straße", "STRASSE"}, {"ΟΔΟΣ", "οδός"}, {"C++", "c++"}} {
		if a, b := lexicon.Term(same[0]), lexicon.Term(same[1]); a != b {
			t.Errorf("%q gives %q, but %q gives %q", same[0], a, same[1], b)
		}
	}
	for _, apart := range [][2]string{{"C++", "C"}, {"C#", "C"}, {"ガス", "カス"}} {
		if lexicon.Term(apart[0]) == lexicon.Term(apart[1]) {
			t.Errorf("%q and %q share a term", apart[0], apart[1])
		}
	}
}
