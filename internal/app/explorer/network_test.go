package explorer

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/fixture"
)

func distance(a, b circle) float32 { return float32(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y))) }

// checkPicture requires a capped picture in which nothing overlaps and each node lies in its disc.
func checkPicture(t *testing.T, s site, path string, most int) network {
	t.Helper()
	const rounding = 0.03
	n := get[network](t, s, path)
	if len(n.Nodes) > most || len(n.Links) > mostLinksDrawn {
		t.Errorf("%s has %d nodes and %d links", path, len(n.Nodes), len(n.Links))
	}
	for i, a := range n.Nodes {
		for _, b := range n.Nodes[:i] {
			if a.ID == b.ID || distance(a.circle, b.circle) < a.R+b.R-rounding {
				t.Fatalf("%s: %+v overlaps %+v", path, a, b)
			}
		}
		if a.Group >= 0 {
			if disc := n.Groups[a.Group].circle; disc.R > 0 && distance(a.circle, disc)+a.R > disc.R {
				t.Fatalf("%s: %+v is outside %+v", path, a, disc)
			}
		}
	}
	for i, a := range n.Groups {
		for _, b := range n.Groups[:i] {
			if distance(a.circle, b.circle) < a.R+b.R {
				t.Fatalf("%s: %+v overlaps %+v", path, a, b)
			}
		}
	}
	return n
}

func TestPictureShowsTheLinksAmongItsNodes(t *testing.T) {
	subject := newSubject(t, 30)
	n := checkPicture(t, newSite(t, subject, Options{}), "/api/communities/network", 90)
	check(t, subject.Model.View(func(c *kith.Contents) error {
		drawn := map[[2]string]bool{}
		for _, link := range n.Links {
			drawn[[2]string{n.Nodes[link[0]].ID, n.Nodes[link[1]].ID}] = true
		}
		for link := range c.Data.Graph.All() {
			if ends := [2]string{c.Data.IDs.At(int(link.Source)), c.Data.IDs.At(int(link.Target))}; !drawn[ends] {
				t.Errorf("the link %q is missing", ends)
			}
		}
		if len(n.Links) != c.Data.Graph.Links() {
			t.Errorf("%d links drawn of %d", len(n.Links), c.Data.Graph.Links())
		}
		return nil
	}))
	if leader := n.Nodes[0]; len(leader.Memberships) != 2 || leader.R <= n.Nodes[1].R {
		t.Errorf("the leader is %+v, beside %+v", leader, n.Nodes[1])
	}
}

func TestPicturesAreCappedAndRepeatable(t *testing.T) {
	one, four := newSite(t, newSubject(t, 700), Options{Threads: 1}), newSite(t, newSubject(t, 700), Options{Threads: 4})
	for path, most := range map[string]int{"/api/communities/network": overviewBudget, "/api/communities/1/network": mostDrawn} {
		if n := checkPicture(t, one, path, most); len(n.Nodes) < mostDrawn || n.Members <= len(n.Nodes) {
			t.Errorf("%s draws %d of %d", path, len(n.Nodes), n.Members)
		}
		if !bytes.Equal(one.text(t, path), four.text(t, path)) {
			t.Errorf("%s depends on the threads", path)
		}
	}
}

func TestAwkwardGraphsAreDrawn(t *testing.T) {
	for name, shape := range map[string]struct {
		links int
		ends  func(i int) (u, v int)
	}{
		"empty":    {0, nil},
		"loop":     {1, func(int) (u, v int) { return 0, 0 }},
		"link":     {1, func(int) (u, v int) { return 0, 1 }},
		"star":     {3000, func(i int) (u, v int) { return 0, i + 1 }},
		"chain":    {3000, func(i int) (u, v int) { return i, i + 1 }},
		"pairs":    {3000, func(i int) (u, v int) { return 2 * i, 2*i + 1 }},
		"isolated": {500, func(i int) (u, v int) { return i, i }},
		"complete": {120 * 120, func(i int) (u, v int) { return i / 120, i % 120 }},
	} {
		t.Run(name, func(t *testing.T) {
			var b dataset.Builder
			for i := range shape.links {
				u, v := shape.ends(i)
				b.AddLink(fmt.Sprint(u), fmt.Sprint(v))
			}
			s := newSite(t, subjectOf(t, &b), Options{})
			for _, list := range []string{"/api/communities", "/api/search"} {
				checkPicture(t, s, list+"/network", overviewBudget)
				if get[cardPage](t, s, list).Total > 0 && len(checkPicture(t, s, list+"/1/network", mostDrawn).Nodes) == 0 {
					t.Errorf("%s: the first community's picture is empty", list)
				}
			}
		})
	}
}

// In these labels some communities lie wholly inside others, and most nodes are in several.
func TestNestedLabelsOfARealGraphAreDrawn(t *testing.T) {
	for _, name := range []string{"facebook-348", "com-amazon-sample"} {
		data, err := formats.Read(t.Context(), fixture.Data(t, name), formats.Options{})
		check(t, err)
		model, err := kith.Index(t.Context(), data, 0)
		check(t, err)
		s := newSite(t, &Subject{Model: model, Communities: data.Labels}, Options{})
		total := get[cardPage](t, s, "/api/communities").Total
		if n := checkPicture(t, s, "/api/communities/network", overviewBudget); total != len(data.Labels.Names) || len(n.Groups) != min(total, cardsPerPage) {
			t.Errorf("%s: %d communities, %d drawn", name, total, len(n.Groups))
		} else if slices.ContainsFunc(n.Groups, func(g group) bool { return g.circle == circle{} }) {
			t.Errorf("%s: a caption has no place: %+v", name, n.Groups)
		}
	}
}
