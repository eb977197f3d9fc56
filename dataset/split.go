package dataset

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/kith/kith/cover"
)

// Split is d with its Labels dealt at random into Train, Val and Test in the
// given shares, which add up to at most 1. It shares d's memory.
func (d *Dataset) Split(train, val, test float64, seed uint64) (*Dataset, error) {
	if !(train > 0 && val >= 0 && test >= 0 && train+val+test <= 1+1e-9) {
		return nil, fmt.Errorf("the shares %g, %g and %g must add up to at most 1, with the first above 0", train, val, test)
	}
	labelled := d.Labels.Assigned()
	if len(labelled) == 0 {
		return nil, errors.New("there are no labels to split; give a labels file, or name their column with --label")
	}
	rank := make([]int, d.Nodes())
	for i, place := range rand.New(rand.NewPCG(seed, 0x5b117)).Perm(len(labelled)) {
		rank[labelled[i]] = place
	}
	split, start, sum := *d, 0, 0.0
	for _, set := range []struct {
		share   float64
		members **cover.Cover
	}{{train, &split.Train}, {val, &split.Val}, {test, &split.Test}} {
		sum += set.share
		end := max(1, int(math.Round(sum*float64(len(labelled)))))
		*set.members = nil
		if end > start {
			*set.members = d.Labels.Filter(func(v int32) bool { return start <= rank[v] && rank[v] < end })
		}
		start = end
	}
	return &split, nil
}
