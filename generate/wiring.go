package generate

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/kith/kith/graph"
)

// wiring joins link ends at random, without loops or repeats, so that every
// node gets the degree that was planned for it.
type wiring struct {
	rng        *rand.Rand
	neighbours [][]int32
}

func newWiring(rng *rand.Rand, degrees []int32) *wiring {
	w := &wiring{rng, make([][]int32, len(degrees))}
	total := 0
	for _, d := range degrees {
		total += int(d)
	}
	block := make([]int32, total)
	for v, d := range degrees {
		w.neighbours[v], block = block[:0:d], block[d:]
	}
	return w
}

// join pairs up ends, adds the links to out, and returns how many it could not make.
func (w *wiring) join(ctx context.Context, out *graph.Builder, ends []int32, barred func(u, v int32) bool) (lost int) {
	shuffle(w.rng, ends)
	allowed := func(u, v int32) bool { return u != v && !w.linked(u, v) && !barred(u, v) }
	made := ends[:0] // in pairs; it never catches up with the ends still to be read
	// Failures are dear, so once they are the rule the rest are given up.
	for i := 0; i+1 < len(ends) && lost <= 1000+i/4 && (i%4096 != 0 || ctx.Err() == nil); i += 2 {
		u, v := ends[i], ends[i+1]
		// If u cannot have v, it takes an end of an earlier link, whose other
		// end is then left to try v.
		for tries := 0; tries < 200 && len(made) > 0 && !allowed(u, v); tries++ {
			if at := w.rng.IntN(len(made)); allowed(u, made[at]) {
				w.unlink(made[at], made[at^1])
				w.link(u, made[at])
				u, made[at^1] = made[at^1], u
			}
			u, v = v, u
		}
		if !allowed(u, v) {
			lost++
			continue
		}
		w.link(u, v)
		made = append(made, u, v)
	}
	for i := 0; i < len(made); i += 2 {
		out.Add(made[i], made[i+1])
	}
	return (len(ends) - len(made)) / 2
}

func (w *wiring) linked(u, v int32) bool {
	if len(w.neighbours[u]) > len(w.neighbours[v]) {
		u, v = v, u
	}
	return slices.Contains(w.neighbours[u], v)
}

func (w *wiring) link(u, v int32) {
	w.neighbours[u], w.neighbours[v] = append(w.neighbours[u], v), append(w.neighbours[v], u)
}

func (w *wiring) unlink(u, v int32) {
	w.neighbours[u] = slices.DeleteFunc(w.neighbours[u], func(x int32) bool { return x == v })
	w.neighbours[v] = slices.DeleteFunc(w.neighbours[v], func(x int32) bool { return x == u })
}
