package overlap

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/tally"
)

// randomNetwork links each pair of nodes by chance, with random weights.
func randomNetwork(rng *rand.Rand, nodes int32, chance float64) network {
	var b graph.Builder
	for u := range nodes {
		for v := range u {
			if rng.Float64() < chance {
				b.AddWeighted(u, v, 1+rng.Float32())
			}
		}
	}
	g, _ := b.Build(int(nodes), 1)
	return newNetwork(g)
}

func TestAffinitiesCountCommonNeighbours(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	// The second graph's degrees are over maxCompared, so its counts are samples.
	for nodes, tolerance := range map[int32]float64{70: 1e-5, 200: 0.4} {
		net := randomNetwork(rng, nodes, float64(nodes)/250)
		alike, err := net.withAffinities(t.Context(), 2)
		if err != nil || !alike.Valid() {
			t.Fatal("the two ends of a link disagree", err)
		}
		var bias float64
		for v := range nodes {
			for i, u := range net.Neighbours(v) {
				either := slices.Concat(net.Neighbours(v), net.Neighbours(u))
				slices.Sort(either)
				common := 2 + len(either) - len(slices.Compact(either))
				want := net.WeightsOf(v)[i] * affinity(float64(common), net.Degree(v)+1, net.Degree(u)+1)
				off := float64(alike.WeightsOf(v)[i]/want) - 1
				if bias += off / float64(len(net.Targets)); math.Abs(off) > tolerance {
					t.Fatalf("%d nodes: link %d-%d is off by %v", nodes, v, u, off)
				}
			}
		}
		if math.Abs(bias) > 0.02 {
			t.Errorf("%d nodes: affinities are off by %v on average", nodes, bias)
		}
	}
}

func TestALinkHasTheLabelThatItsEndsAgreeOnMost(t *testing.T) {
	const nodes, labels = 40, 7
	rng := rand.New(rand.NewPCG(2, 2))
	net, rows := randomNetwork(rng, nodes, 0.2), tally.NewTable(nodes, keptLabels)
	var roots [nodes][labels]float64
	for v := range nodes {
		for i, label := range rng.Perm(labels)[:1+rng.IntN(keptLabels)] {
			rows.Row(v)[i] = share{Label: int32(label), Amount: 0.01 + rng.Float32()}
		}
		for _, s := range rows.Row(v) {
			roots[v][s.Label] += math.Cbrt(float64(s.Amount) / amountIn(rows.Row(v)))
		}
	}
	around, scratch := labelLinksByEnds(net, rows), new(tally.Tally).Reserve(labels)
	for v := range int32(nodes) {
		for i, got := range around(v, scratch, nil) {
			u := net.Neighbours(v)[i]
			for label := range labels {
				if roots[v][label]+roots[u][label] > roots[v][got.Label]+roots[u][got.Label]+1e-6 {
					t.Fatalf("link %d-%d has label %d, which %d beats", v, u, got.Label, label)
				}
			}
			if back, _ := slices.BinarySearch(net.Neighbours(u), v); around(u, scratch, nil)[back] != got {
				t.Fatalf("the ends of link %d-%d disagree", v, u)
			}
		}
	}
}
