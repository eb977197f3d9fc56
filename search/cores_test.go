package search

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// randomData has shuffled numbers as ids, weights with many ties, and the word
// "topic" on half its nodes.
func randomData(rng *rand.Rand, nodes, links int) *dataset.Dataset {
	var b dataset.Builder
	for _, id := range rng.Perm(nodes) {
		v := b.AddNode(strconv.Itoa(id))
		b.SetAttribute(v, "weight", strconv.Itoa(1+rng.IntN(4)))
		b.SetAttribute(v, "text", []string{"other", "another", "topic", "topic in passing"}[rng.IntN(4)])
	}
	b.SetRole("weight", dataset.Number)
	b.SetRole("text", dataset.Text)
	for range links {
		u := rng.IntN(nodes)
		b.AddLink(strconv.Itoa(u), strconv.Itoa((u+1+rng.IntN(min(nodes-1, 5)))%nodes))
	}
	return must(b.Build(1))
}

// subset is a connected set of nodes, as bits.
type subset struct {
	nodes       uint
	leastDegree int
}

func connectedSubsets(g *graph.Graph, within uint) (subsets []subset) {
	neighbours := make([]uint, g.Nodes())
	for link := range g.All() {
		neighbours[link.Source] |= 1 << link.Target
		neighbours[link.Target] |= 1 << link.Source
	}
	for set := within; set > 0; set = (set - 1) & within {
		reached, least := set&-set, g.Nodes()
		for range g.Nodes() {
			for _, v := range membersOf(reached) {
				reached |= neighbours[v] & set
			}
		}
		for _, v := range membersOf(set) {
			least = min(least, bits.OnesCount(neighbours[v]&set))
		}
		if reached == set {
			subsets = append(subsets, subset{set, least})
		}
	}
	return subsets
}

func membersOf(set uint) (members []int32) {
	for ; set > 0; set &= set - 1 {
		members = append(members, int32(bits.TrailingZeros(set)))
	}
	return members
}

func (s subset) inside(other subset) bool { return s.nodes != other.nodes && s.nodes&^other.nodes == 0 }

// smallCase is a random search, with its candidates' subsets that are k-cores.
type smallCase struct {
	engine     *Engine
	query      string
	options    Options
	candidates map[int32]Member
	cores      []subset
}

func eachSmallCase(t *testing.T, check func(c smallCase)) {
	rng := rand.New(rand.NewPCG(7, 7))
	for trial := range 400 {
		data := randomData(rng, 4+rng.IntN(7), 5+rng.IntN(20))
		c := smallCase{engine: must(NewEngine(corpusOf(t, data))), query: []string{"", "topic"}[trial%2], candidates: map[int32]Member{}}
		c.options = Options{Method: Core, K: 1 + rng.IntN(3), Top: 1 + rng.IntN(4), Weight: []string{"", "weight", "weight"}[trial%3]}
		var within uint
		for _, m := range everyCandidate(t, c.engine, c.query, c.options) {
			c.candidates[m.Node] = m
			within |= 1 << m.Node
		}
		c.cores = slices.DeleteFunc(connectedSubsets(data.Graph, within), func(s subset) bool { return s.leastDegree < c.options.K })
		check(c)
	}
}

func TestMinRankIsTheNonContainedModel(t *testing.T) {
	eachSmallCase(t, func(c smallCase) {
		byWeight := func(a, b int32) int {
			x, y := c.candidates[a], c.candidates[b]
			return cmp.Or(cmp.Compare(x.Influence, y.Influence), must(strconv.Atoi(x.ID))-must(strconv.Atoi(y.ID)))
		}
		lightest := func(s subset) int32 { return slices.MinFunc(membersOf(s.nodes), byWeight) }
		maximal := slices.DeleteFunc(slices.Clone(c.cores), func(s subset) bool {
			return slices.ContainsFunc(c.cores, func(o subset) bool { return s.inside(o) && lightest(s) == lightest(o) })
		})
		want := slices.DeleteFunc(slices.Clone(maximal), func(s subset) bool {
			return slices.ContainsFunc(maximal, func(o subset) bool { return o.inside(s) })
		})
		slices.SortFunc(want, func(a, b subset) int { return byWeight(lightest(b), lightest(a)) })

		c.options.Rank = Min
		got := must(c.engine.Search(t.Context(), c.query, c.options)).Communities
		if !slices.EqualFunc(got, want[:min(len(want), c.options.Top)], func(g Community, w subset) bool {
			return slices.Equal(nodesOf(g), membersOf(w.nodes)) && g.Influence == c.candidates[lightest(w)].Influence && g.Core == w.leastDegree
		}) {
			t.Fatalf("got %+v, want %b", got, want)
		}
	})
}

func TestCoreRanksAgreeWithTheirDefinitions(t *testing.T) {
	eachSmallCase(t, func(c smallCase) {
		g, maxDegree := c.engine.corpus.Data.Graph, 0
		for v := range int32(g.Nodes()) {
			maxDegree = max(maxDegree, g.Degree(v))
		}
		for _, rank := range []Rank{Sum, Mean, KICQ} {
			scoreOf := map[string]float64{}
			var want []float64
			for _, s := range c.cores {
				if slices.ContainsFunc(c.cores, func(o subset) bool { return s.inside(o) && (rank != KICQ || o.leastDegree >= s.leastDegree) }) {
					continue
				}
				var influence, relevance float64
				members := membersOf(s.nodes)
				for _, v := range members {
					influence, relevance = influence+c.candidates[v].Influence, relevance+float64(c.candidates[v].Relevance)
				}
				score := map[Rank]float64{
					Sum: influence, Mean: influence / float64(len(members)),
					KICQ: 0.7*float64(s.leastDegree)/float64(maxDegree) + 0.3*relevance/float64(g.Nodes()),
				}[rank]
				scoreOf[fmt.Sprint(members)], want = score, append(want, -score)
			}
			slices.Sort(want)

			c.options.Rank, c.options.Beta = rank, new(0.7)
			result := must(c.engine.Search(t.Context(), c.query, c.options))
			if result.Found != len(want) || !slices.EqualFunc(result.Communities, want[:min(len(want), c.options.Top)], func(got Community, want float64) bool {
				key := fmt.Sprint(nodesOf(got))
				defer delete(scoreOf, key) // none may come twice
				return math.Abs(got.Influence+want) < 1e-12 && math.Abs(scoreOf[key]+want) < 1e-12
			}) {
				t.Fatalf("%s: got %+v, want the scores %v", rank, result.Communities, want)
			}
		}
	})
}

func TestTheHeaviestNodesGiveTheSameCoresAsAll(t *testing.T) {
	e := must(NewEngine(corpusOf(t, randomData(rand.New(rand.NewPCG(2, 2)), 20000, 70000))))
	options := Options{Method: Core, Rank: Min, K: 2, Weight: "weight", Top: math.MaxInt}
	all := must(e.Search(t.Context(), "", options)).Communities

	// One batch of every node is the plain algorithm.
	data := e.corpus.Data
	whole := newLeaders(data.Graph, greatest(data.Nodes(), data.Nodes(), byWeight(data.Column("weight").Numbers, &data.IDs, func(v int32) int32 { return v })))
	cores := (&peeler{k: 2}).admit(&whole.Links, data.Nodes())
	slices.Reverse(cores)
	if !slices.EqualFunc(all, cores, func(c Community, core []int32) bool {
		return slices.Equal(nodesOf(c), slices.Sorted(slices.Values(list.Pick(whole.Nodes, core))))
	}) {
		t.Fatal("batches give other communities than one pass")
	}
	for _, options.Top = range []int{1, 30, 300} {
		top := must(e.Search(t.Context(), "", options)).Communities
		if !slices.EqualFunc(top, all[:options.Top], func(a, b Community) bool { return slices.Equal(a.Members, b.Members) }) {
			t.Errorf("the top %d differ from the first of all", options.Top)
		}
	}
}
