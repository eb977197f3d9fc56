package generate

import (
	"math"
	"math/rand/v2"
	"sort"

	"github.com/kith/kith/internal/base/parallel"
)

// Each use of chance has its own stream, so that asking for text or features
// leaves the links as they were.
const (
	planStream = iota
	seedStream
	linkStream
	centreStream
	featureStream
	textStream
)

// nodeRand can jump to numbers that depend only on a seed, a stream and a
// node, which lets nodes be generated in any order.
type nodeRand struct {
	*rand.Rand
	source       rand.PCG
	seed, stream uint64
}

func newNodeRand(seed, stream uint64) *nodeRand {
	r := &nodeRand{seed: seed, stream: stream}
	r.Rand = rand.New(&r.source)
	return r
}

func (r *nodeRand) at(node int) *rand.Rand {
	// Unmixed, PCG states that differ in a few low bits would give related numbers.
	key := parallel.Random(r.stream<<32 | uint64(node))
	r.source.Seed(parallel.Random(r.seed)^key, key)
	return r.Rand
}

func newRand(seed, stream uint64) *rand.Rand { return newNodeRand(seed, stream).at(0) }

func shuffle[T any](rng *rand.Rand, s []T) {
	rng.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}

// roundAtRandom rounds up or down so that the mean is x.
func roundAtRandom(rng *rand.Rand, x float64) int { return int(x + rng.Float64()) }

// skip is how many trials of the given chance fail before one succeeds.
func skip(rng *rand.Rand, chance float64) int {
	if chance <= 0 {
		return maxNodes
	}
	return int(min(rng.ExpFloat64()/-math.Log1p(-min(chance, 1)), maxNodes))
}

// totals are running sums of weights, from 0; item i spans totals[i] to totals[i+1].
type totals []float64

func newTotals(n int, weight func(i int) float64) totals {
	t := make(totals, n+1)
	for i := range n {
		t[i+1] = t[i] + weight(i)
	}
	return t
}

func (t totals) sum() float64 { return t[len(t)-1] - t[0] }

// draw picks an item with a chance in proportion to its weight.
func (t totals) draw(rng *rand.Rand) int {
	return sort.SearchFloat64s(t[1:len(t)-1], t[0]+rng.Float64()*t.sum())
}

// powerLaw draws whole numbers k with a chance in proportion to k^-exponent.
type powerLaw struct {
	lo      int
	chances totals
}

func newPowerLaw(lo, hi int, exponent float64) powerLaw {
	return powerLaw{lo, newTotals(hi-lo+1, func(i int) float64 { return math.Pow(float64(lo+i), -exponent) })}
}

// powerLawWithMean finds the lower end that gives the mean, thinning the
// chance of that lowest value to meet it exactly. It fails if even a law from
// 1 has a higher mean.
func powerLawWithMean(mean float64, hi int, exponent float64) (law powerLaw, ok bool) {
	excess := 0.0 // the sum of chance × (k - mean) above lo
	for lo := hi; lo >= 1; lo-- {
		term := math.Pow(float64(lo), -exponent) * (float64(lo) - mean)
		if excess+term <= 0 {
			law = newPowerLaw(lo, hi, exponent)
			if term < 0 {
				law.chances[0] = law.chances[1] * (1 + excess/term)
			}
			return law, true
		}
		excess += term
	}
	return law, false
}

func (p powerLaw) draw(rng *rand.Rand) int { return p.lo + p.chances.draw(rng) }

// bisect finds where a rising function reaches its target, between 0 and hi.
func bisect(hi, target float64, f func(float64) float64) float64 {
	lo := 0.0
	for range 30 {
		if mid := (lo + hi) / 2; f(mid) < target {
			lo = mid
		} else {
			hi = mid
		}
	}
	return hi
}
