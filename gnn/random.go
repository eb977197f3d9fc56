package gnn

import "github.com/kith/kith/internal/base/parallel"

// Every random number derives from Options.Seed and counters, so a State holds
// no generator, and threads may draw in any order.

// The streams that come from the seed.
const (
	weightStream = iota
	epochStream
	stepStream
)

// The streams within a step. Each tensor has one more, its id.
const (
	nodeStream = -1 - iota
	sparseStream
	sampleStream
	veilStream
)

// mix derives a well-mixed key from a key and a number.
func mix(key uint64, n int) uint64 { return parallel.Random(key + uint64(n)*parallel.RandomStep) }

// fraction turns a key into a number from 0 to just under 1.
func fraction(key uint64) float32 { return float32(key>>40) / (1 << 24) }

// below turns a key into a number from 0 to n-1.
func below(key uint64, n int) int { return int((key >> 32) * uint64(n) >> 32) }
