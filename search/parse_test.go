package search

import (
	"errors"
	"strings"
	"testing"
)

var parsedAs = map[string]string{
	"  ":                        "",
	"ham radio":                 "ham AND radio",
	"x y OR z":                  "(x AND y) OR z",
	"x AND (y OR z) NOT w":      "x AND ((y OR z) AND NOT w)",
	"gis or geographic not web": "gis OR (geographic AND NOT web)",
	"or":                        `"or"`,
	"x -y, z":                   "x AND NOT y AND z",
	"x | y & z":                 "x OR (y AND z)",
	"theory of IT - graphs":     "theory AND IT AND graphs",
	"the who":                   "the AND who",
	`“dark matter” hal*`:        `"dark matter" AND hal*`,
	`"dark mat"*`:               `"dark mat"*`,
	`"first name": ann`:         `"first name":ann`,
	"tag:(x OR -y)":             "tag:x OR NOT tag:y",
	"year:-5..9 at:12:30":       "year:-5..9 AND at:12:30",
	"Pod::Weaver https://x.org": "Pod::Weaver AND https://x.org",
	"C++ e-mail R&D":            "C++ AND e-mail AND R&D",
}

func TestParse(t *testing.T) {
	for query, want := range parsedAs {
		if got, err := parse(query); err != nil || got.String() != want {
			t.Errorf("%q parses as %q (%v), want %q", query, got, err, want)
		}
	}
}

func TestParsePointsAtTheFault(t *testing.T) {
	for query, want := range map[string]string{
		"x AND":                          "character 6: a word is missing at the end",
		"OR x":                           "character 1: a word is missing before OR",
		"é (x OR y":                      "character 3: this ( is never closed",
		"x)":                             "character 2: this ) closes nothing",
		"x ()":                           "character 4: a word is missing before )",
		`x "y`:                           "character 3: this quote is never closed",
		`""`:                             "character 1: there is nothing between",
		"pr*nt":                          "character 3: a * can only end a word",
		"*":                              "character 1: a * can only end a word",
		"tag:":                           "character 5: a value must follow tag:",
		strings.Repeat("(", 40) + "x":    "nests deeper than the limit of 32",
		strings.Repeat("NOT ", 40) + "x": "nests deeper than the limit of 32",
		strings.Repeat("x ", 65):         "character 129: the query has more than the limit of 64",
		strings.Repeat("x", 5000):        "over the limit of 4096",
	} {
		if err := CheckQuery(query); !errors.As(err, new(*InputError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gives %v, want %q", query, err, want)
		}
	}
}

func TestLoosenedKeepsFiltersAndExclusions(t *testing.T) {
	if got, want := must(parse("x tag:t y NOT (z w)")).loosened().String(), "(x OR y) AND tag:t AND NOT (z AND w)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := must(parse("x AND y")).loosened().String(), "x AND y"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzSearch checks that any query gets an answer or a fault of its own, and
// that a query as printed is understood in the same way.
func FuzzSearch(f *testing.F) {
	for query := range parsedAs {
		f.Add(query)
	}
	f.Add(`year:>2004 shelf:top* who:lee id:a 猫 "dark matter"`)
	engine := must(NewEngine(corpusOf(f, withFeatures(library(), "dark matter,halo", "dark,matter"))))
	f.Fuzz(func(t *testing.T, query string) {
		engine.Complete(query, 3)
		result, err := engine.Search(t.Context(), query, Options{K: 1, Method: Core, Threads: 1})
		if err != nil {
			if fault := new(InputError); !errors.As(err, &fault) || fault.Error() == "" {
				t.Fatal(err)
			}
			return
		}
		if len(result.Communities) == 0 && len(result.Notes) == 0 {
			t.Error("an empty answer does not say why")
		}
		again, err := parse(result.Query)
		if err != nil && strings.Contains(err.Error(), "limit") {
			return // printing spells out operators and parentheses
		}
		if err != nil || again.String() != result.Query {
			t.Errorf("printed as %q, which parses as %q (%v)", result.Query, again, err)
		}
	})
}
