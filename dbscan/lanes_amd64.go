//go:build !purego

package dbscan

import (
	"math"

	"golang.org/x/sys/cpu"

	"github.com/kith/kith/internal/base/kernel"
)

//go:noescape
func leastAVX2(least *[mostTabulatedK][8]int32, values *float32, rows, stride int)

//go:noescape
func approachAVX2(reach, cores *int32, distances *float32, n int, core int32, least, places *[8]int32)

func leadingKthLeast(dst []int32, m kernel.Mat, k int) (done int) {
	for ; done+8 <= m.Cols && cpu.X86.HasAVX2; done += 8 {
		var least [mostTabulatedK][8]int32
		leastAVX2(&least, &m.Data[done : (m.Rows-1)*m.Stride+done+8][0], m.Rows, m.Stride)
		copy(dst[done:], least[k-1][:])
	}
	return done
}

func leadingApproach(reach, cores []int32, distances []float32, core int32) (done int, nearest int64) {
	if done, nearest = len(reach)&^7, math.MaxInt64; done == 0 || !cpu.X86.HasAVX2 {
		return 0, nearest
	}
	var least, places [8]int32
	approachAVX2(&reach[0], &cores[:done][0], &distances[:done][0], done, core, &least, &places)
	for lane, value := range least {
		nearest = min(nearest, int64(value)<<32|int64(int(places[lane])+lane))
	}
	return done, nearest
}
