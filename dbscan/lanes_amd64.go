//go:build !purego

package dbscan

import (
	"math"

	"golang.org/x/sys/cpu"
)

//go:noescape
func minimaAVX2(minima *[strands]int32, values *float32, n int)

//go:noescape
func approachAVX2(reach, cores *int32, distances *float32, n int, core int32, least, places *[8]int32)

func leadingMinima(minima *[strands]int32, values []float32) (done int) {
	if done = len(values) &^ (strands - 1); done == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	minimaAVX2(minima, &values[0], done)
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
