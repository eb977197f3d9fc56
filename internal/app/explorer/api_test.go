package explorer

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/search"
)

func TestSearchAgreesWithTheLibrary(t *testing.T) {
	subject := newSubject(t, 60)
	s := newSite(t, subject, Options{})
	const params = "q=radio+OR+chess&r=2&k=3&method=groups&rank=mean"
	want, err := subject.Model.Search(t.Context(), "radio OR chess", search.Options{Top: 2, K: 3, Method: search.Groups, Rank: search.Mean})
	check(t, err)
	got := get[cardPage](t, s, "/api/search?"+params)
	if got.Total != 2 || len(want.Communities) != 2 || got.Search.Matches != want.Matches {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	for i, c := range want.Communities {
		if card := got.Communities[i]; card.Size != c.Size || card.Influence != c.Influence || card.ID != c.ID || !slices.Equal(card.Keywords, c.Keywords) {
			t.Errorf("card %+v, want %+v", card, c)
		}
		var rows []memberRow
		for offset := 0; offset < c.Size+7; offset += 7 {
			rows = append(rows, get[memberPage](t, s, fmt.Sprintf("/api/search/%d?%s&offset=%d&limit=7", c.Rank, params, offset)).Members...)
		}
		if !slices.EqualFunc(rows, c.Members, func(r memberRow, m search.Member) bool { return r.ID == m.ID && r.Match == m.Matched }) {
			t.Errorf("pages of community %d give %v, want %v", c.Rank, rows, c.Members)
		}
	}
}

func TestMapAgreesWithCounting(t *testing.T) {
	subject := newSubject(t, 30)
	got := get[cardPage](t, newSite(t, subject, Options{}), "/api/communities")
	if got.Total != 3 || *got.Map != (mapFacts{Overlapping: 1}) {
		t.Fatalf("got %+v", got)
	}
	var total float64
	for i, card := range got.Communities {
		members, links := subject.Communities.Members()[slices.Index(subject.Communities.Names, card.ID)], 0
		check(t, subject.Model.View(func(c *kith.Contents) error {
			links = c.Data.Graph.Induced(members).Links()
			return nil
		}))
		pairs := len(members) * (len(members) - 1) / 2
		if card.Size != len(members) || math.Abs(card.Density-float64(links)/float64(pairs)) > 1e-12 {
			t.Errorf("%+v, want %d members and %d links", card, len(members), links)
		}
		if i > 0 && card.Influence > got.Communities[i-1].Influence {
			t.Errorf("%+v is out of order", card)
		}
		total += card.Influence
	}
	if math.Abs(total-1) > 1e-6 {
		t.Errorf("influence sums to %v", total)
	}
}

func TestMapIsFoundWhereNoneIsGiven(t *testing.T) {
	subject := newSubject(t, 30)
	subject.Communities = nil
	var leading []string
	for _, card := range get[cardPage](t, newSite(t, subject, Options{}), "/api/communities").Communities {
		leading = append(leading, strings.Fields(card.Keywords[0])[0])
	}
	if slices.Sort(leading); !slices.Equal(leading, []string{"chess", "music", "radio"}) {
		t.Errorf("the communities are about %q", leading)
	}
}

func TestNode(t *testing.T) {
	s := newSite(t, newSubject(t, 30), Options{})
	got := get[nodeDetail](t, s, "/api/node?limit=2&id="+url.QueryEscape(markup))
	if got.ID != markup || got.Degree != 30 || len(got.Neighbours) != 2 || got.Neighbours[0].ID != "n30" || got.Attributes[0].Value != "radio player" {
		t.Errorf("got %+v", got)
	}
	if m := got.Memberships; len(m) != 2 || m[0].Label != "hams" || m[0].Strength != 0.75 || m[1].Label != "players" {
		t.Errorf("memberships %+v", m)
	}
}

func TestNodeGivesTheStartOfAHugeCell(t *testing.T) {
	var b dataset.Builder
	b.Connect(b.AddNode("book"), b.AddNode("note"), 0)
	b.SetAttribute(0, "text", strings.Repeat("字 字", 100_000))
	got := get[nodeDetail](t, newSite(t, subjectOf(t, &b), Options{}), "/api/node?id=book").Attributes[0].Value
	if len(got) > 10_003 || !strings.HasPrefix(got, "字 字字") || !strings.HasSuffix(got, " …") {
		t.Errorf("got %d bytes, which end in %q", len(got), got[len(got)-9:])
	}
}

func TestCompletion(t *testing.T) {
	got := get[struct {
		Words []search.Completion
		Nodes []foundNode
	}](t, newSite(t, newSubject(t, 30), Options{}), "/api/complete?prefix=CHE&name=N6&limit=2")
	if len(got.Words) != 1 || got.Words[0].Text != "chess" {
		t.Errorf("words %+v", got.Words)
	}
	if len(got.Nodes) != 2 || got.Nodes[0].ID != "n6" || got.Nodes[1].ID != "n60" || got.Nodes[1].Rank == 0 {
		t.Errorf("nodes %+v, want the exact match and then the leader", got.Nodes)
	}
}

func TestDownloadsHoldEveryMemberAsText(t *testing.T) {
	s := newSite(t, newSubject(t, 30), Options{})
	for path, want := range map[string]int{"/api/communities/members.csv": 91, "/api/search/1/members.csv?q=radio&method=core&k=1": 30} {
		rows, err := csv.NewReader(bytes.NewReader(s.text(t, path))).ReadAll()
		check(t, err)
		var ids []string
		for _, row := range rows[1:] {
			ids = append(ids, row[0])
		}
		if len(ids) != want || !slices.Contains(ids, "'"+formula) || !slices.Contains(ids, closer) {
			t.Errorf("%s has %d rows, want %d: %q", path, len(ids), want, ids)
		}
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	s := newSite(t, newSubject(t, 10), Options{})
	for _, c := range []struct {
		path   string
		status int
		cause  string
	}{
		{"/api/search?q=(radio", 400, "("},
		{"/api/search?r=0", 400, "r must be a whole number from 1 to 1000"},
		{"/api/search?k=many", 400, "k must be"},
		{"/api/search?radius=NaN", 400, "radius must be"},
		{"/api/search?method=magic", 400, "magic"},
		{"/api/search?method=density", 400, "density"},
		{"/api/search?around=nobody", 400, "nobody"},
		{"/api/search?query=radio", 400, "no parameter"},
		{"/api/search?q=%zz", 400, "cannot be read"},
		{"/api/communities/1?limit=10001", 400, "limit must be"},
		{"/api/communities?offset=-1", 400, "offset must be"},
		{"/api/communities/4", 404, "this list has 3"},
		{"/api/communities/0/network", 404, "no community"},
		{"/api/node?id=nobody", 404, "no node"},
		{"/api/other", 404, "nothing at"},
		{"/other", 404, "nothing at"},
		{"/api/search?q=" + strings.Repeat("a", maxAddressBytes), 414, "longer than"},
	} {
		status, body, err := fetch(s.url + c.path)
		if err != nil || status != c.status || !bytes.HasPrefix(body, []byte(`{"error":`)) || !bytes.Contains(body, []byte(c.cause)) {
			t.Errorf("%.60s: %d %s %v, want %d %s", c.path, status, body, err, c.status, c.cause)
		}
	}
	if status, _, _ := fetch(s.url + "/api/communities/network?offset=80"); status != http.StatusOK {
		t.Errorf("a page past the end gives %d, want an empty one", status)
	}
}
