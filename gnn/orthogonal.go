package gnn

import (
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
)

// An orthogonaliser takes Muon's step (Jordan et al., 2024) on a square matrix:
// along the running mean of the gradient, with all its singular values brought
// near 1. It holds one worker's buffers.
type orthogonaliser struct{ floats []float32 }

const (
	// orthogonalRate is the length of a step, in learning rates. At 0.2 a step,
	// minesweeper's AUC is 2 points lower than at 0.1; at 0.04, training is slower.
	orthogonalRate = 4
	// shrinkage is the share of the weights that a step of length 1 takes away.
	shrinkage = 0.1
)

// start is where the gradient of a matrix of n rows is to be put.
func (o *orthogonaliser) start(n int) kernel.Mat {
	o.floats = list.Resize(o.floats, 4*n*n)
	return o.matrix(0, n)
}

func (o *orthogonaliser) matrix(i, n int) kernel.Mat {
	return kernel.View(o.floats[i*n*n:][:n*n], n, n)
}

// step follows start, and moves weights and mean.
func (o *orthogonaliser) step(weights, mean kernel.Mat, rate float32) {
	n := weights.Rows
	x, next, gram, factor := o.matrix(0, n), o.matrix(1, n), o.matrix(2, n), o.matrix(3, n)
	kernel.Scale(x.Data, 1-kernel.MeanDecay, x.Data)
	kernel.Scale(mean.Data, kernel.MeanDecay, mean.Data)
	kernel.AddScaled(mean.Data, 1, x.Data)
	kernel.AddScaled(x.Data, kernel.MeanDecay, mean.Data) // Nesterov's look ahead
	kernel.ToLength(x.Data, 1, x.Data)

	// Newton and Schulz's iteration X ← aX + X(bG + cG²), where G = XᵀX.
	const a, b, c, rounds = 3.4445, -4.7750, 2.0315, 5
	for range rounds {
		kernel.MulAtB(gram, x, x, kernel.Set())
		kernel.Mul(factor, gram, gram, kernel.Blend{Alpha: c, Beta: b / c, Base: gram})
		kernel.Mul(next, x, factor, kernel.Blend{Alpha: 1, Beta: a, Base: x})
		x, next = next, x
	}
	rate *= orthogonalRate
	kernel.Scale(weights.Data, max(0, 1-rate*shrinkage), weights.Data)
	kernel.AddScaled(weights.Data, -rate, x.Data)
}
