package partition

import "slices"

const (
	bisectNodes  = 60 // the size of the graph on which splits are tried
	bisectTries  = 6
	bisectPasses = 4
)

// bisect splits a weighted level into sides 0 and 1 of limited size: it shrinks
// the level, keeps the best of several splits, and improves that on the way back.
func (j *job) bisect(l *level, limits [2]int) ([]int32, error) {
	levels, err := j.coarsen(l, bisectNodes)
	if err != nil {
		return nil, err
	}
	b := newBisection(l.Nodes())
	var side []int32
	var best score
	smallest := levels[len(levels)-1]
	for try := range bisectTries {
		b.start(smallest, make([]int32, smallest.Nodes()), limits)
		b.grow(int32(j.draw() % uint64(smallest.Nodes())))
		b.improve()
		if try == 0 || b.score().beats(best) {
			side, best = b.side, b.score()
		}
	}
	for _, l := range slices.Backward(levels[:len(levels)-1]) {
		b.start(l, l.project(side), limits)
		b.improve()
		side = b.side
	}
	return side, j.ctx.Err()
}

// bisection is a split in two that is being improved.
type bisection struct {
	*level
	side         []int32
	gain         []float32 // how much the cut falls if a node changes side
	strength     []float32
	locked       []bool
	load, limits [2]int
	cut          float64
	queues       [2]heap
	moves        []int32
}

// score is what makes one bisection better than another, in order.
type score struct {
	excess int
	cut    float64
}

func (s score) beats(other score) bool {
	return s.excess < other.excess || s.excess == other.excess && s.cut < other.cut
}

func (b *bisection) score() score {
	return score{max(0, b.load[0]-b.limits[0], b.load[1]-b.limits[1]), b.cut}
}

func newBisection(n int) *bisection {
	place := make([]int32, n) // a node is in one queue at most
	return &bisection{
		gain: make([]float32, n), strength: make([]float32, n), locked: make([]bool, n),
		queues: [2]heap{{place: place}, {place: place}},
	}
}

func (b *bisection) start(l *level, side []int32, limits [2]int) {
	leeway := l.leeway()
	b.limits = [2]int{limits[0] + leeway, limits[1] + leeway}
	b.level, b.side, b.load, b.cut = l, side, [2]int{}, 0
	for v, s := range side {
		var all, across float32
		for at := l.Offsets[v]; at < l.Offsets[v+1]; at++ {
			all += l.Weights[at]
			across += l.Weights[at] * float32(side[l.Targets[at]]^s)
		}
		b.gain[v], b.strength[v] = 2*across-all, all
		b.load[s] += int(l.sizes[v])
		b.cut += float64(across) / 2
	}
}

// flip moves v to the other side, and can queue the neighbours free to follow.
func (b *bisection) flip(v int32, queue bool) {
	from := b.side[v]
	b.side[v] = 1 - from
	b.load[from] -= int(b.sizes[v])
	b.load[1-from] += int(b.sizes[v])
	b.cut -= float64(b.gain[v])
	b.gain[v] = -b.gain[v]
	weights := b.Weights[b.Offsets[v]:b.Offsets[v+1]]
	for i, u := range b.Neighbours(v) {
		b.gain[u] += weights[i] * float32(2-4*(b.side[u]^from))
		if queue && !b.locked[u] {
			b.queues[b.side[u]].set(u, b.gain[u])
		}
	}
}

// grow fills side 1 greedily, starting from a node and going on to the
// following ones whenever it runs out of neighbours.
func (b *bisection) grow(next int32) {
	n := int32(b.Nodes())
	for tried := int32(0); tried < n && b.limits[0]-b.load[0] < b.limits[1]-b.load[1]; tried++ {
		for b.locked[next] {
			next = (next + 1) % n
		}
		v := next
		if !b.queues[0].empty() {
			v = b.queues[0].pop().node
		}
		b.locked[v] = true
		if b.load[1]+int(b.sizes[v]) <= b.limits[1] {
			b.flip(v, true)
		}
	}
	b.release()
}

func (b *bisection) release() {
	b.queues[0].reset()
	b.queues[1].reset()
	clear(b.locked[:b.Nodes()])
}

// improve runs passes of Fiduccia and Mattheyses (1982): move the best node
// from the fuller side again and again, then return to the best state seen.
func (b *bisection) improve() {
	patience := min(max(b.Nodes()/16, 8), 100)
	for range bisectPasses {
		before := b.score()
		for v, s := range b.side {
			if b.gain[v] > -b.strength[v] || b.strength[v] == 0 || b.load[s] > b.limits[s] {
				b.queues[s].set(int32(v), b.gain[v])
			}
		}
		best, kept := before, 0
		for b.moves = b.moves[:0]; len(b.moves) < kept+patience; {
			from := b.source()
			if b.queues[from].empty() {
				break
			}
			v := b.queues[from].pop().node
			b.locked[v] = true
			b.flip(v, true)
			b.moves = append(b.moves, v)
			if now := b.score(); now.beats(best) {
				best, kept = now, len(b.moves)
			}
		}
		for _, v := range b.moves[kept:] {
			b.flip(v, false)
		}
		b.release()
		if best.excess == before.excess && best.cut >= before.cut*0.995 {
			return
		}
	}
}

// source is the side to move from: the fuller one, unless the other offers a
// better move that fits.
func (b *bisection) source() int {
	fuller := 0
	if b.limits[1]-b.load[1] < b.limits[0]-b.load[0] {
		fuller = 1
	}
	if mine, other := &b.queues[fuller], &b.queues[1-fuller]; !other.empty() {
		top := other.entries[0]
		if b.load[fuller]+int(b.sizes[top.node]) <= b.limits[fuller] && (mine.empty() || top.gain > mine.entries[0].gain) {
			return 1 - fuller
		}
	}
	return fuller
}
