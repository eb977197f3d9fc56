package overlap

import (
	"context"
	"math"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// schedule bounds the number of sweeps. More lose on real graphs, where
// communities drift. So beyond the least they go on only while the last one moved
// over restless of all shares, as it does where communities are faint.
type schedule struct{ least, most int }

var seededSweeps, unseededSweeps = schedule{3, 8}, schedule{5, 5}

// Without the further sweeps, LFR at mixing 0.65 with one seed a community loses 17 points of overlapping NMI.
const restless = 0.03

// A node shows its neighbours partly where it started, which keeps communities
// from drifting where the model fits badly. That gains 1 to 3 points of overlapping
// NMI on e-mail and Facebook graphs, and costs 5 on faint planted ones.
// That part draws them no more than a community with 1/startLimit of the links would.
// Otherwise a hub's stray start in a tiny community pulls its other neighbours there.
const startWeight, startLimit = 0.2, 100

// rounds is the number of interleaved groups in which a sweep takes the nodes.
// Within a group all are updated at once, which lets threads share the work;
// each group sees the earlier ones' results, which makes it settle faster.
const rounds = 8

// model explains the links by the memberships: a node is in a set of
// communities and divides its links evenly between them, except for a share
// that goes anywhere. Refinement is mean-field inference in that model.
type model struct {
	network
	settings
	seeds *cover.Cover // may have no members

	width   int       // how many communities a node weighs at once
	state   table     // for each node, its shares and then its starts, which are read together
	chances []float32 // for each of a node's shares, the chance that it is a member

	strengths     []float64
	volume        float64   // the sum of strengths
	volumes, size []float64 // of each community
	draws         []draw    // of each community
	logSize       []float64 // of each community's share of the nodes
	mixing        float64   // the share of links that ignore communities
	logCounts     []float64 // the prior weight of being in so many communities
}

// draw is what a neighbour's share of a community counts for, now and at the
// start. A link into a small community is less likely to be chance.
type draw struct{ now, start float32 }

func newModel(net network, seeds *cover.Cover, s settings) *model {
	labels := len(seeds.Names)
	m := &model{
		network: net, settings: s, seeds: seeds, mixing: 0.5,
		width:     min(max(s.MaxCommunities, exhaustive), max(labels, 1)),
		strengths: make([]float64, net.Nodes()),
		volumes:   make([]float64, labels), size: make([]float64, labels),
		draws: make([]draw, labels), logSize: make([]float64, labels),
	}
	m.state, m.chances = tally.NewTable(net.Nodes(), 2*m.width), make([]float32, net.Nodes()*m.width)
	for v := range m.strengths {
		m.strengths[v] = net.Strength(int32(v))
		m.volume += m.strengths[v]
	}
	counts := make([]float64, m.width+1)
	for r := range counts {
		counts[r] = math.Pow(0.2, float64(r-1))
	}
	m.setCounts(counts)
	return m
}

// shares is the expected part of v's links in each of its communities.
func (m *model) shares(v int32) []share { return m.state.Row(int(v))[:m.width] }

// starts is what v's shares were before the first sweep.
func (m *model) starts(v int32) []share { return m.state.Row(int(v))[m.width:] }

// setCounts takes the relative numbers of nodes in 0, 1, 2... communities. A
// set of r communities can be drawn in r! orders.
func (m *model) setCounts(counts []float64) {
	m.logCounts = counts
	for r, count := range counts {
		orders, _ := math.Lgamma(float64(r + 1))
		m.logCounts[r] = math.Log(count) + orders
	}
}

// startFromLinks starts each node at the votes of its links, and a seed at its labels.
func (m *model) startFromLinks(ballots []ballot) {
	parallel.For(len(ballots), m.Nodes(), m.block(), func(worker, lo, hi int) {
		for v := int32(lo); v < int32(hi); v++ {
			if m.seeds.Has(v) {
				continue
			}
			row := m.shares(v)
			for i, vote := range list.First(ballots[worker].count(v), m.width) {
				row[i] = share{Label: vote.label, Amount: float32(vote.weight)}
			}
			normalise(row)
		}
	})
	m.startFromMembers(m.seeds)
}

func (m *model) startFromMembers(members *cover.Cover) {
	for _, v := range members.Assigned() {
		row, own := m.shares(v), members.Of(v)
		for i, label := range own[:min(len(own), len(row))] {
			row[i] = share{Label: label, Amount: 1 / float32(len(own))}
		}
	}
}

// refine makes its sweeps and returns the memberships.
func (m *model) refine(ctx context.Context, plan schedule) (*cover.Cover, error) {
	groups := make([][]int32, rounds+1) // the seeds go first
	for v := range int32(m.Nodes()) {
		copy(m.starts(v), m.shares(v))
		m.book(v, 1)
		switch {
		case len(m.seeds.Of(v)) >= m.MaxCommunities: // nothing is left to decide
		case m.seeds.Has(v):
			groups[0] = append(groups[0], v)
		default:
			groups[1+v%rounds] = append(groups[1+v%rounds], v)
		}
	}
	tallies, judges := tally.ForWorkers(m.Threads, len(m.size)), make([]judge, m.Threads)
	for i := range judges {
		judges[i] = judge{model: m, tally: &tallies[i]}
	}
	sweeps := plan.least
	for sweep := 0; sweep < sweeps; sweep++ {
		m.Progress.Report("refining", sweep, sweeps)
		total := evidence{counts: make([]float64, len(m.logCounts))}
		for _, nodes := range groups {
			if err := m.update(ctx, nodes, judges, &total); err != nil {
				return nil, err
			}
		}
		if total.links > 0 {
			m.mixing = min(max(total.stray/total.links, 0.05), 0.9)
		}
		for r := range total.counts {
			total.counts[r] += 0.001
		}
		m.setCounts(total.counts)
		if total.moved > restless*float64(m.Nodes()) {
			sweeps = min(max(sweeps, sweep+2), plan.most)
		}
	}
	m.Progress.Report("refining", sweeps, sweeps)
	return m.members(), nil
}

// book adds v's shares to its communities' totals, or with sign -1 takes them off.
func (m *model) book(v int32, sign float64) {
	for _, s := range m.shares(v) {
		if s.Amount > 0 {
			m.volumes[s.Label] += sign * float64(s.Amount) * m.strengths[v]
			m.size[s.Label] += sign * float64(s.Amount)
		}
	}
}

// evidence is what a sweep learns about the model's parameters.
type evidence struct {
	links, stray float64 // link weight seen, and how much of it ignores communities
	counts       []float64
	moved        float64 // how many nodes' worth of shares changed community
}

// update gives all the nodes their new shares at once.
func (m *model) update(ctx context.Context, nodes []int32, judges []judge, total *evidence) error {
	for c := range m.size {
		rarity := float32(1 / max(m.volumes[c]/max(m.volume, 1), 1e-9))
		m.draws[c] = draw{(1 - startWeight) * rarity, startWeight * min(rarity, startLimit)}
		m.logSize[c] = math.Log(max(m.size[c]/float64(m.Nodes()), 1e-9))
	}
	next, block := tally.NewTable(len(nodes), m.width), m.block()
	found := make([]evidence, parallel.Blocks(len(nodes), block))
	err := parallel.Try(ctx, m.Threads, len(nodes), block, func(worker, lo, hi int) error {
		e := evidence{counts: make([]float64, len(total.counts))}
		for i := lo; i < hi; i++ {
			if (i-lo)%32 == 0 {
				for _, v := range nodes[i:min(i+32, hi)] {
					judges[worker].tally.Warm(m.state, m.Neighbours(v))
				}
			}
			judges[worker].weigh(nodes[i], next.Row(i), &e)
		}
		found[lo/block] = e
		return nil
	})
	if err != nil {
		return err
	}
	for i, v := range nodes {
		total.moved += gained(m.shares(v), next.Row(i))
		m.book(v, -1)
		copy(m.shares(v), next.Row(i))
		m.book(v, 1)
	}
	for _, e := range found {
		total.links += e.links
		total.stray += e.stray
		for r, count := range e.counts {
			total.counts[r] += count
		}
	}
	return nil
}

func (m *model) tallyNeighbours(v int32, t *tally.Tally) {
	for at := m.Offsets[v]; at < m.Offsets[v+1]; at++ {
		t.AddRow(m.shares(m.Targets[at]), m.Weight(at))
	}
}
