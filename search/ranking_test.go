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
	"github.com/kith/kith/matrix"
)

func TestTheFieldThatDominatesIsDivided(t *testing.T) {
	corpus, planted := plantedCorpus(t, 3000)
	e, topic := must(NewEngine(corpus)), planted.Truth.Names[0]
	whole, r := must(e.Search(t.Context(), topic, Options{Fields: true})), must(e.Search(t.Context(), topic, Options{Top: 3}))
	if whole.Communities[0].Influence < mostShare || whole.Fields != nil || r.Fields[0].Size != whole.Communities[0].Size {
		t.Fatalf("the fields are %+v", r.Fields)
	}
	covered := 0.0
	for i, c := range r.Communities {
		covered += c.Influence
		if c.Influence > mostShare || c.Field != 1 || c.ID != fmt.Sprint(i+1) || c.Within.Name != topic || c.Label != topic {
			t.Errorf("community %s has %g of the influence, in field %d and %+v", c.ID, c.Influence, c.Field, c.Within)
		}
	}
	if r.Found < 5 || math.Abs(covered-r.Covered) > 1e-9 || !reflect.DeepEqual(r.Leaders, whole.Communities[0].Members[:leadersShown]) {
		t.Errorf("found %d, covering %g of %g, led by %+v", r.Found, r.Covered, covered, r.Leaders)
	}
}

// cliques makes a chain of cliques of the given sizes, all of whose nodes say "topic".
func cliques(t *testing.T, sizes ...int) *Engine {
	rows, links := []string{"id|text=text"}, ""
	for _, size := range sizes {
		first := len(rows)
		for v := first; v < first+size; v++ {
			rows = append(rows, fmt.Sprintf("%d|topic", v))
			for u := max(1, first-1+min(1, v-first)); u < v; u++ {
				links += fmt.Sprintf("%d-%d ", u, v)
			}
		}
	}
	corpus := corpusOf(t, tableOf(links, rows...))
	corpus.Embeddings = matrix.NewDense(len(rows)-1, 2)
	return must(NewEngine(corpus))
}

func sizesOf(communities []Community) (sizes []int) {
	for _, c := range communities {
		sizes = append(sizes, c.Size)
	}
	return sizes
}

func TestOnlyRealAndLargeDivisionsAreMade(t *testing.T) {
	for _, c := range []struct{ cliques, want []int }{
		{[]int{21, 20}, []int{21, 20}},
		{[]int{20, 19}, []int{39}},
		{[]int{60}, []int{60}},
	} {
		if got := sizesOf(must(cliques(t, c.cliques...).Search(t.Context(), "topic", Options{})).Communities); !slices.Equal(got, c.want) {
			t.Errorf("cliques of %v give communities of %v, want %v", c.cliques, got, c.want)
		}
	}
	if got := sizesOf(must(cliques(t, 21, 20).Search(t.Context(), "topic", Options{Method: Core, K: 1})).Communities); !slices.Equal(got, []int{41}) {
		t.Errorf("a core is divided into %v", got)
	}
}

func TestTheModelDividesWhatLinksCannot(t *testing.T) {
	corpus := cliques(t, 60).corpus
	corpus.Tree = community.FromCover(cover.FromLabels(slices.Repeat([]int32{0, 1, 2}, 20), nil), nil)
	for method, want := range map[Method][]int{Density: {20, 20, 20}, Groups: {60}} {
		if got := sizesOf(must(must(NewEngine(corpus)).Search(t.Context(), "topic", Options{Method: method})).Communities); !slices.Equal(got, want) {
			t.Errorf("%s gives communities of %v, want %v", method, got, want)
		}
	}
}

func TestACommunityOpensIntoItsGroups(t *testing.T) {
	corpus, planted := plantedCorpus(t, 3000)
	e, query := must(NewEngine(corpus)), strings.Join(planted.Truth.Names[:2], " OR ")
	second := must(e.Search(t.Context(), query, Options{})).Communities[1]
	opened := must(e.Search(t.Context(), query, Options{Open: "2"}))
	if opened.Opened.Size != second.Size || len(second.Groups) != 5 || len(opened.Communities) != 5 {
		t.Fatalf("%+v opens into %v, and has the groups %v", opened.Opened, sizesOf(opened.Communities), sizesOf(second.Groups))
	}
	for i, part := range opened.Communities {
		if part.ID != fmt.Sprint("2.", i+1) || part.ID != second.Groups[i].ID || !reflect.DeepEqual(part.Members, second.Groups[i].Members) {
			t.Errorf("the part %s is not the group %s", part.ID, second.Groups[i].ID)
		}
	}
	if deeper := must(e.Search(t.Context(), query, Options{Open: "2.3", Top: 1})); deeper.Opened.Size != second.Groups[2].Size || len(deeper.Communities) != 1 {
		t.Errorf("2.3 opens as %+v", deeper.Opened)
	}
	for _, id := range []string{"99", "2.99", "x", "2.", "0"} {
		if _, err := e.Search(t.Context(), query, Options{Open: id}); !errors.As(err, new(*InputError)) {
			t.Errorf("opening %q gives %v", id, err)
		}
	}
}

func TestWithNoQueryTheModelsOwnCommunitiesAreRanked(t *testing.T) {
	corpus := corpusOf(t, library())
	corpus.Embeddings = matrix.NewDense(7, 1)
	corpus.Tree = &community.Tree{
		Communities: []community.Community{
			{Parent: cover.None, Name: "far east"}, {Parent: cover.None, Name: "code"}, {Parent: 1, Name: "print"}, {Parent: 1, Name: "web"},
		},
		Deepest: []int32{2, 2, 3, 3, 0, 0, cover.None}, Confidence: make([][]float32, 2),
	}
	corpus.Tree.Measure()
	e := must(NewEngine(corpus))
	outline := func(communities []Community) (lines []string) {
		for _, c := range communities {
			lines = append(lines, c.ID+" "+c.Name+": "+idsOf(c.Members))
		}
		return lines
	}
	r := must(e.Search(t.Context(), "", Options{}))
	if got := outline(r.Communities); !r.FromTree || r.Outliers != 1 || !slices.Equal(got, []string{"2 code: a b c d", "1 far east: e f"}) {
		t.Errorf("the communities are %q", got)
	}
	// c has three links inside its community; d has as many, but two lead out.
	if got := r.Communities[0].Members; got[0].ID != "c" || got[3].ID != "d" {
		t.Errorf("the members are %+v", got)
	}
	inside := []string{"2.1 print: a b", "2.2 web: c d"}
	if got := outline(must(e.Search(t.Context(), "", Options{Open: "2"})).Communities); !slices.Equal(got, inside) || !slices.Equal(outline(r.Communities[0].Groups), inside) {
		t.Errorf("2 opens into %q", got)
	}
	for query, want := range map[string]string{"community:code": "a b c d", "community:2.1": "a b", "community:east": "e f", "community:web": "c d"} {
		if got := idsOf(everyCandidate(t, e, query, Options{})); got != want {
			t.Errorf("%s matches %q, want %q", query, got, want)
		}
	}
	for query, want := range map[string]Place{"lee": {"2.1", "print", 2.0 / 3}, "community:code": {"2", "code", 1}} {
		if got := must(e.Search(t.Context(), query, Options{Method: Core, K: 1})).Communities[0]; *got.Within != want || got.Label != "code" {
			t.Errorf("%s lies in %+v, and has the label %q", query, got.Within, got.Label)
		}
	}
}

// citations has a classic that four papers cite, and a review that cites seven.
func citations(directed bool) *dataset.Dataset {
	b := dataset.Builder{Directed: directed}
	for i, id := range strings.Fields("a b c d e f g") {
		if b.AddLink("review", id); i < 4 {
			b.AddLink(id, "classic")
		}
	}
	for id := range strings.FieldsSeq("a b c d e f g review classic") {
		b.SetAttribute(b.AddNode(id), "text", "topic")
	}
	b.SetRole("text", dataset.Text)
	return must(b.Build(1))
}

func TestInfluenceFlowsToTheTarget(t *testing.T) {
	for directed, want := range map[bool]string{true: "classic", false: "review"} {
		e := must(NewEngine(corpusOf(t, citations(directed))))
		for _, query := range []string{"", "topic"} {
			for _, method := range []Method{Groups, Core} {
				if got := must(e.Search(t.Context(), query, Options{Method: method, K: 1})).Communities[0].Members[0].ID; got != want {
					t.Errorf("directed %t, %q by %s is led by %s, want %s", directed, query, method, got, want)
				}
			}
		}
	}
}

func TestAHubBesideTheTopicDoesNotLead(t *testing.T) {
	rows, links := []string{"id|text=text", "hub|tools", "a|radio", "b|radio", "c|radio"}, "a-b b-c c-a hub-a hub-b hub-c"
	for v := range 12 {
		rows, links = append(rows, fmt.Sprintf("%d|", v)), links+fmt.Sprintf(" hub-%d", v)
	}
	leaders := must(must(NewEngine(corpusOf(t, tableOf(links, rows...)))).Search(t.Context(), "radio", Options{K: 2})).Leaders
	if got := idsOf(leaders[:3]); got != "a b c" {
		t.Errorf("the leaders are %+v", leaders)
	}
}

func TestRenamingTheIDsChangesNoAnswer(t *testing.T) {
	corpus, planted := plantedCorpus(t, 900)
	rng := rand.New(rand.NewPCG(4, 4))
	topic := planted.Truth.Names[0]
	answer := func(rename func(v int) string) *Result {
		data := *corpus.Data
		data.IDs = dataset.Strings{}
		for v := range corpus.Data.Nodes() {
			data.IDs.Append(rename(v))
		}
		renamed := corpusOf(t, &data)
		renamed.Embeddings = corpus.Embeddings
		e := must(NewEngine(renamed))
		if found, _, _ := e.Matches(t.Context(), `"`+data.IDs.At(77)+`"`); !slices.Contains(found, 77) || len(found) > 20 {
			t.Errorf("the id %s finds %v", data.IDs.At(77), found)
		}
		r := must(e.Search(t.Context(), topic, Options{}))
		var forget func(communities []Community)
		forget = func(communities []Community) {
			for _, c := range communities {
				for i := range c.Members {
					c.Members[i].ID = ""
				}
				forget(c.Groups)
			}
		}
		forget(append(r.Communities, Community{Members: r.Leaders}))
		r.Seconds = 0
		return r
	}
	want := answer(func(v int) string { return fmt.Sprint(v) })
	for _, rename := range []func(v int) string{
		func(v int) string { return fmt.Sprint("n", v) },
		func(v int) string { return fmt.Sprintf("%s_%d", topic, 1000-v) },
		func(v int) string { return fmt.Sprintf("%03x-%04x-%d", rng.IntN(4096), rng.IntN(65536), v) },
		func(v int) string { return fmt.Sprintf("x%s%c%c%c", topic, 'a'+v%26, 'a'+v/26%26, 'a'+v/676) },
	} {
		if got := answer(rename); !reflect.DeepEqual(got, want) {
			t.Errorf("ids such as %s give %d candidates in %v, want %d in %v", rename(1), got.Candidates, sizesOf(got.Communities), want.Candidates, sizesOf(want.Communities))
		}
	}
}
