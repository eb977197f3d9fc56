package community

import (
	"context"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/leiden"
)

// Partition is Leiden's communities as they come, whether or not chance explains
// them, and the resolution that they were found at. A node without links is one
// of its own. Of the options it uses Resolution, Seed and Threads.
func Partition(ctx context.Context, g *graph.Graph, o DivideOptions) (labels []int32, resolution float64, err error) {
	options := leiden.Options{Resolution: o.Resolution, Seed: o.Seed, Threads: o.Threads}
	if resolution = o.Resolution; resolution == 0 {
		labels, _, resolution, err = leiden.FindAuto(ctx, g, options)
	} else {
		labels, _, err = leiden.Find(ctx, g, options)
	}
	return labels, resolution, err
}

// PartitionLike is a quick Partition into parts on the scale of the given ones, and their number.
func PartitionLike(ctx context.Context, g *graph.Graph, given []int32, o DivideOptions) (labels []int32, count int, err error) {
	return leiden.Find(ctx, g, leiden.Options{Resolution: Resolution(g, given), Quick: true, Seed: o.Seed, Threads: o.Threads})
}

// Resolution is that at which Leiden finds communities like the given ones, or 0 if there is none.
func Resolution(g *graph.Graph, labels []int32) float64 {
	resolution, _ := leiden.Resolution(g, labels)
	return resolution
}

// BestLevel is the level that explains g's links best for its number of communities.
func (t *Tree) BestLevel(g *graph.Graph) (best int) {
	var most float64
	for level := 1; level <= t.Levels(); level++ {
		if merit := leiden.Merit(g, t.Level(level).Labels()); level == 1 || merit > most {
			best, most = level, merit
		}
	}
	return best
}
