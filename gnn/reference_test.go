package gnn

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/kith/kith/matrix"
)

// This file has each model as its paper writes it, on dense float64 matrices.

type grid [][]float64

func newGrid(rows, cols int, cell func(i, j int) float64) grid {
	g := make(grid, rows)
	for i := range g {
		for j := range cols {
			g[i] = append(g[i], cell(i, j))
		}
	}
	return g
}

func (a grid) each(cell func(i, j int) float64) grid { return newGrid(len(a), len(a[0]), cell) }

func (a grid) times(b grid) grid {
	return newGrid(len(a), len(b[0]), func(i, j int) (sum float64) {
		for k := range b {
			sum += a[i][k] * b[k][j]
		}
		return sum
	})
}

// mixed is x·a + y·b, where b may be a single row.
func (a grid) mixed(x float64, b grid, y float64) grid {
	return a.each(func(i, j int) float64 { return x*a[i][j] + y*b[i%len(b)][j] })
}

func (a grid) relu() grid { return a.each(func(i, j int) float64 { return max(a[i][j], 0) }) }

func (a grid) rowSums() grid {
	return a.times(newGrid(len(a[0]), 1, func(_, _ int) float64 { return 1 }))
}

func (a grid) rowNormalised() grid {
	sums := a.rowSums()
	return a.each(func(i, j int) float64 { return a[i][j] / max(sums[i][0], 1e-300) })
}

func (a grid) toMeanSquare() grid {
	squares := a.each(func(i, j int) float64 { return a[i][j] * a[i][j] }).rowSums()
	return a.each(func(i, j int) float64 { return a[i][j] / math.Sqrt(squares[i][0]/float64(len(a[i]))+leastSquare) })
}

type reference struct {
	Network
	adjacency, looped, normalised grid
}

// take reads the next matrix from the weights.
func (r *reference) take(rows, cols int) grid {
	g := newGrid(rows, cols, func(i, j int) float64 { return float64(r.Weights[i*cols+j]) })
	r.Weights = r.Weights[rows*cols:]
	return g
}

func (r *reference) layer(x grid, width, heads int) grid {
	z := x.times(r.take(len(x[0]), width))
	switch r.Config.Model {
	case GCN:
		z = r.normalised.times(z)
	case SAGE:
		z = r.adjacency.rowNormalised().times(z).mixed(1, x.times(r.take(len(x[0]), width)), 1)
	case GAT:
		vectors, per := r.take(width, 2*heads), width/heads
		var outputs []grid
		for h := range heads {
			shares := r.looped.each(func(i, j int) float64 {
				var score float64
				for k := h * per; k < (h+1)*per; k++ {
					score += vectors[k][h]*z[i][k] + vectors[k][heads+h]*z[j][k]
				}
				return r.looped[i][j] * math.Exp(max(score, 0.2*score))
			})
			outputs = append(outputs, shares.rowNormalised().times(z))
		}
		z = z.each(func(i, j int) float64 { return outputs[j/per][i][j] })
	}
	return z.mixed(1, r.take(1, width), 1)
}

func (r *reference) propagate(start grid) grid {
	z := start
	for range r.Config.Steps {
		z = r.normalised.times(z).mixed(1-r.Config.Teleport, start, r.Config.Teleport)
	}
	return z
}

func (p problem) reference(n Network) (embeddings, logits grid) {
	g, c, s := p.graph, n.Config, p.features.shape(0)
	var total float64
	r := reference{Network: n, adjacency: newGrid(g.Nodes(), g.Nodes(), func(_, _ int) float64 { return 0 })}
	for l := range g.All() {
		r.adjacency[l.Source][l.Target], r.adjacency[l.Target][l.Source] = float64(l.Weight), float64(l.Weight)
		total += float64(l.Weight)
	}
	r.looped = r.adjacency.each(func(i, j int) float64 { return r.adjacency[i][j] })
	for i := range r.looped {
		r.looped[i][i] = total / float64(g.Links())
	}
	degree := r.looped.rowSums()
	r.normalised = r.looped.each(func(i, j int) float64 { return r.looped[i][j] / math.Sqrt(degree[i][0]*degree[j][0]) })
	x := newGrid(g.Nodes(), s.sparseCols+s.denseCols, func(i, j int) float64 {
		if j >= s.sparseCols {
			return float64(p.features.Dense.(*matrix.Dense).Row(i)[j-s.sparseCols])
		}
		cols, values := p.features.Sparse.Row(i)
		if at := slices.Index(cols, int32(j)); at >= 0 {
			return float64(values[at])
		}
		return 0
	})

	if c.Hints > 0 {
		x = newGrid(len(x), len(x[0])+n.Classes, func(i, j int) float64 {
			if j < len(x[0]) {
				return x[i][j]
			} else if p.features.Seeds != nil && slices.Contains(p.features.Seeds.Of(int32(i)), int32(j-len(x[0]))) {
				return 1
			}
			return 0
		})
	}

	if c.Model == Residual {
		x = r.layer(x, c.Hidden, 0).toMeanSquare()
		for range c.Layers {
			around := r.adjacency.rowNormalised().times(x).times(r.take(c.Hidden, c.Hidden))
			change := around.mixed(1, r.layer(x, c.Hidden, 0), 1).relu().times(r.take(c.Hidden, c.Hidden))
			x = x.mixed(1, change, 1/math.Sqrt(float64(c.Layers))).toMeanSquare()
		}
		return x, r.layer(x, n.Classes, 0)
	}
	if c.Model == GCNII {
		x = r.layer(x, c.Hidden, 0).relu()
		start := x
		for l := range c.Layers {
			beta, s := math.Log(0.5/float64(l+1)+1), r.normalised.times(x).mixed(1-c.Teleport, start, c.Teleport)
			x = s.mixed(1-beta, s.times(r.take(c.Hidden, c.Hidden)), beta).relu()
		}
		return x, r.layer(x, n.Classes, 0)
	}
	for range c.Layers - 1 {
		x = r.layer(x, c.Hidden, c.Heads).relu()
	}
	if c.Model == APPNP && c.Layers > 1 && c.Hidden < n.Classes {
		x = r.propagate(x)
		return x, r.layer(x, n.Classes, 1)
	}
	logits = r.layer(x, n.Classes, 1)
	if c.Model == APPNP {
		x, logits = r.propagate(x), r.propagate(logits)
	}
	if c.Layers == 1 {
		x = logits
	}
	return x, logits
}

func checkNear(t *testing.T, what string, got *matrix.Dense, want grid) {
	t.Helper()
	for i := range want {
		for j, x := range want[i] {
			if !(math.Abs(float64(got.Row(i)[j])-x) <= 1e-4*(1+math.Abs(x))) {
				t.Fatalf("%s[%d][%d] = %g, want %g", what, i, j, got.Row(i)[j], x)
			}
		}
	}
}

// eachNetwork runs a test on every model, at several depths, on each kind of features.
func eachNetwork(t *testing.T, r recipe, test func(*testing.T, problem, Config)) {
	for i, cols := range [][2]int{{21, 0}, {0, 5}, {0, 41}, {13, 6}} {
		r.sparseCols, r.denseCols, r.weighted = cols[0], cols[1], i%2 == 1
		p := r.make()
		for _, model := range Models {
			for layers := 1; layers <= 3; layers++ {
				t.Run(fmt.Sprint(model, layers, cols), func(t *testing.T) { test(t, p, small(model, layers)) })
			}
		}
		narrow := small(APPNP, 2)
		narrow.Hidden = r.classes - 1
		t.Run(fmt.Sprint("narrow", cols), func(t *testing.T) { test(t, p, narrow) })
	}
}

func TestNetworksMatchTheirFormulas(t *testing.T) {
	eachNetwork(t, recipe{nodes: 110, degree: 3, classes: 5, parts: 3, seedEvery: 4}, func(t *testing.T, p problem, c Config) {
		trainer := p.trainer(t, c, Options{})
		train(t, trainer, 3)
		wantEmbeddings, _ := p.reference(trainer.Network())
		p.features.Seeds = p.seeds
		_, wantLogits := p.reference(trainer.Network())
		embeddings, logits := p.infer(t, trainer.Network(), Options{})
		checkNear(t, "embeddings", embeddings, wantEmbeddings)
		checkNear(t, "logits", logits, wantLogits)
		some, err := trainer.Evaluator([]int32{109, 7, 50, 7}).Logits(t.Context())
		check(t, err)
		checkNear(t, "evaluated", some, grid{wantLogits[109], wantLogits[7], wantLogits[50], wantLogits[7]})
	})
}

// With all the seeds in one part, an epoch of one part a batch is a single step
// on the subgraph of that part, normalised by its own degrees.
func TestLossOfABatchIsThatOfItsSubgraph(t *testing.T) {
	p := recipe{nodes: 200, degree: 6, classes: 3, parts: 2, denseCols: 7, seedEvery: 11}.make()
	p.seeds = p.seeds.Filter(func(v int32) bool { return p.part[v] == p.part[0] })
	var members []int32
	dense := &matrix.Dense{Cols: 7}
	for v, part := range p.part {
		if part == p.part[0] {
			members = append(members, int32(v))
			dense.Rows, dense.Data = dense.Rows+1, append(dense.Data, p.features.Dense.(*matrix.Dense).Row(v)...)
		}
	}
	sub := problem{graph: p.graph.Induced(members), features: Features{Dense: dense}}
	for _, model := range Models {
		c := small(model, 2)
		c.Batch, c.Dropout, c.NodeDropout, c.Neighbours, c.Consistency, c.Hints = 1, 0, 0, 0, 0, 0
		trainer := p.trainer(t, c, Options{})
		_, logits := sub.reference(trainer.Network())
		probabilities := logits.each(func(i, j int) float64 { return math.Exp(logits[i][j]) }).rowNormalised()
		var want, strength float64
		for i, v := range members {
			for at := p.seeds.Offsets[v]; at < p.seeds.Offsets[v+1]; at++ {
				want -= float64(p.seeds.Strength(at)) * math.Log(probabilities[i][p.seeds.Communities[at]])
				strength += float64(p.seeds.Strength(at))
			}
		}
		if got := train(t, trainer, 1); math.Abs(got-want/strength) > 1e-5 || trainer.State().Steps != 1 {
			t.Errorf("%s: loss %g in %d steps, want %g in one", model, got, trainer.State().Steps, want/strength)
		}
	}
}
