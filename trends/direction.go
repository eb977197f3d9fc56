package trends

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/kith/kith/internal/base/list"
)

// Direction says whether a community's share of the events has changed by more
// than chance. Shares are compared, since nearly every count grows with a field.
type Direction string

// The directions.
const (
	Rising  Direction = "rising"
	Falling Direction = "falling"
	Steady  Direction = "steady" // or too small to tell
)

const (
	// falseShare is the share of the named changes that may be chance (Benjamini and Hochberg, 1995).
	falseShare = 0.05
	// leastRatio keeps a large collection from naming every slight change.
	leastRatio = 1.25
)

// Moving lists the communities of a direction, the largest change of share first.
func (r *Trends) Moving(direction Direction) []Community {
	moving := slices.DeleteFunc(slices.Clone(r.Communities), func(c Community) bool { return c.Trend != direction })
	slices.SortStableFunc(moving, func(a, b Community) int {
		return cmp.Compare(math.Abs(b.RecentShare-b.EarlierShare), math.Abs(a.RecentShare-a.EarlierShare))
	})
	return moving
}

// recentFrom gives the year from which the events come nearest to a third of
// all, or 0 if there are not two years.
func recentFrom(byYear []int) (from int) {
	total, later, gap := sum(byYear), 0, math.MaxInt
	for year, count := range slices.Backward(byYear) {
		later += count
		if miss := max(3*later-total, total-3*later); count > 0 && later < total && miss < gap {
			from, gap = year, miss
		}
	}
	return from
}

// judge sets the shares and directions, given each community's recent events and those of all.
func (r *Trends) judge(recent []int, allEarlier, allRecent int) {
	var tested []int32
	chances := make([]float64, len(recent))
	for i := range r.Communities {
		c := &r.Communities[i]
		c.EarlierShare, c.RecentShare = float64(c.Total-recent[i])/float64(allEarlier), float64(recent[i])/float64(allRecent)
		// Communities too small to reach the threshold would only raise the bar for the others.
		if chanceOf(min(c.Total, allRecent), c.Total, allRecent, allEarlier) <= falseShare {
			tested, chances[i] = append(tested, int32(i)), chanceOf(recent[i], c.Total, allRecent, allEarlier)
		}
	}
	for rank, i := range list.SortDown(tested, func(i int32) float64 { return chances[i] }) {
		if chances[i]*float64(len(tested)) > falseShare*float64(len(tested)-rank) {
			continue
		}
		for _, i := range tested[rank:] {
			switch c := &r.Communities[i]; {
			case c.RecentShare >= leastRatio*c.EarlierShare:
				c.Trend = Rising
			case c.EarlierShare >= leastRatio*c.RecentShare:
				c.Trend = Falling
			}
		}
		return
	}
}

// chanceOf is Fisher's exact test, as twice the smaller tail: the chance of a
// count of recent events as uneven as this one, among so many drawn at random.
func chanceOf(recent, drawn, allRecent, allEarlier int) float64 {
	ways := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	var below, above float64
	for k := max(drawn-allEarlier, 0); k <= min(drawn, allRecent); k++ {
		p := math.Exp(ways(allRecent, k) + ways(allEarlier, drawn-k) - ways(allRecent+allEarlier, drawn))
		if k <= recent {
			below += p
		}
		if k >= recent {
			above += p
		}
	}
	return min(2*below, 2*above, 1)
}
