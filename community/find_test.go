package community_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/score"
)

// world is fields of teams. Node v is in team v/teamSize.
type world struct {
	fields, teams, teamSize  int
	inTeam, inField, outside int // the links that each node makes
	loners                   int // the last nodes of each team, which have no links
}

func (w world) nodes() int { return w.fields * w.teams * w.teamSize }

func (w world) groups(size int) *cover.Cover {
	labels := make([]int32, w.nodes())
	for v := range labels {
		labels[v] = int32(v / size)
	}
	return cover.FromLabels(labels, nil)
}

func (w world) graph() *graph.Graph {
	rng := rand.New(rand.NewPCG(1, 2))
	var b graph.Builder
	isLinked := func(v int) bool { return v%w.teamSize < w.teamSize-w.loners }
	for v := range w.nodes() {
		for _, reach := range [][2]int{{w.inTeam, w.teamSize}, {w.inField, w.teams * w.teamSize}, {w.outside, w.nodes()}} {
			for range reach[0] {
				if u := v/reach[1]*reach[1] + rng.IntN(reach[1]); isLinked(u) && isLinked(v) {
					b.Add(int32(u), int32(v))
				}
			}
		}
	}
	g, _ := b.Build(w.nodes(), 1)
	return g
}

// vectors are noise, with a signal of each node's field.
func (w world) vectors(signal float64) community.Attributes {
	const width = 80
	rng, m := rand.New(rand.NewPCG(3, 4)), matrix.NewDense(w.nodes(), width)
	for v := range m.Rows {
		for i := range width {
			m.Row(v)[i] = float32(rng.NormFloat64()+signal*float64(list.OneIf(i%w.fields == v/(w.teams*w.teamSize)))) / 10
		}
	}
	return community.Attributes{Dense: m}
}

func find(t *testing.T, g *graph.Graph, a community.Attributes, o community.Options) *community.Tree {
	t.Helper()
	tree, err := community.Find(t.Context(), g, a, o)
	if err != nil {
		t.Fatal(err)
	}
	if !tree.Valid(g.Nodes()) {
		t.Fatal("the tree is not valid")
	}
	return tree
}

func nmi(tree *community.Tree, level int, truth *cover.Cover) float64 {
	return score.Compare(tree.Level(level).Cover, truth).NMI()
}

var nested = world{fields: 5, teams: 6, teamSize: 20, inTeam: 5, inField: 3, outside: 1}

func TestLevelsAreThePlantedOnesAndNoMore(t *testing.T) {
	tree := find(t, nested.graph(), community.Attributes{}, community.Options{})
	fields, teams := nmi(tree, 1, nested.groups(120)), nmi(tree, 2, nested.groups(20))
	if tree.Levels() != 2 || fields < 0.98 || teams < 0.97 || tree.Chance {
		t.Errorf("%d levels, with NMIs of %.3f and %.3f", tree.Levels(), fields, teams)
	}
	for place, c := range tree.Communities {
		size := 0
		for _, part := range tree.Children(int32(place)) {
			size += tree.Communities[part].Size
		}
		if size != 0 && size != c.Size || tree.Find(c.ID) != int32(place) {
			t.Errorf("%s has %d nodes, and its parts %d", c.ID, c.Size, size)
		}
	}
}

func TestARandomGraphHasNoCommunities(t *testing.T) {
	for _, links := range []int{2, 5} {
		w := world{fields: 1, teams: 1, teamSize: 500, inTeam: links}
		tree := find(t, w.graph(), w.vectors(0), community.Options{})
		if !tree.Chance || len(tree.Communities) != 1 || slices.Max(tree.Confidence[0]) != 0 {
			t.Errorf("mean degree %d: %d communities", 2*links, len(tree.Communities))
		}
	}
}

func TestAttributesHelpOnlyWhereTheyAgreeWithLinks(t *testing.T) {
	w := world{fields: 3, teams: 1, teamSize: 150, inTeam: 2, outside: 1, loners: 10}
	g, truth := w.graph(), w.groups(150)
	alone := find(t, g, w.vectors(1), community.Options{LinksOnly: true})
	if noise := find(t, g, w.vectors(0), community.Options{}); !reflect.DeepEqual(noise, alone) || alone.Deepest[149] != cover.None {
		t.Error("noise changed the tree, or a node without links was placed by nothing")
	}
	helped := find(t, g, w.vectors(1), community.Options{})
	if got := nmi(helped, 1, truth); got < 0.95 || got < nmi(alone, 1, truth)+0.2 || helped.Of(149, 1) != helped.Of(0, 1) {
		t.Errorf("NMI %.3f with attributes, and %.3f without", got, nmi(alone, 1, truth))
	}
}

func TestACountIsMet(t *testing.T) {
	w := world{fields: 4, teams: 2, teamSize: 25, inTeam: 4, inField: 2, outside: 1}
	for _, a := range []community.Attributes{{}, w.vectors(1)} {
		for _, count := range []int{1, 2, 4, 8, 13} {
			tree := find(t, w.graph(), a, community.Options{Communities: count, Levels: 1})
			if len(tree.Communities) != count || len(tree.Level(1).Assigned()) != w.nodes() || count == 4 && nmi(tree, 1, w.groups(50)) < 0.95 {
				t.Errorf("%d communities for %d, with attributes: %v", len(tree.Communities), count, a.Dense != nil)
			}
		}
	}
}

func TestSureNodesStayUnderAnotherSeed(t *testing.T) {
	g := world{fields: 6, teams: 1, teamSize: 60, inTeam: 2, outside: 1}.graph()
	first := find(t, g, community.Attributes{}, community.Options{Levels: 1})
	second := find(t, g, community.Attributes{}, community.Options{Levels: 1, Seed: 1})
	var sure, stayed, unsure int
	for _, members := range first.Members() {
		counts := make([]int, len(second.Communities))
		for _, v := range members {
			counts[second.Deepest[v]]++
		}
		for _, v := range members {
			if unsure += list.OneIf(first.Confidence[0][v] < 0.7); first.Confidence[0][v] >= 0.9 {
				sure, stayed = sure+1, stayed+list.OneIf(counts[second.Deepest[v]] == slices.Max(counts))
			}
		}
	}
	if sure < 30 || unsure < 10 || 100*stayed < 97*sure {
		t.Errorf("%d of %d sure nodes stayed, and %d were unsure", stayed, sure, unsure)
	}
}

func TestTheTreeIsTheSameOnAnyThreadCount(t *testing.T) {
	g, a := nested.graph(), nested.vectors(1)
	if !reflect.DeepEqual(find(t, g, a, community.Options{Threads: 1}), find(t, g, a, community.Options{Threads: 3})) {
		t.Error("the trees differ")
	}
}

func TestNewNodesArePlacedAtEveryLevel(t *testing.T) {
	g, a := nested.graph(), nested.vectors(1)
	tree := find(t, g, a, community.Options{})
	places := list.Indices[int32](g.Nodes())
	for v := 0; v < len(places); v += 7 {
		places[v] = -1
	}
	for name, top := range map[string]*community.Tree{"found": nil, "given": community.FromCover(tree.Level(1).Cover, tree.Confidence[0])} {
		next := tree.Carry(places, g.Nodes())
		if err := next.Extend(t.Context(), g, a, top, 1); err != nil {
			t.Fatal(err)
		}
		moved := 0
		for v, place := range next.Deepest {
			if moved += list.OneIf(place != tree.Deepest[v]); places[v] >= 0 && place != tree.Deepest[v] {
				t.Fatalf("%s: old node %d moved", name, v)
			}
		}
		if tree.Levels() < 2 || !next.Valid(g.Nodes()) || moved > 8 {
			t.Errorf("%s: %d of 86 new nodes are elsewhere, in %d levels", name, moved, tree.Levels())
		}
	}
}

func TestIDsLevelsAndNames(t *testing.T) {
	tree := &community.Tree{Communities: []community.Community{{Parent: cover.None}, {Parent: cover.None}}, Deepest: []int32{1, cover.None}}
	for part := range int32(10) {
		tree.Communities, tree.Deepest = append(tree.Communities, community.Community{Parent: 0}), append(tree.Deepest, 2+part)
	}
	tree.Confidence = [][]float32{make([]float32, 12), make([]float32, 12)}
	tree.Measure()
	if ids := tree.Level(2).IDs(); !slices.Equal(ids[8:], []string{"1.9", "1.11", "2"}) || tree.Communities[0].Size != 10 || tree.Level(2).Has(1) {
		t.Errorf("level 2 is %v", ids)
	}
	for _, names := range []map[string]string{{"3": "x"}, {"1.1": "x", "1.2": "X"}, {"1.1": "x", "2": "x"}} {
		if tree.Rename(names) == nil {
			t.Errorf("%v was accepted", names)
		}
	}
	if err := tree.Rename(map[string]string{"1": "x", "1.1": "x"}); err != nil || tree.Level(2).Names[0] != "x" {
		t.Errorf("a part could not take its parent's name: %v", err)
	}
	if tree.Deepest[0] = 0; tree.Valid(12) {
		t.Error("a node is in none of its community's parts")
	}
}

func TestDivideLeavesATeamWhole(t *testing.T) {
	for teams := 1; teams <= 3; teams++ {
		g := world{fields: 1, teams: teams, teamSize: 40, inTeam: 6, outside: 1}.graph()
		if _, count, err := community.Divide(t.Context(), g, community.DivideOptions{}); err != nil || count != teams {
			t.Errorf("%d parts of %d teams: %v", count, teams, err)
		}
	}
}

func TestAHierarchyHasBranches(t *testing.T) {
	var b graph.Builder
	for v := int32(1); v < 85; v++ {
		b.Add(v, (v-1)/4)
	}
	g, _ := b.Build(85, 1)
	if tree := find(t, g, community.Attributes{}, community.Options{}); tree.Chance || tree.Of(84, 1) != tree.Of(83, 1) || tree.Of(84, 1) == tree.Of(21, 1) {
		t.Errorf("%d communities", len(tree.Communities))
	}
}
