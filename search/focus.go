package search

import (
	"math"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// A node's direction is how its embedding differs from the graph's average, as a
// vector of length 1.

// directions sets the rows of dst to those of the nodes.
func (e *Engine) directions(dst kernel.Mat, nodes []int32) {
	centre := e.centre()
	for i, v := range nodes { // a loop of its own, so that the cache misses overlap
		copy(dst.Row(i), e.corpus.Embeddings.Row(int(v)))
	}
	for i := range nodes {
		row := dst.Row(i)
		setUnit(row)
		kernel.AddScaled(row, -1, centre)
		setUnit(row)
	}
}

// meanDirection is the mean of a sample of the rows, each scaled to length 1.
func meanDirection(m *matrix.Dense) []float32 {
	mean, unit := make([]float32, m.Cols), make([]float32, m.Cols)
	sample := evenly(m.Rows, 2048)
	for _, row := range sample {
		kernel.ToLength(unit, 1, m.Row(int(row)))
		kernel.AddScaled(mean, 1/float32(len(sample)), unit)
	}
	return mean
}

func setUnit(x []float32) { kernel.ToLength(x, 1, x) }

// A node's weight is exp(focusSharpness × its cosine's lead over the usual).
const focusSharpness = 1.5

// focus is the direction that a word's matches have in common. Nodes that point
// elsewhere tend to mention the word in passing, or to lie in a bordering field.
// It earns 1.5 points on debian and 10 on cora-ml.
type focus struct {
	*searcher
	axis  []float32 // nil if there is none to go by, and all nodes weigh 1
	usual float32   // the cosine that one more match would be expected to have with it
}

func (s *searcher) newFocus(matched scores) focus {
	const leastMatches, mostRead = 5, 2048
	f := focus{searcher: s}
	if s.options.Method != Density || len(matched.nodes) < leastMatches {
		return f
	}
	sample := evenly(len(matched.nodes), mostRead)
	rows, _ := s.scratch.matrices(len(sample), s.Embeddings.Cols)
	s.directions(kernel.Of(rows), list.Pick(matched.nodes, sample))
	f.axis = make([]float32, rows.Cols)
	var total, squares float32
	for i, grade := range list.Pick(matched.values, sample) {
		kernel.AddScaled(f.axis, grade, rows.Row(i))
		total, squares = total+grade, squares+grade*grade
	}
	var agree bool
	if f.usual, agree = usualCosine(f.axis, total, squares); !agree {
		return focus{searcher: s}
	}
	setUnit(f.axis)
	return f
}

// usualCosine is the cosine that one more unit vector would be expected to have
// with a weighted sum of them, given the sum of the weights and of their squares.
// Leaving out each one's product with itself keeps a few from seeming to agree: 0.3 points.
func usualCosine(sum []float32, total, squares float32) (usual float32, agree bool) {
	squaredLength := kernel.Dot(sum, sum)
	if squaredLength <= squares || total*total <= squares {
		return 0, false
	}
	return (squaredLength - squares) / (total*total - squares) * total / sqrt(squaredLength), true
}

// bar is the least relevance that could reach a floor once it is weighed.
func (f focus) bar(floor float32) float32 {
	if f.axis == nil {
		return floor
	}
	return floor / f.weight(1)
}

func (f focus) weight(cosine float32) float32 {
	return float32(math.Exp(float64(focusSharpness * (cosine - f.usual))))
}

// weigh multiplies the nodes' values by their weights, up to the given most.
func (f focus) weigh(s scores, most float32) (scores, error) {
	const blockRows, batchRows = 4096, 64
	if f.axis == nil {
		return s, nil
	}
	values := make([]float32, len(s.values))
	workers := min(parallel.Workers(f.options.Threads), 1+len(values)/blockRows)
	batches, _ := f.scratch.matrices(workers*batchRows, len(f.axis))
	err := parallel.Try(f.ctx, workers, len(values), blockRows, func(worker, lo, hi int) error {
		batch := kernel.Of(batches).Slice(worker*batchRows, (worker+1)*batchRows)
		for ; lo < hi; lo += batchRows {
			nodes := s.nodes[lo:min(hi, lo+batchRows)]
			f.directions(batch, nodes)
			for i := range nodes {
				values[lo+i] = s.values[lo+i] * min(most, f.weight(kernel.Dot(batch.Row(i), f.axis)))
			}
		}
		return nil
	})
	return scores{s.nodes, values}, err
}

// weighOthers weighs nodes that do not match, and keeps those that reach the floor.
func (f focus) weighOthers(others scores, floor float32) (scores, error) {
	others, err := f.weigh(others, math.MaxFloat32)
	for i, value := range others.values {
		others.values[i] = min(value, spreadDecay)
	}
	return others.filter(func(i int) bool { return others.values[i] >= floor }), err
}
