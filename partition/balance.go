package partition

import (
	"math"

	"github.com/kith/kith/internal/base/tally"
)

// followerDegree is the highest degree at which a node is looked at again each
// time rebalancing evicts a neighbour. For a hub that would take quadratic time.
const followerDegree = 16

// excess is by how many input nodes the parts exceed their limit, in all.
func (r *refiner) excess() (sum int) {
	for _, load := range r.load {
		sum += max(0, load-r.limit)
	}
	return sum
}

// fillEmpty gives each empty part the loosest node that another can spare.
func (r *refiner) fillEmpty() {
	queued := false
	for p := range int32(len(r.load)) {
		if r.load[p] == 0 && !queued {
			for v, pull := range r.pulls {
				r.queue.set(int32(v), -pull.inside)
			}
			queued = true
		}
		for r.load[p] == 0 && !r.queue.empty() {
			if v := r.queue.pop().node; r.load[r.part[v]] > int(r.sizes[v]) {
				r.move(v, p)
			}
		}
	}
	r.queue.reset()
}

// rebalance moves nodes out of parts that are over the limit, those that lose
// least for their size first. It always succeeds when every node has size 1.
func (r *refiner) rebalance() {
	if r.excess() == 0 {
		return
	}
	t := r.tallies[0].Reserve(len(r.load))
	roomiest := heap{place: make([]int32, len(r.load))}
	for p, load := range r.load {
		roomiest.set(int32(p), float32(r.limit-load))
	}
	for breadth := 3; r.excess() > 0 && r.ctx.Err() == nil; breadth *= 8 {
		all := r.shortlist(breadth)
		for !r.queue.empty() {
			e := r.queue.pop()
			v, from := e.node, r.part[e.node]
			if r.load[from] <= r.limit || r.load[from] == int(r.sizes[v]) {
				continue
			}
			to, gain := r.refuge(t, v, roomiest.entries[0].node)
			if to == from {
				continue
			}
			if gain < e.gain && !r.queue.empty() && gain < r.queue.entries[0].gain {
				r.queue.set(v, gain)
				continue
			}
			r.move(v, to)
			roomiest.set(from, float32(r.limit-r.load[from]))
			roomiest.set(to, float32(r.limit-r.load[to]))
			if r.load[from] > r.limit {
				for _, u := range r.Neighbours(v) {
					if r.part[u] == from && r.Degree(u) <= followerDegree {
						r.queue.set(u, r.hope(u))
					}
				}
			}
		}
		if all {
			return
		}
	}
}

// hope is an upper bound on what moving v gains for each input node in it.
func (r *refiner) hope(v int32) float32 {
	return (r.pulls[v].rival - r.pulls[v].inside) / float32(r.sizes[v])
}

// shortlist queues the most promising nodes of each overfull part, breadth
// times as many as must leave, and tells whether that was all of them.
func (r *refiner) shortlist(breadth int) (all bool) {
	// Each part's queue of kept nodes has the least promising on top.
	kept, wanted := make([]heap, len(r.load)), make([]int, len(r.load))
	bar := make([]float32, len(r.load))
	for p, load := range r.load {
		kept[p].place, wanted[p] = r.queue.place, breadth*(load-r.limit)+breadth*r.total/r.Nodes()
		bar[p] = float32(math.Inf(1))
		if load > r.limit {
			bar[p] = -bar[p]
		}
	}
	all = true
	for v, p := range r.part {
		hope := r.hope(int32(v))
		if hope <= bar[p] {
			continue
		}
		h := &kept[p]
		h.set(int32(v), -hope)
		wanted[p] -= int(r.sizes[v])
		for wanted[p]+int(r.sizes[h.entries[0].node]) <= 0 {
			wanted[p] += int(r.sizes[h.pop().node])
		}
		if wanted[p] <= 0 {
			bar[p], all = -h.entries[0].gain, false
		}
	}
	for p := range kept {
		for _, e := range kept[p].entries {
			r.queue.place[e.node] = 0
			r.queue.set(e.node, -e.gain)
		}
	}
	return all
}

// refuge finds the part with room to which v is most heavily linked, or else
// spare, and the gain for each input node in v. It is v's own if none has room.
func (r *refiner) refuge(t *tally.Tally, v, spare int32) (to int32, gain float32) {
	t.AddLabels(r.part, r.Neighbours(v), r.WeightsOf(v))
	to, size := r.part[v], int(r.sizes[v])
	inside, best := t.Take(to), float32(0)
	if r.load[spare]+size <= r.limit {
		to = spare
	}
	for _, p := range t.Release() {
		if w := t.Take(p); w > best && r.load[p]+size <= r.limit {
			to, best = p, w
		}
	}
	return to, (best - inside) / float32(size)
}
