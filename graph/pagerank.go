package graph

import (
	"context"
	"math"

	"github.com/kith/kith/internal/base/parallel"
)

// Damping is the chance that PageRank's walker follows a link at each step.
const Damping = 0.85

// PageRank is the share of its time that a random walker spends at each node.
// The walker follows links in proportion to their weights. Otherwise, and
// always from a node without links, it restarts at a node drawn in proportion
// to restart, whose values must not be negative or all zero; nil means evenly.
// The result sums to 1, and each value is right to about six digits of the mean.
//
// With S the nodes' strengths and A the links, the ranks are proportional to
// S·x where (S − Damping·A)·x = restart. That system is symmetric, so conjugate
// gradients solve it in under a third of the steps that power iteration needs.
func (g *Graph) PageRank(ctx context.Context, restart []float32, threads int) ([]float64, error) {
	const tolerance, maxSteps = 1e-7, 100
	n := g.Nodes()
	s := &rankSolver{
		g: g, strength: make([]float64, n), x: make([]float64, n),
		residual: make([]float64, n), direction: make([]float64, n), product: make([]float64, n),
	}
	var norm float64
	for v := range n {
		s.strength[v], s.residual[v] = g.Strength(int32(v)), 1
		if restart != nil {
			s.residual[v] = float64(restart[v])
		}
		if s.strength[v] == 0 { // solved already
			s.strength[v], s.x[v], s.residual[v] = 1, s.residual[v], 0
		}
		s.direction[v] = s.residual[v] / s.strength[v]
		norm += s.residual[v] * s.direction[v]
		s.unsolved += s.residual[v]
	}
	for step := 0; step < maxSteps && !s.converged(tolerance); step++ {
		curvature, err := s.multiply(ctx, threads)
		if err != nil {
			return nil, err
		}
		norm = s.advance(norm, curvature)
	}

	var total float64
	for v := range s.x {
		s.x[v] = max(0, s.x[v]*s.strength[v])
		total += s.x[v]
	}
	for v := range s.x {
		s.x[v] /= total
	}
	return s.x, nil
}

// rankSolver is the state of conjugate gradients, preconditioned by strength.
type rankSolver struct {
	g                                         *Graph
	strength, x, residual, direction, product []float64
	solved, unsolved                          float64 // the sums of the ranks so far, and of the residual's sizes
}

// converged compares the residual's sum with the solution's, which bounds the
// error whatever the scale of the weights.
func (s *rankSolver) converged(tolerance float64) bool { return s.unsolved <= tolerance*s.solved }

// multiply sets product to the system's matrix times direction, and returns
// the dot product of the two.
func (s *rankSolver) multiply(ctx context.Context, threads int) (dot float64, err error) {
	const blockNodes = 8192
	n := s.g.Nodes()
	if n <= blockNodes { // spares a small graph the allocations of a parallel loop at every step
		return s.multiplyNodes(0, n), ctx.Err()
	}
	dots := make([]float64, parallel.Blocks(n, blockNodes))
	err = parallel.Try(ctx, threads, n, blockNodes, func(_, lo, hi int) error {
		dots[lo/blockNodes] = s.multiplyNodes(lo, hi)
		return nil
	})
	for _, part := range dots {
		dot += part
	}
	return dot, err
}

func (s *rankSolver) multiplyNodes(lo, hi int) (dot float64) {
	offsets, targets, weights, direction := s.g.Offsets, s.g.Targets, s.g.Weights, s.direction
	for v := lo; v < hi; v++ {
		var sum float64
		if weights == nil {
			for _, u := range targets[offsets[v]:offsets[v+1]] {
				sum += direction[u]
			}
		} else {
			for at := offsets[v]; at < offsets[v+1]; at++ {
				sum += float64(weights[at]) * direction[targets[at]]
			}
		}
		product := s.strength[v]*direction[v] - Damping*sum
		s.product[v], dot = product, dot+product*direction[v]
	}
	return dot
}

// advance takes one step and picks the next direction. It returns the new
// residual's preconditioned norm.
func (s *rankSolver) advance(norm, curvature float64) (next float64) {
	step := norm / curvature
	n := len(s.x)
	x, strength, residual, direction, product := s.x, s.strength[:n], s.residual[:n], s.direction[:n], s.product[:n]
	var solved, unsolved float64
	for v := range x {
		r := residual[v] - step*product[v]
		x[v] += step * direction[v]
		residual[v], product[v] = r, r/strength[v]
		next += r * product[v]
		solved += x[v] * strength[v]
		unsolved += math.Abs(r)
	}
	keep := next / norm
	for v, preconditioned := range product {
		direction[v] = preconditioned + keep*direction[v]
	}
	s.solved, s.unsolved = solved, unsolved
	return next
}
