//go:build !amd64 || purego

package dbscan

import (
	"math"

	"github.com/kith/kith/internal/base/kernel"
)

func leadingKthLeast([]int32, kernel.Mat, int) (done int) { return 0 }

func leadingApproach(_, _ []int32, _ []float32, _ int32) (done int, nearest int64) {
	return 0, math.MaxInt64
}
