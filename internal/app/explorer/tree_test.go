package explorer

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/community"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/search"
	"github.com/kith/kith/trends"
)

// newFitted fits a directed, dated graph with a field for each topic, of four teams each.
func newFitted(t *testing.T) (*Subject, *dataset.Dataset, *community.Tree) {
	t.Helper()
	const team, field = 30, 120
	b, rng := dataset.Builder{Directed: true}, rand.New(rand.NewPCG(3, 4))
	for i := range field * len(topics) {
		v := b.AddNode(fmt.Sprint("n", i))
		b.SetAttribute(v, "about", topics[i/field]+" "+[]string{"player", "server", "editor", "library"}[i/team%4])
		b.SetAttribute(v, "year", fmt.Sprint(2000+2*(i/field)+rng.IntN(6)))
	}
	b.SetRole("about", dataset.Text)
	b.SetRole("year", dataset.Time)
	for v := range int32(field * len(topics)) {
		for range 6 {
			b.Connect(v, v/team*team+rng.Int32N(team), 0)
		}
		b.Connect(v, v/field*field+rng.Int32N(field), 0)
	}
	data, err := b.Build(1)
	check(t, err)
	model, err := kith.Fit(t.Context(), data, kith.FitOptions{Communities: len(topics)})
	check(t, err)
	var tree *community.Tree
	check(t, model.View(func(c *kith.Contents) error {
		tree = c.Tree
		return nil
	}))
	if tree.Levels() < 2 {
		t.Fatal("the fit found no teams")
	}
	return &Subject{Model: model, Names: map[string]string{"2": "Chosen"}}, data, tree
}

func TestAFittedModel(t *testing.T) {
	subject, data, tree := newFitted(t)
	s := newSite(t, subject, Options{})

	t.Run("the map is the tree", func(t *testing.T) {
		cards, members := get[cardPage](t, s, "/api/communities/outline").Communities, tree.Members()
		for i, at := range tree.Outline(tree.Levels()) {
			want := tree.Communities[at]
			if want.ID == "2" {
				want.Name = "Chosen"
			}
			got := get[memberPage](t, s, "/api/communities/id:"+want.ID+"?limit=1000")
			if cards[i].ID != want.ID || got.Label != want.Name || got.Level != want.Level || got.Parts != len(tree.Children(at)) || len(got.Members) != len(members[at]) {
				t.Errorf("got %+v, want %+v", got.card, want)
			}
		}
		last := get[nodeDetail](t, s, "/api/node?id="+data.IDs.At(7)).Path
		if own := tree.Communities[tree.Deepest[7]]; len(last) != own.Level || last[own.Level-1].ID != own.ID || last[0].Confidence != tree.Confidence[0][7] {
			t.Errorf("the path is %+v, want it to end in %+v", last, own)
		}
	})
	t.Run("a picture's groups are its parts", func(t *testing.T) {
		n := checkPicture(t, s, "/api/communities/id:1/network", mostDrawn)
		for _, dot := range n.Nodes {
			v, _ := data.Find(dot.ID)
			if got, want := n.Groups[dot.Group].ID, tree.Communities[tree.Of(v, 2)].ID; got != want {
				t.Fatalf("%s is drawn in %s, want %s", dot.ID, got, want)
			}
		}
	})
	t.Run("links are arcs", func(t *testing.T) {
		n := get[network](t, s, "/api/communities/network?level=2")
		var got, want []string
		for _, link := range n.Links {
			got = append(got, n.Nodes[link[0]].ID+">"+n.Nodes[link[1]].ID)
		}
		for arc := range data.Arcs.All() {
			want = append(want, data.IDs.At(int(arc.Source))+">"+data.IDs.At(int(arc.Target)))
		}
		if slices.Sort(got); !n.Directed || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%d arcs drawn, want the graph's %d", len(got), len(want))
		}
		node := get[nodeDetail](t, s, "/api/node?id=n0")
		for _, u := range node.Neighbours {
			if slices.Contains(want, "n0>"+u.ID) != (u.Direction != "in") || slices.Contains(want, u.ID+">n0") != (u.Direction != "out") {
				t.Errorf("the link to %+v", u)
			}
		}
	})
	t.Run("trends are the command's", func(t *testing.T) {
		want := trends.Of(data).Count(tree.Level(2).Cover, trends.Options{Period: 1})
		got := get[cardPage](t, s, "/api/communities?level=2")
		for i, c := range got.Communities {
			if w := want.Communities[i]; !slices.Equal(got.Periods, want.Starts) || !slices.Equal(c.Counts, w.Counts) || (c.Trend == "") != (w.Trend == trends.Steady) {
				t.Errorf("got %+v, want %+v", c, w)
			}
		}
	})
	t.Run("a search keeps its own groups, and its years", func(t *testing.T) {
		want, err := subject.Model.Search(t.Context(), "radio OR chess", search.Options{})
		check(t, err)
		for _, c := range want.Communities {
			for _, g := range c.Groups {
				if got := get[memberPage](t, s, "/api/search/id:"+g.ID+"?q=radio+OR+chess"); got.Size != g.Size || got.Parent != c.ID {
					t.Errorf("got %+v, want %+v", got.card, g)
				}
			}
		}
		rows := get[memberPage](t, s, "/api/search/1?q=radio+OR+chess&from=2003&to=2004").Members
		if len(rows) == 0 || slices.ContainsFunc(rows, func(m memberRow) bool { return m.Years[0] < 2003 || m.Years[0] > 2004 }) {
			t.Errorf("members of 2003 and 2004: %+v", rows)
		}
	})
	t.Run("a member has its reasons", func(t *testing.T) {
		const params = "q=radio+OR+chess"
		id := get[memberPage](t, s, "/api/search/1?"+params).Members[0].ID
		if why := get[reason](t, s, "/api/search/why?"+params+"&id="+id); !why.Match || len(why.Words) != 1 || !strings.HasPrefix(why.Community+".", "1.") {
			t.Errorf("got %+v", why)
		}
		if why := get[reason](t, s, "/api/search/why?q=radio&id=n359"); why.Community != "" {
			t.Errorf("an outsider has %+v", why)
		}
	})
}
