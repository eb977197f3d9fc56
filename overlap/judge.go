package overlap

import (
	"math"
	"math/bits"
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
)

// exhaustive is the number of a node's best candidates of which every subset
// is tried. Further candidates are only added to all of those, in order.
const exhaustive = 4

// judge is one thread's scratch space for weighing a node's sets of communities.
//
// Every set holds the node's own labels, if it is a seed. Set s adds the
// candidates in the bits of s or, from 1<<exhaustive on, one more each.
type judge struct {
	*model
	tally *tally.Tally

	candidates []share
	weights    []float32 // of the links
	pulls      []float32 // for each set and neighbour, Σ share × draw over the set
	odds       []float64 // for each set
	_          [64]byte
}

// setOf gives the candidates that set s holds, as bits.
func setOf(s int) uint64 {
	if s < 1<<exhaustive {
		return uint64(s)
	}
	return 1<<(s-1<<exhaustive+exhaustive+1) - 1
}

// setWith is the first set that holds candidate i. It holds no later one.
func setWith(i int) int {
	if i < exhaustive {
		return 1 << i
	}
	return 1<<exhaustive + i - exhaustive
}

// weigh works out the chance of each set of communities for v given its
// neighbours' shares, and from those v's own shares, which it writes to row.
func (j *judge) weigh(v int32, row []share, e *evidence) {
	own := j.seeds.Of(v)
	j.nominate(v, own)
	if len(own)+len(j.candidates) == 0 {
		return
	}
	degree, sets := j.Degree(v), setWith(len(j.candidates))
	j.measurePulls(v, own, sets)
	j.odds = list.Resize(j.odds, sets)
	for s := range sets {
		set := setOf(s)
		size := len(own) + bits.OnesCount64(set)
		if size == 0 || size > j.MaxCommunities {
			j.odds[s] = math.Inf(-1)
			continue
		}
		j.odds[s] = j.logCounts[size] + j.logLikelihood(j.pulls[s*degree:][:degree], size)
		for ; set != 0; set &= set - 1 {
			j.odds[s] += j.logSize[j.candidates[bits.TrailingZeros64(set)].Label]
		}
	}
	softmax(j.odds)

	chances := j.chances[int(v)*len(row):][:len(row)]
	clear(chances)
	for i, label := range own {
		row[i].Label, chances[i] = label, 1
	}
	for i, c := range j.candidates {
		row[len(own)+i].Label = c.Label
	}
	for s, chance := range j.odds {
		if chance == 0 {
			continue
		}
		set := setOf(s)
		size := len(own) + bits.OnesCount64(set)
		for i := range own {
			row[i].Amount += float32(chance) / float32(size)
		}
		for ; set != 0; set &= set - 1 {
			i := len(own) + bits.TrailingZeros64(set)
			row[i].Amount += float32(chance) / float32(size)
			chances[i] += float32(chance)
		}
		e.counts[size] += chance
		if chance > 1e-3 {
			e.stray += chance * j.stray(j.pulls[s*degree:][:degree], size)
			e.links += chance * j.strengths[v]
		}
	}
}

// nominate picks the labels that v's neighbours hold most of, other than its own.
func (j *judge) nominate(v int32, own []int32) {
	j.tallyNeighbours(v, j.tally)
	for _, label := range own {
		j.tally.Sums[label] = 0
	}
	j.candidates = j.tally.Drain(list.Resize(j.candidates, j.width-len(own)))
	j.weights = j.WeightsOf(v)
}

// measurePulls fills j.pulls, a row for each set and a column for each neighbour.
func (j *judge) measurePulls(v int32, own []int32, sets int) {
	degree := j.Degree(v)
	j.pulls = list.Resize(j.pulls, (sets+1)*degree)
	clear(j.pulls)
	// For now the tally's sums hold 1 + the set that each label goes to first;
	// other labels fall in a spare row before the sets.
	first := j.tally.Sums
	for _, label := range own {
		first[label] = 1
	}
	for i, c := range j.candidates {
		first[c.Label] = float32(1 + setWith(i))
	}
	for place, u := range j.Neighbours(v) {
		for _, s := range j.shares(u) {
			j.pulls[int(first[s.Label])*degree+place] += s.Amount * j.draws[s.Label].now
		}
		for _, s := range j.starts(u) {
			j.pulls[int(first[s.Label])*degree+place] += s.Amount * j.draws[s.Label].start
		}
	}
	for _, label := range own {
		first[label] = 0
	}
	for _, c := range j.candidates {
		first[c.Label] = 0
	}
	copy(j.pulls, j.pulls[degree:])
	pulls := func(s int) []float32 { return j.pulls[s*degree:][:degree] }
	// Sums of candidates come first, so that the own labels are added only once.
	for s := 3; s < sets; s++ {
		a, b := s&(s-1), s&-s
		if s >= 1<<exhaustive {
			a, b = s-1, s
		}
		if a != 0 {
			add(pulls(s), pulls(a), pulls(b))
		}
	}
	for s := 1; s < sets && len(own) > 0; s++ {
		add(pulls(s), pulls(s), pulls(0))
	}
}

func add(dst, a, b []float32) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

// logLikelihood is how much likelier a node's links are if it is in a set of
// the given size and pulls than if they ignore communities.
func (j *judge) logLikelihood(pulls []float32, size int) (total float64) {
	mixing, scale := j.mixing, (1-j.mixing)/float64(size)
	if j.weights != nil {
		for i, pull := range pulls {
			total += float64(j.weights[i]) * math.Log(mixing+scale*float64(pull))
		}
		return total
	}
	for run := range slices.Chunk(pulls, 30) { // each factor is below 1e10
		product := 1.0
		for _, pull := range run {
			product *= mixing + scale*float64(pull)
		}
		total += math.Log(product)
	}
	return total
}

// stray is the expected weight of a node's links that ignore communities.
func (j *judge) stray(pulls []float32, size int) (total float64) {
	mixing, scale := j.mixing, (1-j.mixing)/float64(size)
	for i, pull := range pulls {
		part := mixing / (mixing + scale*float64(pull))
		if j.weights != nil {
			part *= float64(j.weights[i])
		}
		total += part
	}
	return total
}

// softmax turns logarithms of odds into chances, dropping the negligible.
func softmax(odds []float64) {
	best, total := slices.Max(odds), 0.0
	for i, x := range odds {
		odds[i] = 0
		if x > best-16 {
			odds[i] = math.Exp(x - best)
		}
		total += odds[i]
	}
	for i := range odds {
		odds[i] /= total
	}
}
