package linegraph

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/tally"
)

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// skewed draws a graph whose low nodes are hubs.
func skewed(rng *rand.Rand, nodes, links int, weighted bool) *graph.Graph {
	var b graph.Builder
	for range links {
		u, v := rng.Int32N(int32(nodes)), int32(math.Pow(rng.Float64(), 3)*float64(nodes))
		if weighted {
			b.AddWeighted(u, v, float32(math.Exp(rng.NormFloat64())))
		} else {
			b.Add(u, v)
		}
	}
	g, _ := b.Build(nodes, 1)
	return g
}

func jaccard(g *graph.Graph, i, j int32) float64 {
	union := slices.Concat(g.Neighbours(i), g.Neighbours(j), []int32{i, j})
	sizes := len(union)
	slices.Sort(union)
	distinct := len(slices.Compact(union))
	return float64(sizes-distinct) / float64(distinct)
}

// lineMatrix is the line graph's weight matrix, written out with rows that sum to 1.
func lineMatrix(g *graph.Graph) [][]float64 {
	links := slices.Collect(g.All())
	strengths := make([]float64, g.Nodes())
	for _, l := range links {
		strengths[l.Source] += float64(l.Weight)
		strengths[l.Target] += float64(l.Weight)
	}
	p := make([][]float64, len(links))
	for a, x := range links {
		p[a] = make([]float64, len(links))
		var sum float64
		for b, y := range links {
			for _, k := range []int32{x.Source, x.Target} {
				if d := float64(g.Degree(k)); a != b && (k == y.Source || k == y.Target) {
					p[a][b] = jaccard(g, x.Source+x.Target-k, y.Source+y.Target-k) * float64(x.Weight*y.Weight) * d / strengths[k]
					sum += p[a][b]
				}
			}
		}
		for b := range p[a] {
			p[a][b] /= max(sum, 1e-300)
		}
	}
	return p
}

func TestLabelsMatchAnExplicitLineGraph(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 30 {
		g, labels := skewed(rng, 50, 30+rng.IntN(100), trial%2 == 1), 1+rng.IntN(20)
		var members []cover.Membership
		for range 12 {
			members = append(members, cover.Membership{Node: rng.Int32N(50), Community: rng.Int32N(int32(labels)), Strength: 1})
		}
		seeds := cover.New(50, make([]string, labels), members)
		r, err := Propagate(t.Context(), g, seeds, Options{Alpha: 0.5, Threads: 2})
		if err != nil || !r.Converged {
			t.Fatal(r, err)
		}
		p, f := lineMatrix(g), make([][]float64, labels)
		for c := range f {
			for l := range g.All() {
				f[c] = append(f[c], float64(bit(slices.Contains(seeds.Of(l.Source), int32(c)))+bit(slices.Contains(seeds.Of(l.Target), int32(c)))))
			}
			y := f[c]
			for range r.Steps {
				next := make([]float64, len(y))
				for a := range next {
					next[a] = 0.5 * y[a]
					for b, x := range f[c] {
						next[a] += 0.5 * p[a][b] * x
					}
				}
				f[c] = next
			}
		}
		for link, got := range r.labels {
			best := 0.0
			for c := range f {
				best = max(best, f[c][link])
			}
			if (best == 0) != got.IsEmpty() || best > 0 && f[got.Label][link] < best*(1-1e-5) {
				t.Fatalf("trial %d: link %d has label %d, which is not the largest", trial, link, got.Label)
			}
		}
	}
}

func TestSparseProductKeepsTheLargestLabels(t *testing.T) {
	const labels, width = 30, 4
	rng := rand.New(rand.NewPCG(2, 2))
	g := skewed(rng, 60, 200, true)
	l, err := newLineGraph(t.Context(), newNetwork(g), g.Nodes(), labels, Options{Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	p := propagation{lineGraph: l}
	f, halves := tally.NewTable(g.Links(), width), tally.NewTable(2*g.Links(), width)
	for link := range g.Links() {
		for i, label := range rng.Perm(labels)[:rng.IntN(width+1)] {
			f.Row(link)[i] = share{Label: int32(label), Amount: rng.Float32()}
		}
	}
	if p.sumRows(t.Context()) != nil || (&sparse{f, halves}).multiply(t.Context(), l) != nil {
		t.Fatal("cancelled")
	}
	matrix, links := lineMatrix(g), slices.Collect(g.All())
	for end := range 2 * len(links) {
		a, want := end/2, make([]float64, labels)
		k := [2]int32{links[a].Source, links[a].Target}[end%2]
		for b, other := range links {
			for _, s := range f.Row(b) {
				want[s.Label] += matrix[a][b] * float64(s.Amount) * float64(bit(k == other.Source || k == other.Target))
			}
		}
		var kept, largest float64
		for _, s := range halves.Row(end) {
			got := float64(s.Amount / max(p.rowSums[a], 1e-30))
			if kept += got; got > 0 && math.Abs(got-want[s.Label]) > 1e-5 {
				t.Fatalf("end %d, label %d: %v, want %v", end, s.Label, got, want[s.Label])
			}
		}
		slices.Sort(want)
		for _, amount := range want[labels-width:] {
			largest += amount
		}
		if math.Abs(kept-largest) > 1e-4 {
			t.Fatalf("end %d keeps %v of a possible %v", end, kept, largest)
		}
	}
}

func TestSimilaritiesAreExactBesideHubs(t *testing.T) {
	g := skewed(rand.New(rand.NewPCG(3, 3)), 400, 1200, false)
	for _, limit := range []int{4, 12, 1000} {
		s, err := newSimilarities(t.Context(), newNetwork(g), limit, 2)
		if err != nil {
			t.Fatal(err)
		}
		for k := range int32(g.Nodes()) {
			star := g.Neighbours(k)
			for at := range len(star) * len(star) * bit(len(star) <= limit) {
				i, j := star[at/len(star)], star[at%len(star)]
				if got, want := float64(s.of(k)[at]), jaccard(g, i, j)*float64(bit(i != j)); math.Abs(got-want) > 1e-6 {
					t.Fatalf("limit %d: J(%d, %d) is %v, want %v", limit, i, j, got, want)
				}
			}
		}
	}
}

func TestSketchesAverageToTheExactProduct(t *testing.T) {
	const sketches = 200
	rng := rand.New(rand.NewPCG(4, 4))
	net := newNetwork(skewed(rng, 40, 200, true))
	l, _ := newLineGraph(t.Context(), net, net.Nodes(), 2, Options{Threads: 2})
	f, exact, halves := tally.NewTable(net.Links(), 2), tally.NewTable(2*net.Links(), 2), tally.NewTable(2*net.Links(), 2)
	for i := range f.Slots {
		f.Slots[i] = share{Label: int32(i % 2), Amount: rng.Float32()}
	}
	mean := make([]float32, len(exact.Slots))
	err := (&sparse{f, exact}).multiply(t.Context(), l)
	for seed := uint64(0); seed < sketches && err == nil; seed++ {
		l.limit = 1
		if l.sketches, err = newSketches(t.Context(), net, l.limit, seed, 1); err == nil {
			err = (&sparse{f, halves}).multiply(t.Context(), l)
		}
		for i, s := range halves.Slots {
			mean[i&^1+int(s.Label)] += s.Amount / sketches
		}
	}
	for i, want := range exact.Slots {
		if got := mean[i&^1+int(want.Label)]; err != nil || abs(got-want.Amount) > 0.15*want.Amount {
			t.Fatalf("slot %d averages %v, want %v (%v)", i, got, want.Amount, err)
		}
	}
}

func TestKernelsMatchTheirPortableTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for length := 1; length <= 40; length++ {
		const rows, guard = 7, -1
		stride := (length + lanes - 1) / lanes * lanes
		src := make([]float32, length*length+lanes)
		for i := range src {
			src[i] = rng.Float32()
		}
		var terms []term
		for range 12 {
			terms = append(terms, term{int32(rng.IntN(length) * length), int32(rng.IntN(rows) * stride), rng.Float32()})
		}
		got, want := append(make([]float32, rows*stride), guard), make([]float32, rows*stride)
		addRows(got, src, terms, length)
		addRowsPortable(want, src, terms, length)
		for i := range want {
			if i%stride < length && abs(got[i]-want[i]) > 1e-5 || got[len(want)] != guard {
				t.Fatalf("length %d: value %d is %v, want %v", length, i, got[i], want[i])
			}
		}
		top, twin := make([]uint32, 3*stride), make([]uint32, 3*stride)
		rankRows(top, want, stride, 7)
		if rankRowsPortable(twin, want, stride, 7); !slices.Equal(top, twin) {
			t.Fatalf("length %d: ranks %v, want %v", length, top, twin)
		}
	}
}
