package list

import (
	"math"
	"slices"
)

// AddRepeats sorts labels, which are not negative, with the values beside them,
// and adds up the values of each. It gives the number that are left. A sum stays
// finite, and does not depend on the order of its terms.
func AddRepeats(labels []int32, values []float32) (kept int32) {
	var small [256]uint64
	keys := slices.Grow(small[:0], len(labels)) // as integers they sort three times as fast
	for i, label := range labels {
		keys = append(keys, uint64(label)<<32|uint64(math.Float32bits(values[i])))
	}
	slices.Sort(keys)
	for i := 0; i < len(keys); kept++ {
		label, sum := keys[i]>>32, 0.0
		for ; i < len(keys) && keys[i]>>32 == label; i++ {
			sum += float64(math.Float32frombits(uint32(keys[i])))
		}
		labels[kept], values[kept] = int32(label), float32(max(-math.MaxFloat32, min(sum, math.MaxFloat32)))
	}
	return kept
}
