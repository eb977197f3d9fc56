package generate

import (
	"cmp"
	"context"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
)

// GNOptions sets the shape of a [GN] graph.
type GNOptions struct {
	Communities int     // default 4
	Size        int     // nodes in each; default 32
	Degree      float64 // mean; default 16
	ZOut        float64 // how many of a node's links leave its community, on average
	Seed        uint64
}

// GN makes the benchmark of Girvan and Newman (2002): equal communities, with
// one chance of a link inside them and another between them.
func GN(ctx context.Context, o GNOptions) (*Planted, error) {
	k, size, degree := cmp.Or(o.Communities, 4), cmp.Or(o.Size, 32), cmp.Or(o.Degree, 16)
	n := k * size
	if err := cmp.Or(
		within("the number of communities", k, 2, maxNodes/2),
		within("the size of a community", size, 2, maxNodes/max(k, 1)),
		within("the mean degree", degree, 0, float64(n-1)),
		within("z-out, the links that leave a node's community,", o.ZOut, max(0, degree-float64(size-1)), min(degree, float64(n-size))),
		fitsInMemory(degree*float64(n)/2),
	); err != nil {
		return nil, err
	}
	rng := newRand(o.Seed, planStream)
	truth := cover.FromLabels(dealEvenly(rng, n, k), numbered("c", k))
	order := make([]int32, 0, n)
	for _, members := range truth.Members() {
		order = append(order, members...)
	}
	var links graph.Builder
	join := func(u int32, others []int32, chance float64) {
		for i := skip(rng, chance); i < len(others); i += 1 + skip(rng, chance) {
			links.Add(u, others[i])
		}
	}
	for i, u := range order {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		end := (i/size + 1) * size
		join(u, order[i+1:end], (degree-o.ZOut)/float64(size-1))
		join(u, order[end:], o.ZOut/float64(n-size))
	}
	return ofGraph(&links, truth), nil
}
