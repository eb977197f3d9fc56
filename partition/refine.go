package partition

import (
	"math"
	"slices"

	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

const (
	tolerance   = 0.35 // the share of its inner links that a node will consider losing
	maxRounds   = 16
	maxIdle     = 3     // refinement ends after this many rounds in a row
	minProgress = 0.002 // that each lower the cut by less than this share
)

// refiner improves a split into k parts.
type refiner struct {
	*level
	*job
	part         []int32
	load         []int // each part's size
	floor, limit int   // moves keep a part at floor or more; balance caps it at limit
	pulls        []pull
	plans        []plan
	movedIn      []uint8 // the last round in which each node moved by choice
	saved        float64 // how far the cut has fallen
	undo         []move  // leads back to the best state seen
	queue        heap
	salt         uint32
}

// pull is how strongly a node is linked to its own part and to the strongest
// other. After a neighbour moves, rival is only an upper bound, which spares
// looking again at nodes that are sure to stay, hubs above all.
type pull struct {
	inside, rival float32
	to            int32 // the rival part, or stale
}

const stale = -1

// plan is the move that a node considers in a round.
type plan struct {
	gain float32
	to   int32
}

var noPlan = plan{gain: float32(math.Inf(-1))}

type move struct{ node, to int32 }

// refine lowers the cut by the Jet method (Gilbert, Madduri, Boman and
// Rajamanickam, 2024): move many nodes at once whatever the balance, restore
// the balance at least cost, and keep the best state seen.
func (j *job) refine(l *level, part []int32, k int) error {
	n := l.Nodes()
	r := &refiner{
		level: l, job: j, part: part, load: make([]int, k),
		floor: max(1, l.total/k/2), limit: sizeLimit(l.total, k),
		pulls: make([]pull, n), plans: make([]plan, n), movedIn: make([]uint8, n),
		queue: heap{place: make([]int32, n)}, salt: uint32(j.draw()),
	}
	cut, err := r.survey()
	if err != nil {
		return err
	}
	r.fillEmpty()
	r.rebalance()
	best, bestExcess := r.saved, r.excess()
	r.undo = r.undo[:0]
	// Rounds count from 2, so that no node seems to have moved in the one before.
	for round, idle := uint8(2), 0; round < maxRounds+2 && idle < maxIdle; round++ {
		moves, err := r.propose(round)
		if err != nil {
			return err
		}
		for _, m := range moves {
			if r.load[part[m.node]]-int(l.sizes[m.node]) >= r.floor {
				r.move(m.node, m.to)
				r.movedIn[m.node] = round
			}
		}
		r.rebalance()
		if idle++; r.saved-best > (cut-best)*minProgress {
			idle = 0
		}
		if excess := r.excess(); excess < bestExcess || excess == bestExcess && r.saved >= best {
			best, bestExcess, r.undo = r.saved, excess, r.undo[:0]
		}
	}
	for _, m := range slices.Backward(r.undo) {
		part[m.node] = m.to
	}
	return j.ctx.Err()
}

// survey finds every part's load and every node's pull, and returns the cut.
func (r *refiner) survey() (float64, error) {
	for v, p := range r.part {
		r.load[p] += int(r.sizes[v])
	}
	block := r.block(1 << 15)
	cuts := make([]float64, parallel.Blocks(r.Nodes(), block))
	err := r.each(r.Nodes(), block, len(r.load), func(t *tally.Tally, lo, hi int) {
		var cut float64
		for v := lo; v < hi; v++ {
			cut += float64(r.measure(t, int32(v)))
		}
		cuts[lo/block] = cut
	})
	var cut float64
	for _, c := range cuts {
		cut += c / 2
	}
	return cut, err
}

// measure makes v's pull exact and returns the weight of its cut links.
func (r *refiner) measure(t *tally.Tally, v int32) (cut float32) {
	t.AddLabels(r.part, r.Neighbours(v), r.WeightsOf(v))
	to, salt := r.part[v], r.salt+uint32(v)*0x632be5ab
	inside, best := t.Take(to), rank(0, 1<<32-1)
	for _, p := range t.Release() {
		w := t.Take(p)
		cut += w
		if now := rank(w, scramble(p, salt)); now > best {
			to, best = p, now
		}
	}
	r.pulls[v] = pull{inside, math.Float32frombits(uint32(best >> 32)), to}
	return cut
}

// propose picks a round's moves. A node considers moving if that loses little,
// and goes ahead if it loses nothing once all neighbours with more to gain have
// moved.
func (r *refiner) propose(round uint8) ([]move, error) {
	n, block := r.Nodes(), r.block(1<<15)
	lists := make([][]move, parallel.Blocks(n, block))
	err := r.each(n, block, len(r.load), func(t *tally.Tally, lo, hi int) {
		var moves []move
		for v := int32(lo); v < int32(hi); v++ {
			r.plans[v] = noPlan
			p := &r.pulls[v]
			if p.rival <= (1-tolerance)*p.inside || r.movedIn[v] == round-1 {
				continue
			}
			if p.to == stale {
				r.measure(t, v)
			}
			if p.rival > (1-tolerance)*p.inside {
				r.plans[v] = plan{p.rival - p.inside, p.to}
				moves = append(moves, move{v, p.to})
			}
		}
		lists[lo/block] = moves
	})
	if err != nil {
		return nil, err
	}
	err = r.each(len(lists), 1, 0, func(_ *tally.Tally, b, _ int) {
		lists[b] = slices.DeleteFunc(lists[b], r.loses)
	})
	return slices.Concat(lists...), err
}

// loses tells whether m raises the cut, supposing that the plans with more gain
// are carried out first.
func (r *refiner) loses(m move) bool {
	v := m.node
	from, mine := r.part[v], r.plans[v].gain
	var gain float32
	for at := r.Offsets[v]; at < r.Offsets[v+1]; at++ {
		u := r.Targets[at]
		p := r.part[u]
		if theirs := r.plans[u]; theirs.gain > mine || theirs.gain == mine && u < v {
			p = theirs.to
		}
		gain += r.Weight(at) * float32(same(p, m.to)-same(p, from))
	}
	return gain < 0
}

// same is 1 or 0, and compiles without a branch.
func same(a, b int32) int32 {
	if a == b {
		return 1
	}
	return 0
}

// move puts v in another part and updates the pulls around it.
func (r *refiner) move(v, to int32) {
	from := r.part[v]
	var left, joined float32
	for at := r.Offsets[v]; at < r.Offsets[v+1]; at++ {
		u, w := r.Targets[at], r.Weight(at)
		inFrom, inTo := w*float32(same(r.part[u], from)), w*float32(same(r.part[u], to))
		p := &r.pulls[u]
		*p = pull{p.inside + inTo - inFrom, p.rival + w - inTo, stale}
		left, joined = left+inFrom, joined+inTo
	}
	r.pulls[v] = pull{joined, max(left, r.pulls[v].rival), stale}
	r.part[v] = to
	r.load[from] -= int(r.sizes[v])
	r.load[to] += int(r.sizes[v])
	r.saved += float64(joined) - float64(left)
	r.undo = append(r.undo, move{v, from})
}
