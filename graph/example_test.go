package graph_test

import (
	"fmt"

	"github.com/kith/kith/graph"
)

func Example() {
	var b graph.Builder
	for _, link := range [][2]int32{{0, 1}, {1, 2}, {2, 0}, {2, 3}, {1, 0}} {
		b.Add(link[0], link[1])
	}
	g, cleanup := b.Build(4, 0)
	coreness, _ := g.Coreness()
	fmt.Println(g.Neighbours(2), coreness, cleanup.Repeats)
	// Output: [0 1 3] [2 2 2 1] 1
}
