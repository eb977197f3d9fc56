//go:build !amd64 || purego

package dbscan

import "math"

func leadingMinima(*[strands]int32, []float32) (done int) { return 0 }

func leadingApproach(_, _ []int32, _ []float32, _ int32) (done int, nearest int64) {
	return 0, math.MaxInt64
}
