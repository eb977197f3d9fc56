package graph_test

import (
	"slices"
	"testing"

	"github.com/kith/kith/graph"
)

func TestFilterKeepsLinksWithTheirWeights(t *testing.T) {
	var b graph.Builder
	for v := range int32(100) {
		b.AddWeighted(v, (v+1)%100, float32(v+1))
	}
	g, _ := b.Build(100, 1)
	keep := func(u, v int32) bool { return (u+v)%3 == 0 }
	want := slices.DeleteFunc(slices.Collect(g.All()), func(l graph.Link) bool { return !keep(l.Source, l.Target) })
	if kept := g.Filter(keep); !kept.Valid() || !slices.Equal(slices.Collect(kept.All()), want) {
		t.Errorf("got %v", slices.Collect(kept.All()))
	}
}
