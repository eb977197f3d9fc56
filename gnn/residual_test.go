package gnn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/matrix"
)

func TestAnOrthogonalStepFollowsThePolarFactor(t *testing.T) {
	const n = 24
	var o orthogonaliser
	rng, gradient, exact := rand.New(rand.NewPCG(1, 2)), o.start(n), mat.NewDense(n, n, nil)
	for i := range gradient.Data {
		gradient.Data[i] = float32(rng.NormFloat64())
		exact.Set(i/n, i%n, float64(gradient.Data[i]))
	}
	weights := kernel.View(make([]float32, n*n), n, n)
	o.step(weights, kernel.View(make([]float32, n*n), n, n), 1.0/orthogonalRate)

	var svd mat.SVD
	var u, v, along mat.Dense
	svd.Factorize(exact, mat.SVDFull)
	svd.UTo(&u)
	svd.VTo(&v)
	exact.Apply(func(i, j int, _ float64) float64 { return -float64(weights.Row(i)[j]) }, exact)
	along.Product(u.T(), exact, &v)
	for i := range n {
		for j := range n {
			if x := along.At(i, j); i == j && (x < 0.6 || x > 1.25) || i != j && math.Abs(x) > 1e-3 {
				t.Fatalf("in the gradient's singular vectors, the step has %g at (%d, %d)", x, i, j)
			}
		}
	}
}

// hitShare is the share of the nodes other than seeds whose class is v % classes.
func (p problem) hitShare(logits *matrix.Dense) float64 {
	hits, others := 0, 0
	for v := range logits.Rows {
		if row := logits.Row(v); !p.seeds.Has(int32(v)) {
			if others++; row[v%len(row)] == slices.Max(row) {
				hits++
			}
		}
	}
	return float64(hits) / float64(others)
}

// The one feature is the same for all, so only neighbours' labels can tell. A
// network that was scored on seeds that it is shown would learn to copy them instead.
func TestHintsTeachFromNeighboursLabels(t *testing.T) {
	p := recipe{nodes: 900, degree: 10, classes: 3, seedEvery: 2}.make()
	p.features.Dense = &matrix.Dense{Rows: 900, Cols: 1, Data: slices.Repeat([]float32{1}, 900)}
	c := small(Residual, 2)
	c.Epochs = 30
	trainer := p.trainer(t, c, Options{})
	train(t, trainer, c.Epochs)
	_, blind := p.infer(t, trainer.Network(), Options{})
	p.features.Seeds = p.seeds
	if _, shown := p.infer(t, trainer.Network(), Options{}); p.hitShare(shown) < 0.9 || p.hitShare(blind) > 0.4 {
		t.Errorf("accuracy %.2f with the seeds, and %.2f without", p.hitShare(shown), p.hitShare(blind))
	}
	p.features.Seeds = cover.FromLabels([]int32{0}, nil)
	if err := trainer.Network().Infer(t.Context(), p.graph, p.features, Output{}, Options{}); err == nil {
		t.Error("the seeds of another graph were accepted")
	}
}

func TestResidualIsAsAccurateWhenDeep(t *testing.T) {
	p := recipe{nodes: 600, degree: 6, classes: 3, denseCols: 5, seedEvery: 2}.make()
	clear(p.features.Dense.(*matrix.Dense).Data[:20]) // some nodes have no features
	p.features.Seeds = p.seeds
	accuracy := func(layers int) float64 {
		c := small(Residual, layers)
		c.Epochs = 25
		trainer := p.trainer(t, c, Options{})
		train(t, trainer, c.Epochs)
		_, logits := p.infer(t, trainer.Network(), Options{})
		return p.hitShare(logits)
	}
	if shallow, deep := accuracy(2), accuracy(48); deep < max(0.85, shallow-0.03) {
		t.Errorf("accuracy %.3f at 2 layers, and %.3f at 48", shallow, deep)
	}
}
