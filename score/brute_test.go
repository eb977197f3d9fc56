package score_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/score"
)

// randomCover has communities from tiny to nearly everyone, and maybe empty ones.
func randomCover(rng *rand.Rand, nodes, communities int) *cover.Cover {
	memberships := []cover.Membership{{Strength: 1}}
	var names []string
	for c := range int32(communities) {
		names = append(names, strconv.Itoa(int(c)))
		chance := math.Pow(rng.Float64(), 2)
		for v := range int32(nodes) {
			if rng.Float64() < chance {
				memberships = append(memberships, cover.Membership{Node: v, Community: c, Strength: 0.1 + rng.Float32()})
			}
		}
	}
	return cover.New(nodes, names, memberships)
}

func everyNode(n int) []int32 {
	nodes := make([]int32, n)
	for v := range nodes {
		nodes[v] = int32(v)
	}
	return nodes
}

func common(a, b []int32) (n int) {
	for _, x := range a {
		if slices.Contains(b, x) {
			n++
		}
	}
	return n
}

func bruteOmega(a, b *cover.Cover) float64 {
	var pairs, same, expected float64
	var inA, inB [16]float64
	for u := range int32(a.Nodes()) {
		for v := range u {
			j, k := common(a.Of(u), a.Of(v)), common(b.Of(u), b.Of(v))
			pairs++
			inA[j]++
			inB[k]++
			if j == k {
				same++
			}
		}
	}
	for j := range inA {
		expected += inA[j] * inB[j] / pairs / pairs
	}
	return (same/pairs - expected) / (1 - expected)
}

func bruteONMI(a, b *cover.Cover) float64 {
	n := a.Nodes()
	h := func(count int) float64 { return -float64(count) * math.Log2(float64(max(count, 1))/float64(n)) }
	entropies := func(xs, ys [][]int32) (alone, given float64) {
		for _, x := range xs {
			own := h(len(x)) + h(n-len(x))
			best := own
			for _, y := range ys {
				both := common(x, y)
				agree, differ := h(both)+h(n-len(x)-len(y)+both), h(len(x)-both)+h(len(y)-both)
				if agree >= differ {
					best = min(best, agree+differ-h(len(y))-h(n-len(y)))
				}
			}
			alone, given = alone+own, given+best
		}
		return alone, given
	}
	x, xGivenY := entropies(a.Members(), b.Members())
	y, yGivenX := entropies(b.Members(), a.Members())
	return (x - xGivenY + y - yGivenX) / 2 / max(x, y)
}

func bruteMeanBestF1(a, b *cover.Cover) float64 {
	var sum, count float64
	for _, x := range a.Members() {
		if len(x) == 0 {
			continue
		}
		best := 0.0
		for _, y := range b.Members() {
			best = max(best, 2*float64(common(x, y))/float64(len(x)+len(y)))
		}
		sum, count = sum+best, count+1
	}
	return sum / count
}

// brutePairing tries every way to pair found communities, from the given one on.
func brutePairing(found [][]int32, truth [][]int32, used int) int {
	if len(found) == 0 {
		return 0
	}
	best := brutePairing(found[1:], truth, used)
	for t, members := range truth {
		if used>>t&1 == 0 {
			best = max(best, common(found[0], members)+brutePairing(found[1:], truth, used|1<<t))
		}
	}
	return best
}

func TestComparisonAgreesWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		n := 30 + rng.IntN(60)
		found, truth := randomCover(rng, n, 2+rng.IntN(5)), randomCover(rng, n, 2+rng.IntN(4))
		c := score.CompareOn(found, truth, everyNode(n))
		omega, _ := c.Omega(t.Context(), 3)
		if want := bruteOmega(found, truth); !math.IsNaN(want) {
			near(t, "Omega", omega, want)
		}
		near(t, "ONMI", c.ONMI(), bruteONMI(found, truth))
		near(t, "best-match F1", c.BestMatchF1(), (bruteMeanBestF1(found, truth)+bruteMeanBestF1(truth, found))/2)
		right := brutePairing(cover.FromLabels(found.Labels(), found.Names).Members(), truth.Members(), 0)
		near(t, "paired accuracy", c.ByPairing().Accuracy, float64(right)/float64(len(truth.Assigned())))
	}
}

func TestOmegaWithNodesInManyCommunities(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for range 50 {
		found, truth := randomCover(rng, 80, 15), randomCover(rng, 80, 15)
		omega, _ := score.CompareOn(found, truth, everyNode(80)).Omega(t.Context(), 3)
		near(t, "Omega", omega, bruteOmega(found, truth))
	}
}

func TestOverlappingModularityAgreesWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	_, _, g := sample()
	c := randomCover(rng, g.Nodes(), 5)
	shares := make([][5]float64, g.Nodes())
	for v := range shares {
		sum := 0.0
		for at := c.Offsets[v]; at < c.Offsets[v+1]; at++ {
			sum += float64(c.Strength(at))
		}
		for at := c.Offsets[v]; at < c.Offsets[v+1]; at++ {
			shares[v][c.Communities[at]] = float64(c.Strength(at)) / sum
		}
	}
	together := func(u, v int32) (sum float64) {
		if u == v && !c.Has(v) {
			return 1
		}
		for i, share := range shares[u] {
			sum += share * shares[v][i]
		}
		return sum
	}
	var total, inside, expected float64
	for l := range g.All() {
		total += 2 * float64(l.Weight)
		inside += 2 * float64(l.Weight) * together(l.Source, l.Target)
	}
	for u := range int32(g.Nodes()) {
		for v := range int32(g.Nodes()) {
			expected += g.Strength(u) * g.Strength(v) / total * together(u, v)
		}
	}
	near(t, "overlapping modularity", score.Assess(g, c).OverlappingModularity, (inside-expected)/total)
}

func TestNoLinksScoresZero(t *testing.T) {
	g, _ := new(graph.Builder).Build(3, 1)
	if got := score.Assess(g, cover.FromLabels([]int32{0, 0, cover.None}, nil)); got != (score.Quality{}) {
		t.Errorf("got %+v", got)
	}
}
