package search

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kith/kith/dataset"
)

// peopleOf makes a graph of people from rows of title|year|authors, as formats does.
func peopleOf(rows ...string) *dataset.Dataset {
	var b dataset.Builder
	papers, joined := &dataset.Papers{Offsets: []int64{0}}, map[int32]string{}
	title := dataset.Column{Name: "title", Role: dataset.Text, Shown: true}
	for _, row := range rows {
		cells := strings.Split(row, "|")
		first := len(papers.Nodes)
		for name := range strings.FieldsSeq(cells[2]) {
			v := b.AddNode(name)
			for _, u := range papers.Nodes[first:] {
				b.Connect(u, v, 1)
			}
			papers.Nodes, joined[v] = append(papers.Nodes, v), joined[v]+cells[0]+"; "
		}
		year, _ := strconv.Atoi(cells[1])
		papers.Offsets, papers.Years = append(papers.Offsets, int64(len(papers.Nodes))), append(papers.Years, int32(year))
		title.Cells.Append(cells[0])
	}
	for v, text := range joined {
		b.SetAttribute(v, "title", text)
	}
	b.SetRole("title", dataset.Text)
	papers.Columns, b.Papers = []dataset.Column{title}, papers
	return must(b.Build(1))
}

func TestAQueryHoldsWithinOnePaper(t *testing.T) {
	e := must(NewEngine(corpusOf(t, peopleOf("Graph colouring|2001|ann bob", "Keyboard layout|2016|ann cy", "Soil graph layouts||di", "Soil|2020|di ed"))))
	for query, want := range map[string]string{
		"graph AND layout": "di", "graph AND keyboard": "", `"graph layout"`: "di", "graph NOT layout": "ann bob", "NOT graph": "ann cy di ed",
		"layout year:>2015": "ann cy", "graph AND year:>2015": "", "year:<2010": "ann bob", "title:soil": "di ed", "lay*": "ann cy di",
		"ann": "ann", "ann AND keyboard": "ann", "bob AND keyboard": "", "colouring OR soil": "ann bob di ed", "(graph OR keyboard) AND layout": "ann cy di",
	} {
		if got := idsOf(everyCandidate(t, e, query, Options{MatchesOnly: true})); got != want {
			t.Errorf("%s matches %q, want %q", query, got, want)
		}
	}
	// Those who do not match come in by their links, but only within the filters.
	for query, want := range map[string]string{
		"graph AND keyboard": "", "colouring": "ann bob cy", "colouring year:<2010": "ann bob", "colouring NOT keyboard": "ann bob",
	} {
		if got := idsOf(everyCandidate(t, e, query, Options{})); got != want {
			t.Errorf("%s has the candidates %q, want %q", query, got, want)
		}
	}
}

func TestPapersMatchAsEachWouldAlone(t *testing.T) {
	rng, words := rand.New(rand.NewPCG(3, 3)), []string{"red", "green", "blue", "grey"}
	var rows, alone []string
	for paper := range 40 {
		title, year := words[rng.IntN(4)]+" "+words[rng.IntN(4)], 2000+rng.IntN(4)
		rows = append(rows, fmt.Sprintf("%s|%d|p%d q%d", title, year, rng.IntN(9), rng.IntN(9)))
		alone = append(alone, fmt.Sprintf("%d|%s|%d", paper, title, year))
	}
	data := peopleOf(rows...)
	people := must(NewEngine(corpusOf(t, data)))
	oracle := must(NewEngine(corpusOf(t, tableOf("", append([]string{"id|title=text|year=number"}, alone...)...))))
	var random func(depth int) string
	random = func(depth int) string {
		if depth == 0 {
			return append(words[:4:4], "year:>2001", `"red blue"`, "title:grey", "gre*")[rng.IntN(8)]
		}
		return fmt.Sprintf([]string{"(%s AND %s)", "(%s OR %s)", "(%s NOT %s)", "(NOT %s OR %s)"}[rng.IntN(4)], random(rng.IntN(depth)), random(depth-1))
	}
	for range 300 {
		query := random(rng.IntN(4))
		want, _, _ := oracle.Matches(t.Context(), query)
		var authors []int32
		for _, paper := range want {
			authors = append(authors, data.Papers.NodesOf(paper)...)
		}
		slices.Sort(authors)
		if nodes, papers, err := people.Matches(t.Context(), query); err != nil || !slices.Equal(papers, want) || !slices.Equal(nodes, slices.Compact(authors)) {
			t.Fatalf("%s matches the papers %v and people %v (%v), want the papers %v", query, papers, nodes, err, want)
		}
	}
}

func TestTenPapersCountForMoreThanOne(t *testing.T) {
	rows := []string{"Treemaps|2000|once a b c d e f"}
	for i := range 10 {
		rows = append(rows, fmt.Sprintf("A long study of treemaps, part %d|2001|often", i), "Soil|2002|often", "Bread|2003|often")
	}
	e := must(NewEngine(corpusOf(t, peopleOf(rows...))))
	got := must(e.Search(t.Context(), "treemap", Options{})).Leaders
	if got[0].ID != "often" || got[0].Papers != 10 || !strings.Contains(got[0].Evidence, "treemaps") || got[0].Influence < 5*got[1].Influence || got[1].Papers != 1 {
		t.Errorf("the leaders are %+v", got[:2])
	}
	reasons := must(e.Explain(t.Context(), "treemap OR soil", []string{"long"}, []int32{got[0].Node, 0}))
	if want := (Reason{Words: []string{"treemap"}, Papers: []int32{0}}); !reflect.DeepEqual(reasons[1], want) ||
		len(reasons[0].Papers) != 20 || len(reasons[0].Words) != 2 || !slices.Equal(reasons[0].Related, []string{"long"}) {
		t.Errorf("the reasons are %+v", reasons)
	}
}

func TestPeopleAreNamedByTheirPapersOnTheTopic(t *testing.T) {
	rows := []string{"Antennas for radio|2000|a b c", "Radio and antennas|2000|a b c", "On antennas in radio|2000|a b c"}
	for i := range 30 {
		rows = append(rows, "sourdough|2001|a b c", fmt.Sprintf("gardening|2001|x%d y%d", i, i), fmt.Sprintf("chess|2001|x%d y%d", i, i))
	}
	c := must(must(NewEngine(corpusOf(t, peopleOf(rows...)))).Search(t.Context(), "radio", Options{K: 2})).Communities[0]
	if said := strings.ToLower(c.Name + strings.Join(c.Keywords, " ")); !strings.Contains(said, "antennas") || strings.Contains(said, "sourdough") {
		t.Errorf("the community is named %q, with the keywords %q", c.Name, c.Keywords)
	}
}

func TestLinksAreSearchedByTheirTextAndTime(t *testing.T) {
	data := tableOf("a-b b-c c-d", "id|description=text", "a|a miser", "b|a clerk", "c|a child", "d|a ghost", "e|a lone miser")
	data.LinkDetails = &dataset.LinkDetails{Sources: []int32{0, 1, 2}, Targets: []int32{1, 2, 3}, Columns: []dataset.Column{
		{Name: "description", Role: dataset.Text, Cells: dataset.NewStrings("pays low wages", "spends wages on medicine", "is shown by")},
		{Name: "date", Role: dataset.Time, Cells: dataset.NewStrings("", "", ""), Numbers: []float64{1843.9, 1844.1, math.NaN()}},
	}}
	e := must(NewEngine(corpusOf(t, data)))
	for query, want := range map[string]string{
		"wage": "a b c", `"low wages"`: "a b", "low AND medicine": "", "miser": "a e", "miser AND wages": "a",
		"description:(ghost OR low)": "a b d", "year:>1843": "b c", "wages date:1843": "a b",
	} {
		if got := idsOf(everyCandidate(t, e, query, Options{MatchesOnly: true})); got != want {
			t.Errorf("%s matches %q, want %q", query, got, want)
		}
	}
	if got := must(e.Search(t.Context(), "wages", Options{K: 2})).Leaders[0]; got.ID != "b" || got.Links != 2 || got.Evidence != "pays low wages" {
		t.Errorf("the leader is %+v", got)
	}
	data.LinkDetails = data.LinkDetails.Without("description")
	if got := idsOf(everyCandidate(t, must(NewEngine(corpusOf(t, data))), "(miser OR child) year:1844", Options{MatchesOnly: true})); got != "c" {
		t.Errorf("with times alone, the matches are %q", got)
	}
}

func TestYearStandsForTheTimeOfNodes(t *testing.T) {
	e := must(NewEngine(corpusOf(t, tableOf("", "id|joined=time", "a|2015-07-01", "b|2016-01-02", "c|"))))
	for query, want := range map[string]string{"year:>2015": "b", "year:2015": "a", "joined:<=2015": "a", "NOT year:2016": "a c"} {
		if got := idsOf(everyCandidate(t, e, query, Options{})); got != want {
			t.Errorf("%s matches %q, want %q", query, got, want)
		}
	}
}
