//go:build !purego

package kernel

import (
	"math/rand/v2"
	"testing"
)

// BenchmarkPeak measures the most arithmetic that one core can do.
func BenchmarkPeak(b *testing.B) {
	const rounds, flopsPerLane = 10_000, 12 * 2
	eachPath(b, func(b *testing.B, _ *rand.Rand) {
		switch Path() {
		case "avx2":
			benchmarkFlops(b, "FMA", rounds*flopsPerLane*avx2.lanes, func() { peakAVX2x8(rounds) })
		case "avx512":
			benchmarkFlops(b, "FMA", rounds*flopsPerLane*avx512.lanes, func() { peakAVX512x16(rounds) })
		}
	})
}
