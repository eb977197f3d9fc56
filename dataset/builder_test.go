package dataset_test

import (
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kith/kith/dataset"
)

func ExampleBuilder() {
	var b dataset.Builder
	b.AddLink("ann", "bo")
	b.AddLink("bo", "cy")
	b.SetAttribute(b.AddNode("cy"), "bio", "builds radios")
	b.Train.Add("ann", "sales")
	d, err := b.Build(0)
	if err != nil {
		fmt.Println(err)
		return
	}
	ann, _ := d.Find("ann")
	fmt.Println(d.Nodes(), d.Graph.Links(), d.Column("bio").Role, d.Train.Names[d.Train.Of(ann)[0]])
	// Output: 3 2 text sales
}

// randomID draws from few letters and all lengths around those that an index's keys treat differently.
func randomID(rng *rand.Rand) string {
	id := []byte(strings.Repeat("a", rng.IntN(20)))
	for range min(len(id), 2) {
		id[rng.IntN(len(id))] = "a\x00\xffb"[rng.IntN(4)]
	}
	return string(id)
}

func TestIndexAgreesWithAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var index dataset.Index
	want := map[string]int32{}
	for range 50_000 {
		id := randomID(rng)
		_, seen := want[id]
		if _, found := index.Find(id); found != seen {
			t.Fatalf("Find(%q) = %v", id, found)
		}
		if !seen {
			want[id] = int32(len(want))
		}
		if got := index.Add(id); got != want[id] {
			t.Fatalf("Add(%q) = %d, want %d", id, got, want[id])
		}
	}
	again := dataset.NewIndex(index.Strings())
	for id, number := range want {
		if got, _ := again.Find(id); got != number {
			t.Fatalf("Find(%q) = %d, want %d", id, got, number)
		}
	}
}

// There are enough links to fill several queues and blocks; only the last are weighted.
func TestBuilderAgreesWithAMap(t *testing.T) {
	for _, threads := range []int{1, 3} {
		rng := rand.New(rand.NewPCG(2, 2))
		var b dataset.Builder
		want := map[[2]string]float32{}
		for i := range 300_000 {
			u, v, weight := randomID(rng), randomID(rng), float32(1)
			if i < 280_000 {
				b.AddLink(u, v)
			} else {
				weight = 2
				b.AddWeightedLink(u, v, weight)
			}
			if u != v {
				want[[2]string{min(u, v), max(u, v)}] += weight
			}
		}
		b.AddNode("bab")
		d, err := b.Build(threads)
		if err != nil || d.Graph.Links() != len(want) || d.IDs.At(0) != "bab" {
			t.Fatalf("error %v, or not %d links, or the listed node is not first", err, len(want))
		}
		for l := range d.Graph.All() {
			u, v := d.IDs.At(int(l.Source)), d.IDs.At(int(l.Target))
			if l.Weight != want[[2]string{min(u, v), max(u, v)}] {
				t.Fatalf("%q-%q weighs %v", u, v, l.Weight)
			}
		}
	}
}

func TestBuilderRefusesBadWeights(t *testing.T) {
	for _, weight := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		var b dataset.Builder
		b.AddWeightedLink("a", "b", float32(weight))
		if _, err := b.Build(1); err == nil {
			t.Errorf("weight %v was accepted", weight)
		}
	}
}

func TestLabelsOfUnknownNodesAreNoCommunities(t *testing.T) {
	var b dataset.Builder
	b.AddLink("a", "b")
	b.Train.Add("bird", "flock")
	b.Train.Add("a", "10")
	b.Test.Add("b", "9")
	if d, err := b.Build(1); err != nil || fmt.Sprint(d.Train.Names, d.Test.Names) != "[9 10] [9 10]" {
		t.Errorf("got %v, %v", d, err)
	}
}

func TestRoles(t *testing.T) {
	columns := []struct {
		name string
		cell func(v int) any
		want string
	}{
		{"title", func(v int) any { return fmt.Sprint("on the theory of ", v) }, "text"},
		{"tags", func(v int) any { return fmt.Sprint("a;b", v) }, "text"},
		{"city", func(v int) any { return []string{"Oslo", "Lima"}[v%2] }, "text"},
		{"age", func(v int) any { return 20 + v }, "number"},
		{"row", func(v int) any { return v + 1 }, "kept looks like an identifier"},
		{"userId", func(v int) any { return 1000 + 7*v }, "kept looks like an identifier"},
		{"contact", func(v int) any { return fmt.Sprint("p", v, "@example.org") }, "kept looks like an identifier"},
		{"joined", func(v int) any { return fmt.Sprint("2020-01-", 1+v%9, "T10:00:00Z") }, "kept dates"},
		{"units", func(v int) any {
			return fmt.Sprintf("%x; %x", md5.Sum([]byte{byte(v % 5)}), md5.Sum([]byte{byte(v % 7)}))
		}, "kept hashes"},
		{"key", func(v int) any { return base64.StdEncoding.EncodeToString(new(md5.Sum([]byte{byte(v % 9)}))[:]) }, "kept hashes"},
		{"Link", func(v int) any { return fmt.Sprint("https://example.org/record?eid=", v%4, "&from=a,b") }, "kept URLs"},
		{"cites", func(v int) any { return fmt.Sprint("10.1109/TVCG.", v%4, ";10.1145/", v%3) }, "kept DOIs"},
		{"works", func(v int) any { return fmt.Sprint("['W27418098", v%4, "', 'W3003", v%3, "00']") }, "kept lists of ids"},
		{"friends", func(v int) any { return fmt.Sprint("n", v%4, "|n", 5+v%3) }, "kept lists of ids"},
		{"chunk_ids", func(v int) any { return fmt.Sprint("c", v%4) }, "kept lists of ids"},
		{"courses", func(v int) any { return fmt.Sprint("decade; facade; E1", v%4) }, "text"},
		{"bio", func(v int) any { return fmt.Sprint("see https://example.org/", v%4) }, "text"},
		{"planet", func(int) any { return "Earth" }, "kept constant"},
		{"blank", func(int) any { return "" }, "kept empty"},
		{"team", func(v int) any { return fmt.Sprint("TEAM ", v%3) }, "kept a copy of the label"},
		{"code", func(v int) any { return 10 * (v % 3) }, "kept a copy of the label"},
	}
	var b dataset.Builder
	for v := range 60 {
		id := fmt.Sprint("n", v)
		for _, c := range columns {
			b.SetAttribute(b.AddNode(id), c.name, fmt.Sprint(c.cell(v)))
		}
		b.Labels.Add(id, fmt.Sprint("team ", v%3))
	}
	d, err := b.Build(1)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range d.Columns {
		if got := strings.TrimSpace(fmt.Sprint(c.Role, " ", c.Reason)); got != columns[i].want {
			t.Errorf("%s: got %q, want %q", c.Name, got, columns[i].want)
		}
	}
	if got := d.Name(2); got != "on the theory of 2" {
		t.Errorf("name %q, want the title", got)
	}
}
