package search

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
)

// everyCandidate lists a query's candidates, as the outliers of a core that none is in.
func everyCandidate(t *testing.T, e *Engine, query string, options Options) []Member {
	t.Helper()
	options.Method, options.K, options.ListOutliers = Core, 1000, true
	result, err := e.Search(t.Context(), query, options)
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return result.OutlierMembers
}

func TestMatches(t *testing.T) {
	e := must(NewEngine(corpusOf(t, withFeatures(library(), "dark matter,halos", "dark energy,condensed matter", "neural,network"))))
	for query, want := range map[string]string{
		"PRINTS": "a", "print*": "a b", "virtualiz*": "f", "cafe": "e", "emile": "e", "lee": "a b", "42": "42",
		"C++": "b", "c#": "42", "c": "c", "node.js": "c", "node.j*": "c", "node AND js": "c d",
		`"state of the art"`: "a", `"art of states"`: "d", `"driver printer"`: "",
		"機械学習": "e", "学習機械": "", "猫": "f", "学": "e f",
		"matter": "a b", `"dark matter"`: "a", `"dark en"*`: "b", "halo": "a", `"neural networks"`: "c",
		"art OR C++": "a b d", "art NOT fonts": "d", "NOT (art OR lee OR js)": "42 e f", "NOT NOT art": "a d",
		"year:2005": "b", "year:>2010": "e f", "year:<=2001": "42 a", "year:2005..2010": "b c", "YEAR:20*": "a b c e f",
		"shelf:top": "a b", `shelf:"top shelf"`: "a", "top": "", "who:lee": "a b", "text:lee": "", "id:C": "c", "art AND shelf:bottom": "d",
	} {
		if got := idsOf(everyCandidate(t, e, query, Options{MatchesOnly: true})); got != want {
			t.Errorf("%s matches %q, want %q", query, got, want)
		}
	}
}

func TestAnAbbreviationMatchesItsPlural(t *testing.T) {
	e := must(NewEngine(corpusOf(t, tableOf("", "id|text=text", "a|burns a DVD", "b|burns DVDs", "c|speaks HTTP", "d|speaks HTTPS"))))
	for query, want := range map[string]string{
		"dvd": "a b", "DVDS": "a b", `"burn dvd"`: "b", `"a dvds"`: "a", "text:dvd": "a b", "http": "c", "https": "d",
	} {
		if got := idsOf(everyCandidate(t, e, query, Options{MatchesOnly: true})); got != want {
			t.Errorf("%s matches %q, want %q", query, got, want)
		}
	}
}

func TestFiltersAndExclusionsHoldForEveryCandidate(t *testing.T) {
	e := must(NewEngine(corpusOf(t, library())))
	for query, want := range map[string]string{"lee": "a b c", "lee shelf:top": "a b", "lee NOT bindings": "a b", "shelf:middle": "e f"} {
		if got := idsOf(everyCandidate(t, e, query, Options{})); got != want {
			t.Errorf("%s has the candidates %q, want %q", query, got, want)
		}
	}
}

func TestASpecialityOutranksAPassingMention(t *testing.T) {
	e := must(NewEngine(corpusOf(t, tableOf("", "id|text=text", "a|radio, radio", "b|a long tale that mentions radio once in passing", "c|other"))))
	if got := everyCandidate(t, e, "radio", Options{}); len(got) != 2 || got[0].ID != "a" || got[0].Relevance != 1 || got[1].Relevance > 0.6 {
		t.Errorf("got %+v", got)
	}
}

func TestSpreadFollowsItsFormula(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 100 {
		data := randomData(rng, 30, 50)
		g := data.Graph
		if trial%2 == 0 {
			for v := range int32(g.Nodes()) {
				for _, u := range g.Neighbours(v) {
					g.Weights = append(g.Weights, float32(1+(u+v)%4))
				}
			}
		}
		var matched scores
		for v := int32(0); v < 30; v += 1 + rng.Int32N(10) {
			matched.append(v, 0.3+0.7*rng.Float32())
		}
		want := matched.at(list.Indices[int32](30))
		for range spreadRounds {
			next := matched.at(list.Indices[int32](30))
			for v := range int32(30) {
				var sum, total float64
				for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
					weight := float64(g.Weight(at)) / math.Sqrt(float64(g.Degree(g.Targets[at])))
					sum, total = sum+weight*float64(want[g.Targets[at]]), total+weight
				}
				if total > 0 {
					next[v] = max(next[v], float32(0.9*sum/total))
				}
			}
			want = next
		}
		s := must(NewEngine(corpusOf(t, data))).newSearcher(t.Context(), "", Options{})
		addScores(&s.scratch.linked, matched)
		s.spread(matched, &s.scratch.linked)
		for v, got := range s.scratch.linked.Sums {
			if got > want[v]+1e-5 || got < want[v]-spreadRounds*negligible {
				t.Fatalf("trial %d: node %d has relevance %g, want %g", trial, v, got, want[v])
			}
		}
	}
}

func TestSharedVocabularyLendsRelevance(t *testing.T) {
	rows := []string{"id|text=text", "a|radio hamlib", "b|radio hamlib", "c|radio hamlib", "f|radio hamlib", "d|hamlib rig", "e|radio tool"}
	for _, id := range strings.Fields("g h i j k l m n o p q r s t u v w x y z") {
		rows = append(rows, id+"|tool")
	}
	// d and g have the same links, too weak by themselves.
	e := must(NewEngine(corpusOf(t, tableOf("a-d d-h d-i d-j d-k d-l a-g g-m g-n g-o g-p g-q", rows...))))
	if got := idsOf(everyCandidate(t, e, "radio", Options{})); got != "a b c d e f" {
		t.Errorf("the candidates are %q", got)
	}
	if got := must(e.Search(t.Context(), "radio", Options{})).Related; !slices.Equal(got, []string{"hamlib"}) {
		t.Errorf("the related words are %q", got)
	}
}

func TestANDTakesTheHarmonicMeanOfItsWordsWithinItsFilters(t *testing.T) {
	// Node 9 matches nothing, and is linked to a match of each word.
	e := must(NewEngine(corpusOf(t, tableOf("9-1 9-2 9-3 1-4 3-5 3-6", "id|text=text|year=number", "1|red|", "2|green|", "3|blue|", "9||2020"))))
	relevance := func(query string) float64 {
		members := everyCandidate(t, e, query, Options{})
		if at := slices.IndexFunc(members, func(m Member) bool { return m.ID == "9" }); at >= 0 {
			return float64(members[at].Relevance)
		}
		return 0
	}
	want := 3 / (1/relevance("red") + 1/relevance("green") + 1/relevance("blue"))
	for _, query := range []string{"red AND green AND blue", "year:2020 AND red AND green AND blue"} {
		if got := relevance(query); want == 0 || math.Abs(got-want) > 1e-6 {
			t.Errorf("%s gives the relevance %g, want %g", query, got, want)
		}
	}
}

func TestAWordThatFitsMakesUpForOneThatBarelyDoes(t *testing.T) {
	e := must(NewEngine(corpusOf(t, tableOf("1-2 2-3 2-4 3-4", "id|text=text", "1|web", "2|server of bread, cakes, tea"))))
	for query, want := range map[string]bool{"web": false, "web AND server": true} {
		if got := idsOf(everyCandidate(t, e, query, Options{})); strings.Contains(got, "2") != want {
			t.Errorf("%s has the candidates %q", query, got)
		}
	}
}

func TestANDNarrowsAFieldThatEachWordFills(t *testing.T) {
	corpus, planted := plantedCorpus(t, 3000)
	e := must(NewEngine(corpus))
	r := must(e.Search(t.Context(), planted.Truth.Names[0], Options{Fields: true}))
	field := r.Communities[0]
	both := must(e.Search(t.Context(), r.Related[5]+" AND "+r.Related[6], Options{}))
	if want := 2*both.Matches + 50; both.Candidates != want || want > field.Size/2 {
		t.Errorf("%s has %d candidates for %d matches, in a field of %d", both.Query, both.Candidates, both.Matches, field.Size)
	}
}

func TestRelatedWordsAreThoseOfTheCandidates(t *testing.T) {
	rows := []string{"id|text=text"}
	for v := range 60 {
		rows = append(rows, fmt.Sprintf("%d|%s", v, []string{"address ip", "address book contacts", "other"}[min(v/5, 2)]))
	}
	e := must(NewEngine(corpusOf(t, tableOf("", rows...))))
	if got := must(e.Search(t.Context(), "address AND book", Options{})).Related; !slices.Equal(got, []string{"contacts"}) {
		t.Errorf("the related words are %q", got)
	}
}

func TestAKindredWordLendsRelevance(t *testing.T) {
	// b and g have the same links, too weak by themselves.
	links := "a-b b-c b-d b-e b-f a-g g-h g-i g-j g-k"
	for _, c := range []struct{ query, word, want string }{
		{"crypt", "cryptography", "a b"}, {"Mixers", "alsamixer", "a b"}, {"recovery", "recovers", "a b"},
		{"mathematics", "math", "a b"}, {"почта", "экспресспочта", "a b"},
		{"cd", "cdrom", "a"}, {"cartoon", "car", "a"}, {"чай", "ча", "a"},
	} {
		e := must(NewEngine(corpusOf(t, tableOf(links, "id|text=text", "a|"+c.query, "b|"+c.word, "g|gardening"))))
		if got := idsOf(everyCandidate(t, e, c.query, Options{})); got != c.want {
			t.Errorf("beside %s, the candidates for %s are %q, want %q", c.word, c.query, got, c.want)
		}
	}
	if got := idsOf(everyCandidate(t, must(NewEngine(corpusOf(t, tableOf("", "id", "apple", "applause")))), "apple", Options{})); got != "apple" {
		t.Errorf("without links, the candidates are %q", got)
	}
	data := withFeatures(tableOf(links, "id", "a", "b", "g"), "vpn", "openvpn server", "gardening")
	if got := idsOf(everyCandidate(t, must(NewEngine(corpusOf(t, data))), "vpn", Options{})); got != "a b" {
		t.Errorf("among features, the candidates are %q", got)
	}
	for _, others := range [][]string{{"y|start"}, {"x|party", "y|chart", "z|smart"}} {
		common := tableOf(links, append([]string{"id|text=text", "a|art", "b|start", "g|gardening"}, others...)...)
		if got := idsOf(everyCandidate(t, must(NewEngine(corpusOf(t, common))), "art", Options{})); got != "a" {
			t.Errorf("beside %q, the candidates are %q", others, got)
		}
	}
}

func TestContainingAgreesWithALoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	word := func(most int) string {
		letters := make([]byte, rng.IntN(most))
		for i := range letters {
			letters[i] = "ab"[rng.IntN(2)]
		}
		return string(letters)
	}
	for range 300 {
		var words dataset.Strings
		var want []int32
		part := "ab" + word(3)
		for i := range rng.Int32N(150) {
			if words.Append(word(6)); strings.Contains(words.View(int(i)), part) {
				want = append(want, i)
			}
		}
		if got := newSieve(&words).containing(part); !slices.Equal(got, want) {
			t.Fatalf("%s is in %v of %q ending at %v, want %v", part, got, words.Bytes, words.Ends, want)
		}
	}
}

func TestWordsOffTheTopicCountAgainstWeakLinks(t *testing.T) {
	// Each of 2, 3 and 4 has one link to the match; 2 and 3 have another elsewhere.
	const chatter = "baking bread with rye flour, salt, water"
	data := tableOf("1-2 2-5 1-3 3-6 1-4 5-7 6-8", "id|text=text", "1|radio", "2|", "3|"+chatter, "4|sailing small boats across wide, cold lakes")
	if got := idsOf(everyCandidate(t, must(NewEngine(corpusOf(t, data))), "radio", Options{})); got != "1 2 4" {
		t.Errorf("the candidates are %q", got)
	}
}

func TestAroundFindsANodeByTheTitleThatNamesIt(t *testing.T) {
	data := tableOf("a-b", "id|title=text", "a|On radio", "b|On bread")
	data.Columns[0].Shown = true
	if got := everyCandidate(t, must(NewEngine(corpusOf(t, data))), "", Options{Around: "on bread"}); idsOf(got) != "a b" {
		t.Errorf("got %+v", got)
	}
}

func TestEmptyAnswersSayWhy(t *testing.T) {
	corpus := corpusOf(t, library())
	corpus.Tree = community.FromCover(cover.FromLabels(make([]int32, 7), []string{"top"}), nil)
	e := must(NewEngine(corpus))
	for _, c := range []struct {
		query   string
		options Options
		want    string
	}{
		{"pritner", Options{}, `No node has the word "pritner"; did you mean printer?`},
		{"text:pritner", Options{}, "did you mean printer?"},
		{"community:tpo", Options{}, "No node matches community:tpo; did you mean top?"},
		{"", Options{MaxCandidates: 3}, "the candidates number 3"},
		{"IT", Options{Around: "a"}, "No node around a fits"},
		{"virtu", Options{}, "did you mean virtualization?"},
		{"zzzz", Options{}, `No node has the word "zzzz".`},
		{`"driver printer"`, Options{}, "in a row"},
		{"fonts AND café", Options{}, "No node fits the whole query"},
		{"year:1", Options{}, "No node matches year:1."},
		{"IT", Options{}, "the candidates number 1 (42)"},
		{"", Options{}, "form no group of 5"},
		{"", Options{Method: Core}, "the largest k that finds one is 2"},
		{"IT", Options{Rank: KICQ}, "No candidate is linked to another"},
	} {
		result := must(e.Search(t.Context(), c.query, c.options))
		if notes := strings.Join(result.Notes, " "); len(result.Communities) > 0 || !strings.Contains(notes, c.want) {
			t.Errorf("%q has %d communities and the notes %q, want %q", c.query, len(result.Communities), notes, c.want)
		}
	}
}

func TestWordsSideBySideFallBackToOR(t *testing.T) {
	result := must(must(NewEngine(corpusOf(t, library()))).Search(t.Context(), "lee zzzz", Options{K: 2}))
	if result.Query != "lee OR zzzz" || len(result.Communities) != 1 || !strings.Contains(result.Notes[0], "No community matches lee AND zzzz") {
		t.Errorf("got %+v", result)
	}
}

func TestAFallbackNamesTheFewNodesThatHaveAllTheWords(t *testing.T) {
	result := must(must(NewEngine(corpusOf(t, library()))).Search(t.Context(), "lee fonts", Options{K: 4}))
	if want := "lee AND fonts matches 1 node: a."; result.Query != "lee OR fonts" || !slices.Contains(result.Notes, want) {
		t.Errorf("%s has the notes %q, want %q", result.Query, result.Notes, want)
	}
}

func TestWordsSideBySideAreDroppedBeforeTheyMeanOR(t *testing.T) {
	data := tableOf("1-2 3-4 5-6 7-8", "id|text=text|year=number",
		"1|burn dvds|2020", "2|burn dvds|2020", "3|program|2020", "4|program|2020", "5|program|2020", "6|program|2020", "7|burn|2021", "8|chess|2021")
	e := must(NewEngine(corpusOf(t, data)))
	for query, want := range map[string]string{
		"programs to burn dvds":           "burn AND dvds",
		"dvds year:2020 program burn -ab": "dvds AND year:2020 AND burn AND NOT ab",
		"chess burn dvds":                 "burn AND dvds",
		"burn dvds progam":                "burn AND dvds",
		"chess dvds program":              "chess OR dvds OR program",
		"program AND burn AND dvds":       "program AND burn AND dvds",
	} {
		result := must(e.Search(t.Context(), query, Options{K: 2}))
		if loosened := !strings.Contains(query, "AND"); result.Query != want || (len(result.Communities) > 0) != loosened ||
			strings.HasSuffix(result.Notes[0], "these results are for "+want+".") != loosened {
			t.Errorf("%s is answered as %s, with %d communities and the notes %q", query, result.Query, len(result.Communities), result.Notes)
		}
		if strings.Contains(query, "progam") && (len(result.Suggestions) != 1 || !strings.Contains(result.Notes[1], "did you mean program?")) {
			t.Errorf("%s has the suggestions %v and the notes %q", query, result.Suggestions, result.Notes)
		}
	}
}

func TestFaultsAreInputErrors(t *testing.T) {
	e := must(NewEngine(corpusOf(t, library())))
	for _, c := range []struct {
		query   string
		options Options
		want    string
	}{
		{"x colour:red", Options{}, `character 3: there is no column "colour", only id, text, year`},
		{"year:old", Options{}, "year holds numbers"},
		{`"` + strings.Repeat("x ", 65) + `"`, Options{}, "limit of 64 words"},
		{"", Options{Around: "Bob Lea"}, "did you mean Bob Lee?"},
		{"", Options{Weight: "text"}, "the nodes have year"},
		{"", Options{Method: Density}, "needs a fitted model"},
		{"", Options{Method: "best"}, "no method"},
		{"", Options{Rank: "max"}, "no rank"},
		{"", Options{Method: Groups, Rank: KICQ}, "needs the method core"},
		{"", Options{Method: Core, Radius: 1}, "belong to the method density"},
		{"", Options{Radius: math.NaN()}, "radius must be"},
		{"", Options{Beta: new(2.0)}, "beta must be"},
		{"", Options{K: -1}, "must be positive"},
	} {
		if _, err := e.Search(t.Context(), c.query, c.options); !errors.As(err, new(*InputError)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q with %+v gives %v, want %q", c.query, c.options, err, c.want)
		}
	}
}

func TestComplete(t *testing.T) {
	e := must(NewEngine(corpusOf(t, withFeatures(library(), "dark matter,dark energy", "dark energy"))))
	for prefix, want := range map[string][]Completion{
		"DA":      {{`"dark energy"`, 2}, {"dark", 2}, {`"dark matter"`, 1}},
		`"dark m`: {{`"dark matter"`, 1}},
		"printi":  {{"printing", 1}},
		"zz":      {},
	} {
		if got := e.Complete(prefix, 5); !reflect.DeepEqual(got, want) {
			t.Errorf("%s completes to %v, want %v", prefix, got, want)
		}
	}
}

func TestKeywordsShowFeaturesWhole(t *testing.T) {
	e := must(NewEngine(corpusOf(t, withFeatures(library(), "dark matter,matter,all", "dark matter,matter,all", "all", "all", "all", "all", "all"))))
	if got := e.Keywords([]int32{0, 1}, 5); !slices.Equal(got, []string{"dark matter"}) {
		t.Errorf("got %q", got)
	}
}

func TestValidateFindsDamage(t *testing.T) {
	for name, damage := range map[string]func(x *Index){
		"":         func(*Index) {},
		"node":     func(x *Index) { x.termNodes.Indices[3] = 7 },
		"order":    func(x *Index) { clear(x.termNodes.Indices) },
		"value":    func(x *Index) { x.termNodes.Values[1] = -1 },
		"term":     func(x *Index) { x.nodeTerms.Indices[0] = -1 },
		"offset":   func(x *Index) { x.termNodes.Offsets[2] = 1 << 40 },
		"string":   func(x *Index) { x.words.Bytes = x.words.Bytes[:3] },
		"spelling": func(x *Index) { x.spellingTerms[0] = 1000 },
		"leader":   func(x *Index) { x.leaders.Links.Targets[0] = 5 },
		"ranks":    func(x *Index) { x.PageRank = nil },
		"features": func(x *Index) { x.featureNodes.Offsets = nil },
	} {
		x := corpusOf(t, library()).Index
		if damage(x); (x.Validate(7) == nil) != (name == "") {
			t.Errorf("damage %q gives %v", name, x.Validate(7))
		}
	}
}
