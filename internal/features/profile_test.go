package features

import (
	"math"
	"slices"
	"testing"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/matrix"
)

func TestMeasuresOfASmallDirectedGraph(t *testing.T) {
	var links graph.Builder // a triangle with a tail, and a node alone
	for _, arc := range [][2]int32{{0, 1}, {1, 2}, {0, 2}, {2, 3}} {
		links.Add(arc[0], arc[1])
	}
	d := &dataset.Dataset{}
	d.Graph, d.Arcs, _ = links.BuildDirected(5, 1)
	in := &Input{Data: d, numbers: &matrix.Dense{Rows: 5, Cols: 1, Data: []float32{1, 2, 4, 8, 16}}}
	got, _, err := measure(t.Context(), in, true)
	if err != nil || len(got) > mostMeasures(1, true) {
		t.Fatal(len(got), err)
	}
	logs := func(counts ...float64) (values []float32) {
		for _, count := range counts {
			values = append(values, float32(math.Log1p(count)))
		}
		return values
	}
	for name, want := range map[string][]float32{
		"degree": logs(2, 2, 3, 1, 0), "in-degree": logs(0, 1, 2, 1, 0), "out-degree": logs(2, 1, 1, 0, 0),
		"clustering":          {1, 1, 1.0 / 3, 0, 0},
		"neighbours' mean":    {3, 2.5, 11.0 / 3, 4, 0},
		"the mean of those":   {(2.5 + 11.0/3) / 2, (3 + 11.0/3) / 2, 9.5 / 3, 11.0 / 3, 0},
		"mean over in-links":  {0, 1, 1.5, 4, 0},
		"mean over out-links": {3, 4, 8, 0, 0},
	} {
		if !slices.ContainsFunc(got, func(values []float32) bool { return slices.EqualFunc(values, want, near) }) {
			t.Errorf("no measure is the %s, %v", name, want)
		}
	}
}

func TestBinsRiseInTurnAndARepeatedValueFillsNone(t *testing.T) {
	var squares, flags []float32
	for i := range 81 {
		squares, flags = append(squares, float32(i*i)), append(flags, float32(i/50))
	}
	p := &profile{Measures: 2, edges: slices.Concat(quantiles(squares), quantiles(flags))}
	m, _ := matrix.Load(p.rows([][]float32{squares, flags}, 81))
	if m.Cols != profileBins+1 {
		t.Fatalf("%d columns", m.Cols)
	}
	for b := range profileBins {
		low, high := 10*b, 10*b+10
		if at := func(v int) float32 { return m.Row(v)[b] }; at(0) != at(low) || at(low) >= at(low+1) || at(high-1) >= at(high) || at(high) != at(80) {
			t.Errorf("bin %d does not rise just from node %d to node %d", b, low, high)
		}
	}
}
