package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kith/kith/dbscan"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

func TestOneTopicStaysWholeAndTwoComeApart(t *testing.T) {
	corpus, planted := plantedCorpus(t, 3000)
	e, names, topics := must(NewEngine(corpus)), planted.Truth.Names, planted.Truth.Members()
	for i, name := range names {
		r := must(e.Search(t.Context(), name, Options{Fields: true}))
		top := r.Communities[0]
		if f1 := bestF1([]Community{top}, topics[i]); f1 < 0.9 || top.Label != name || top.Name == "" || len(top.Keywords) == 0 {
			t.Errorf("%s: F1 %.2f, label %q, keywords %q", name, f1, top.Label, top.Keywords)
		}
		synonyms := strings.Join(r.Related[:3], " OR ")
		if f1 := bestF1(must(e.Search(t.Context(), synonyms, Options{Fields: true})).Communities[:1], topics[i]); f1 < 0.9 {
			t.Errorf("%s, all of one topic: F1 %.2f", synonyms, f1)
		}
		other := (i + 1) % len(names)
		both := must(e.Search(t.Context(), name+" OR "+names[other], Options{Fields: true})).Communities
		if f1 := min(bestF1(both, topics[i]), bestF1(both, topics[other])); f1 < 0.85 {
			t.Errorf("%s OR %s: F1 %.2f", name, names[other], f1)
		}
	}
}

func TestAlternativesThatOverlapAreOneSubject(t *testing.T) {
	// Three words with ten nodes each, alike in all but that four nodes have both samba and smb.
	rows := []string{"id|text=text"}
	for v := range 200 {
		words := append([]string{"samba", "smb", "font"}, make([]string, 17)...)[v/10]
		if 8 <= v && v < 12 {
			words = "samba smb"
		}
		rows = append(rows, fmt.Sprintf("%d|%s", v, words))
	}
	corpus := corpusOf(t, tableOf("", rows...))
	corpus.Embeddings = matrix.NewDense(200, 2)
	e := must(NewEngine(corpus))
	for query, want := range map[string][]int{
		"samba OR smb": {20}, "samba OR font": {12, 10}, "smb OR font OR samba": {20, 10}, "((samba OR font) NOT zzz) OR zzz": {12, 10},
	} {
		var sizes []int
		for _, c := range must(e.Search(t.Context(), query, Options{})).Communities {
			sizes = append(sizes, c.Size)
		}
		if !slices.Equal(sizes, want) {
			t.Errorf("%s gives communities of %v, want %v", query, sizes, want)
		}
	}
}

func TestEmbeddingsTellANeighbourInTheFieldFromOneOutside(t *testing.T) {
	rows := []string{"id|text=text"}
	for i, id := range strings.Fields("a b c d e f near far g h i j k l m n") {
		rows = append(rows, id+"|"+strings.Repeat("radio", list.OneIf(i < 6)))
	}
	corpus := corpusOf(t, tableOf("a-near a-far near-g far-h", rows...))
	corpus.Embeddings = matrix.NewDense(16, 2)
	for v := range 16 {
		corpus.Embeddings.Row(v)[list.OneIf(v > 6)] = 1
	}
	e := must(NewEngine(corpus))
	if got := idsOf(must(e.Search(t.Context(), "radio", Options{})).Communities[0].Members); got != "a b c d e f near" {
		t.Errorf("the community is %q", got)
	}
	if got := idsOf(everyCandidate(t, e, "radio", Options{})); !strings.Contains(got, "far") {
		t.Errorf("the candidates for cores, which go by links alone, are %q", got)
	}
}

func TestGroupsRecoverPlantedTeams(t *testing.T) {
	corpus, planted := plantedCorpus(t, 3000)
	e := must(NewEngine(corpus))
	for _, team := range planted.Teams.Members() {
		topic := planted.Truth.Names[planted.Truth.Of(team[0])[0]]
		if f1 := bestF1(must(e.Search(t.Context(), topic, Options{Method: Groups})).Communities, team); f1 < 0.9 {
			t.Errorf("a team of %s has F1 %.2f among the groups", topic, f1)
		}
		if f1 := bestF1(must(e.Search(t.Context(), topic, Options{})).Communities, team); f1 < 0.9 {
			t.Errorf("a team of %s has F1 %.2f in the ranking", topic, f1)
		}
		if f1 := bestF1(must(e.Search(t.Context(), topic, Options{Fields: true})).Communities[0].Groups, team); f1 < 0.9 {
			t.Errorf("a team of %s has F1 %.2f beneath its field", topic, f1)
		}
		around := must(e.Search(t.Context(), "", Options{Method: Groups, Around: corpus.Data.IDs.At(int(team[0]))}))
		if f1 := bestF1(around.Communities[:1], team); f1 < 0.8 {
			t.Errorf("a team of %s has F1 %.2f around a member", topic, f1)
		}
	}
}

func TestAResultAddsUp(t *testing.T) {
	corpus, planted := plantedCorpus(t, 900)
	for _, method := range Methods() {
		result := must(must(NewEngine(corpus)).Search(t.Context(), planted.Truth.Names[0], Options{Method: method, Top: 1000, ListOutliers: true}))
		members := result.OutlierMembers
		for _, c := range result.Communities {
			members = append(members, c.Members...)
			if links := corpus.Data.Graph.Induced(nodesOf(c)).Links(); links != c.Links {
				t.Errorf("%s: %d links, want %d", method, c.Links, links)
			}
		}
		influence, matches := 0.0, 0
		for _, m := range members {
			if influence += m.Influence; m.Matched {
				matches++
			}
		}
		if len(members) != result.Candidates || matches != result.Matches || math.Abs(influence-1) > 1e-9 || result.Found == 0 {
			t.Errorf("%s: %d members, %d matched, influence %g, for %d candidates and %d matches", method, len(members), matches, influence, result.Candidates, result.Matches)
		}
	}
}

func TestTheChosenRadiusCanBeGiven(t *testing.T) {
	corpus, planted := plantedCorpus(t, 900)
	e, query := must(NewEngine(corpus)), strings.Join(planted.Truth.Names[:2], " OR ")
	chosen := must(e.Search(t.Context(), query, Options{}))
	if given := must(e.Search(t.Context(), query, Options{Radius: chosen.Radius})); !reflect.DeepEqual(given.Communities, chosen.Communities) {
		t.Errorf("the radius %g gives other communities when it is given", chosen.Radius)
	}
}

func TestPaperPresetClustersEveryNode(t *testing.T) {
	corpus := corpusOf(t, library())
	corpus.Embeddings = matrix.NewDense(7, 1)
	corpus.LastLayer = func(context.Context) (*matrix.Dense, error) {
		return &matrix.Dense{Rows: 7, Cols: 1, Data: []float32{0, 9, 20, 21, 1, 10, 50}}, nil
	}
	e := must(NewEngine(corpus))
	for range 2 { // the second time from what the engine kept
		result := must(e.Search(t.Context(), "year:<2006", Options{Paper: true, K: 2, Radius: 1.5, Weight: "year"}))
		if c := result.Communities; len(c) != 2 || idsOf(c[0].Members) != "b f" || idsOf(c[1].Members) != "a e" || c[0].Matched != 1 || result.Outliers != 1 {
			t.Errorf("got %+v", result)
		}
	}
	if c := must(e.Search(t.Context(), "year:<2006", Options{Paper: true, K: 2, Radius: 12})).Communities; len(c) != 1 || c[0].Size != 6 {
		t.Errorf("at another radius, got %+v", c)
	}
}

func TestLargeSearchesAreLimitedAndSaySo(t *testing.T) {
	corpus, planted := plantedCorpus(t, 9000)
	logits := matrix.NewDense(9000, 6)
	for v, topic := range planted.Truth.Labels() {
		copy(logits.Row(v), corpus.Embeddings.Row(v))
		logits.Row(v)[topic] += 20
	}
	corpus.LastLayer = func(context.Context) (*matrix.Dense, error) { return logits, nil }
	e := must(NewEngine(corpus))
	sampled := must(e.Search(t.Context(), "", Options{Top: 6, Fields: true}))
	if !sampled.Limited || !strings.Contains(sampled.Notes[0], "sample of 4,096 of the 9,000") {
		t.Errorf("the notes are %q", sampled.Notes)
	}
	paper := must(e.Search(t.Context(), "", Options{Top: 6, Paper: true}))
	for _, topic := range planted.Truth.Members() {
		if f1 := bestF1(sampled.Communities, topic); f1 < 0.85 {
			t.Errorf("a topic has F1 %.2f", f1)
		}
		if f1 := bestF1(paper.Communities, topic); f1 < 0.85 {
			t.Errorf("a topic has F1 %.2f by the paper's method", f1)
		}
	}
	capped := must(e.Search(t.Context(), "", Options{Method: Core, K: 1000, MaxCandidates: 100, ListOutliers: true}))
	bar := slices.Sorted(slices.Values(corpus.Index.PageRank))[8900]
	if !capped.Limited || capped.Outliers != 100 || slices.ContainsFunc(capped.OutlierMembers, func(m Member) bool { return corpus.Index.PageRank[m.Node] < bar }) {
		t.Errorf("kept %d candidates, with the notes %q", capped.Outliers, capped.Notes)
	}
}

func TestSpreadingStopsAtItsLimitAndSaysSo(t *testing.T) {
	// Node 0 has no words, and is linked to a match of the last one alone.
	rows := []string{"id|text=text", "0|", "1|last"}
	for v := range mostSpreadInAll / 50 {
		rows = append(rows, fmt.Sprintf("%d|common", v+2))
	}
	e := must(NewEngine(corpusOf(t, tableOf("0-1", rows...))))
	for words, limited := range map[int]bool{49: false, 50: true} {
		result := must(e.Search(t.Context(), strings.Repeat("common OR ", words)+"last", Options{Method: Core, K: 1}))
		if result.Limited != limited || result.Candidates-result.Matches != list.OneIf(!limited) {
			t.Errorf("after %d words, %d candidates for %d matches, and the notes %q", words, result.Candidates, result.Matches, result.Notes)
		}
	}
}

func TestChooseRadius(t *testing.T) {
	chain := func(radii ...float64) (merges []dbscan.Merge) {
		for i, radius := range radii {
			merges = append(merges, dbscan.Merge{A: int32(i), B: int32(i + 1), Radius: radius})
		}
		slices.SortStableFunc(merges, func(a, b dbscan.Merge) int { return int(math.Copysign(1, a.Radius-b.Radius)) })
		return merges
	}
	rule := radiusRule{bonus: topicBonus, least: 0.1, weight: func(int32) float64 { return 1 }}
	if r := rule.choose(chain(.3, .4, 1, .3, .4)); r < .4 || r >= 1 {
		t.Errorf("two clear halves get the radius %g", r)
	}
	if r := rule.choose(chain(.3, .9, .8, .3, 1)); r < 1 {
		t.Errorf("a split that makes outliers gets the radius %g", r)
	}
	few := rule
	few.fee = 1.0 / 6
	if r := few.choose(chain(.7, .8, 1, .7, .8)); r < 1 {
		t.Errorf("two loose halves of few points get the radius %g", r)
	}
	if r := few.choose(chain(.2, .3, 1, .2, .3)); r < .3 || r >= 1 {
		t.Errorf("two tight halves of few points get the radius %g", r)
	}
	if r := rule.choose(chain(0, 0, .05, 0, 0)); r < .05 {
		t.Errorf("two halves a hair apart get the radius %g", r)
	}
}

func TestConcurrentSearchesAgree(t *testing.T) {
	corpus, planted := plantedCorpus(t, 1500)
	e, query := must(NewEngine(corpus)), strings.Join(planted.Truth.Names[:3], " OR ")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	var searches sync.WaitGroup
	for _, method := range Methods() {
		want := must(e.Search(t.Context(), query, Options{Method: method, Threads: 1}))
		for range 3 {
			searches.Go(func() {
				if _, err := e.Search(cancelled, query, Options{Method: method}); !errors.Is(err, context.Canceled) {
					t.Errorf("a cancelled search gives %v", err)
				}
				if got := must(e.Search(t.Context(), query, Options{Method: method, Threads: 4})); !reflect.DeepEqual(got.Communities, want.Communities) {
					t.Errorf("%s gives other communities on 4 threads", method)
				}
			})
		}
	}
	searches.Wait()
}
