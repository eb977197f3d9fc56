package overlap

import (
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
)

// members turns the model's chances into memberships.
func (m *model) members() *cover.Cover {
	starters := make([]float32, len(m.size))
	for v := range int32(m.Nodes()) {
		for _, s := range m.starts(v) {
			if !s.IsEmpty() {
				starters[s.Label]++
			}
		}
	}
	tallies := tally.ForWorkers(m.Threads, len(m.size))
	return m.linkedOnly(m.collect(m.seeds.Names, m.Threads, func(worker int, v int32, members []share) []share {
		t := &tallies[worker]
		t.Warm(m.state, m.Neighbours(v))
		if own := m.seeds.Of(v); len(own) >= m.MaxCommunities {
			for _, label := range own {
				members = append(members, share{Label: label, Amount: 1})
			}
		} else {
			members = m.likely(v, list.Resize(members, m.MaxCommunities), t)
			members = m.drawn(v, members, t)
			members = m.surrounded(v, members, starters, t)
		}
		if len(members) > 1 {
			m.lean(v, members, t)
		}
		return members
	}))
}

// linkedOnly takes from each node the communities that none of its neighbours is
// in: the model also gives it those that they only lean towards. A node that has
// no others follows its best-linked neighbour.
func (m *model) linkedOnly(c *cover.Cover) *cover.Cover {
	const mostRounds = 4 // one change seldom causes another
	isFounded := func(v, label int32) bool {
		return slices.Contains(m.seeds.Of(v), label) || slices.ContainsFunc(m.Neighbours(v), func(u int32) bool { return slices.Contains(c.Of(u), label) })
	}
	isAmiss := func(v int32) bool {
		return slices.ContainsFunc(c.Of(v), func(label int32) bool { return !isFounded(v, label) })
	}
	for round := 0; round < mostRounds && slices.ContainsFunc(c.Assigned(), isAmiss); round++ {
		c = m.collect(c.Names, m.Threads, func(_ int, v int32, members []share) []share {
			for at := c.Offsets[v]; at < c.Offsets[v+1]; at++ {
				if isFounded(v, c.Communities[at]) {
					members = append(members, share{Label: c.Communities[at], Amount: c.Strength(at)})
				}
			}
			if len(members) > 0 || !c.Has(v) {
				return members
			}
			guide := v
			for _, u := range m.Neighbours(v) {
				if c.Has(u) && (guide == v || m.Degree(u) > m.Degree(guide)) {
					guide = u
				}
			}
			if isAmiss(guide) && guide > v { // two that followed each other would trade places
				guide = v
			}
			return append(members, share{Label: c.Of(guide)[0], Amount: 1})
		})
	}
	return c
}

// likely fills room with v's likeliest community and each other that it has a
// fair chance of being in.
func (m *model) likely(v int32, room []share, t *tally.Tally) []share {
	const fairChance = 0.4
	row, chances := m.shares(v), m.chances[int(v)*m.width:]
	best := tally.Largest(row)
	for i, s := range row {
		if !s.IsEmpty() && (s == best || chances[i] >= fairChance) {
			t.Add(s.Label, s.Amount)
		}
	}
	return t.Drain(room)
}

// The model expects a node to divide its links evenly, so it misses a minor
// community beside a major one. drawn and surrounded add the clear cases, as far
// as the cap allows, with a token share that lean then raises.

// drawn adds each community that takes about three of v's links, a twelfth of
// them, and ten times as many as chance would give it. It gains 0.7 points
// of overlapping NMI on Amazon's product categories, and changes no other graph.
func (m *model) drawn(v int32, shares []share, t *tally.Tally) []share {
	const minLinks, minPart, minLift = 2.5, 1.0 / 12, 10
	for _, u := range m.Neighbours(v) {
		t.AddRow(m.shares(u), 1)
	}
	degree, room := float64(m.Degree(v)), [12]share{}
	for _, s := range t.Drain(room[:]) {
		if float64(s.Amount) >= max(minLinks, degree*minPart, degree*minLift*m.volumes[s.Label]/m.volume) {
			shares = m.withToken(shares, s.Label)
		}
	}
	return shares
}

// surrounded adds each community in which nearly all who started are v's neighbours.
// A link below the mean weight counts in part. It gains up to 4 points on Facebook's circles.
func (m *model) surrounded(v int32, shares []share, starters []float32, t *tally.Tally) []share {
	const nearlyAll = 0.8
	for at := m.Offsets[v]; at < m.Offsets[v+1]; at++ {
		for _, s := range m.starts(m.Targets[at]) {
			t.Add(s.Label, min(1, m.Weight(at))*float32(list.OneIf(!s.IsEmpty())))
		}
	}
	for _, label := range t.Seen() {
		if others := starters[label] - float32(list.OneIf(holds(m.starts(v), label))); t.Sums[label] >= max(2, nearlyAll*others) {
			shares = m.withToken(shares, label)
		}
	}
	t.Clear()
	return shares
}

func (m *model) withToken(shares []share, label int32) []share {
	if len(shares) == m.MaxCommunities || holds(shares, label) {
		return shares
	}
	return append(shares, share{Label: label, Amount: 0.01})
}

// lean moves one node's strengths from the model's near-even split towards the
// split of its links, the further the more links it has. As in the model, a link
// into a small community tells more than one into a large one.
func (m *model) lean(v int32, members []share, t *tally.Tally) {
	const modelLinks = 10 // how many links the model's split counts for
	m.tallyNeighbours(v, t)
	var links, evidence float32
	for _, s := range members {
		links += t.Sums[s.Label]
		t.Sums[s.Label] *= float32(math.Log1p(float64(m.draws[s.Label].now)))
		evidence += t.Sums[s.Label]
	}
	normalise(members)
	for i, s := range members {
		members[i].Amount = modelLinks*s.Amount + links*t.Sums[s.Label]/max(evidence, 1e-30)
	}
	t.Clear()
}
