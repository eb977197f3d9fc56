package plot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/generate"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

const hostile = "<img src=x onerror=alert(1)>"

func planted(t *testing.T, nodes int) *Network {
	t.Helper()
	p, err := generate.LFR(t.Context(), generate.LFROptions{Nodes: nodes, Degree: 6, MinSize: 15, MaxSize: 30, Mixing: 0.1, Overlap: 0.1})
	if err != nil {
		t.Fatal(err)
	}
	p.Truth.Names[0] = "é\x00\xff]]>&名"
	bridges := p.Truth.Filter(func(v int32) bool { return len(p.Truth.Of(v)) > 1 }).Assigned()
	return &Network{Bridges: bridges, Graph: p.Dataset().Graph, Communities: p.Truth, Seeds: generate.Seeds(p.Truth, 0.1, 0), Name: func(int32) string { return hostile }}
}

// everyKind draws n in every way.
func everyKind(t *testing.T, n *Network) map[string]*Figure {
	t.Helper()
	must := func(f *Figure, err error) *Figure {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	ctx, c := t.Context(), n.Communities
	vectors := matrix.NewDense(c.Nodes(), 3)
	for v, label := range c.Labels() {
		copy(vectors.Row(v), []float32{float32(label), float32(v % 3), 1})
	}
	outliers := func(sample *matrix.Dense) ([]bool, error) { return append(make([]bool, sample.Rows-1), true), nil }
	dated := *n
	dated.Arcs, dated.Years = n.Graph.Mutual(), make([]float64, c.Nodes())
	for v := range dated.Years {
		dated.Years[v] = []float64{1999, 2010.5, math.NaN()}[v%3]
	}
	outer, inner, _ := Nest(ctx, n.Graph, c, community.DivideOptions{})
	return map[string]*Figure{
		"network":      must(n.Figure(ctx, NetworkOptions{Labels: 10})),
		"years":        must(dated.Figure(ctx, NetworkOptions{})),
		"map of years": must(dated.communityMap(ctx, NetworkOptions{})),
		"part":         must(n.Figure(ctx, NetworkOptions{Only: list.Indices[int32](c.Nodes()), MaxNodes: 1})),
		"map":          must(n.communityMap(ctx, NetworkOptions{Labels: 10})),
		"matrix":       must(Matrix(n.Graph, outer, inner)),
		"sizes":        must(Sizes(c)),
		"size curve":   rank(c).sizeCurve(),
		"memberships":  must(Memberships(c)),
		"embedding":    must(Embedding(ctx, vectors, c, EmbeddingOptions{Outliers: outliers})),
		"projection":   must(Embedding(ctx, vectors, c, EmbeddingOptions{Linear: true})),
		"training":     Training([]Run{{hostile, []float64{2, 1}, []float64{math.NaN(), 0.5}}, {"b", []float64{0}, []float64{math.NaN()}}}),
		"one run":      must(Sweep([]string{hostile, "accuracy"}, [][]string{{hostile, "0"}})),
		"sweep":        must(Sweep([]string{"a", "b", "c", "nmi"}, [][]string{{"1", "x", "1", "0.5"}, {"2", "y", "10", "0.7"}})),
	}
}

func render(t *testing.T, f *Figure, format string, style Style) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := f.Write(&out, format, style); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// texts parses an SVG strictly, and fails on anything but drawing and text.
func texts(t *testing.T, svg []byte) (found []string) {
	t.Helper()
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			found = append(found, string(token))
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "g", "path", "text", "image"}, token.Name.Local) {
				t.Fatalf("an element %s", token.Name.Local)
			}
			for _, attribute := range token.Attr {
				if v := attribute.Value; !strings.HasPrefix(v, "data:") && (strings.Contains(v, "NaN") || strings.Contains(v, "Inf")) {
					t.Fatalf("%s is %s", attribute.Name.Local, v)
				}
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for kind, figure := range everyKind(t, planted(t, 100)) {
		found := texts(t, render(t, figure, ".svg", Style{Title: hostile}))
		if !slices.Contains(found, hostile) {
			t.Errorf("%s: no title", kind)
		}
		if kind == "network" && !slices.Contains(texts(t, render(t, figure, ".svg", Style{})), hostile) {
			t.Error("no node is named")
		}
	}
}

func TestTinyGraphs(t *testing.T) {
	for _, labels := range [][]int32{{0}, {0, cover.None}, {0, 1, 1}} {
		g, _ := new(graph.Builder).Build(len(labels), 1)
		n := &Network{Graph: g, Communities: cover.FromLabels(labels, nil), Name: func(int32) string { return strings.Repeat("long ", 1000) }}
		for _, figure := range everyKind(t, n) {
			texts(t, render(t, figure, ".svg", Style{Width: 50 * vg.Millimeter}))
		}
	}
}

func TestSameBytesEachTime(t *testing.T) {
	first, second := everyKind(t, planted(t, 100)), everyKind(t, planted(t, 100))
	for _, kind := range []string{"network", "matrix", "sweep"} {
		for _, format := range Extensions {
			if style := (Style{DPI: 50}); !bytes.Equal(render(t, first[kind], format, style), render(t, second[kind], format, style)) {
				t.Errorf("%s differs as %s", kind, format)
			}
		}
	}
}

func TestGreyAndWidth(t *testing.T) {
	for kind, figure := range everyKind(t, planted(t, 100)) {
		picture, err := png.Decode(bytes.NewReader(render(t, figure, ".png", Style{Width: 3 * vg.Inch, DPI: 50, Grey: true})))
		if err != nil || picture.Bounds().Dx() != 150 {
			t.Fatalf("%s: %v, %v", kind, picture.Bounds(), err)
		}
		for i := range 150 * picture.Bounds().Dy() {
			if r, g, b, _ := picture.At(i%150, i/150).RGBA(); r != g || g != b {
				t.Fatalf("%s has a colour", kind)
			}
		}
	}
}

func TestLabelsNeverCollide(t *testing.T) {
	rng, bounds := rand.New(rand.NewPCG(1, 2)), vg.Rectangle{Max: vg.Point{X: 200, Y: 200}}
	var discs []disc
	var labels []label
	for i := range 300 {
		discs = append(discs, disc{at: vg.Point{X: vg.Length(200 * rng.Float64()), Y: vg.Length(200 * rng.Float64())}, radius: 2})
		if i < 80 {
			labels = append(labels, label{i, strconv.Itoa(rng.IntN(1 << (i % 30))), labelText})
		}
	}
	done := placeLabels(labels, discs, bounds)
	if len(done) < 50 {
		t.Errorf("only %d labels found room", len(done))
	}
	for i, l := range done {
		a := l.frame
		if a.Min.X < 0 || a.Min.Y < 0 || a.Max.X > 200 || a.Max.Y > 200 {
			t.Errorf("%v is off the page", a)
		}
		for _, other := range done[:i] {
			if b := other.frame; max(a.Min.X, b.Min.X) < min(a.Max.X, b.Max.X) && max(a.Min.Y, b.Min.Y) < min(a.Max.Y, b.Max.Y) {
				t.Errorf("%v meets %v", a, b)
			}
		}
	}
}

func TestLargeGraphsStaySmallOnThePage(t *testing.T) {
	n := planted(t, 50_000)
	figure, err := n.Figure(t.Context(), NetworkOptions{Labels: 15})
	if err != nil {
		t.Fatal(err)
	}
	if size := len(render(t, figure, ".svg", Style{})); size > 200_000 || !strings.Contains(figure.Note, "the 80 largest") {
		t.Errorf("%d bytes, noted as %q", size, figure.Note)
	}
}

func TestNestGroupsSmallCommunitiesWhole(t *testing.T) {
	n := planted(t, 5000)
	outer, inner, _ := Nest(t.Context(), n.Graph, n.Communities, community.DivideOptions{})
	if inner != n.Communities || len(outer.Names) > len(inner.Names)/2 {
		t.Fatalf("%d groups of %d communities", len(outer.Names), len(inner.Names))
	}
	for _, members := range cover.FromLabels(inner.Labels(), nil).Members() {
		if slices.ContainsFunc(members, func(v int32) bool { return outer.Of(v)[0] != outer.Of(members[0])[0] }) {
			t.Fatal("a community is split between groups")
		}
	}
}

func TestSweepAveragesRepeats(t *testing.T) {
	rows := [][]string{{"10", "0.2"}, {"2", "0.5"}, {"10", "0.4"}}
	s := sweep{results: []float64{0.2, 0.5, 0.4}}
	points := s.reduce(newSetting("epochs", rows, 0), func(int) bool { return true }, mean)
	if len(points) != 2 || points[0].X != 2 || points[0].Y != 0.5 || float32(points[1].Y) != 0.3 {
		t.Errorf("got %v", points)
	}
	if _, err := Sweep([]string{"lr", "accuracy"}, [][]string{{"1", "NaN"}}); err == nil {
		t.Error("NaN passed for a result")
	}
}

func TestNearestNeighbours(t *testing.T) {
	points := &matrix.Dense{Rows: 5, Cols: 1, Data: []float32{10, 0, 11, 1, 13}}
	g, _ := nearestNeighbours(t.Context(), points, 1, 1)
	want := []graph.Link{{Source: 0, Target: 2, Weight: 1}, {Source: 1, Target: 3, Weight: 1}, {Source: 2, Target: 4, Weight: 1}}
	if got := slices.Collect(g.All()); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
