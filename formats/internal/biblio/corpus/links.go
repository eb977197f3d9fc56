package corpus

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/parallel"
)

// Where there are more than about linkBudget links, each node keeps only its
// strongest, and at least leastLinks. Nearly all the rest are a single shared
// reference, and half a million papers would have a billion.
const linkBudget, leastLinks = 10_000_000, 5

// neighbour has a node above the bits of a weight, since plain numbers sort fastest.
type neighbour uint64

func (n neighbour) node() int32 { return int32(n >> 32) }

func (n neighbour) weight() float32 { return math.Float32frombits(uint32(n)) }

// link joins the nodes that share a list of at most limit. Counting is
// fractional (Newman, 2001; Perianes-Rodriguez, Waltman and van Eck, 2016): a
// list of n, before any cut, gives each pair 1/(n-1).
func (c *Collection) link(ctx context.Context, b *dataset.Builder, lists [][]int32, size func(list int) int, limit int) error {
	nodes, pairs := b.Nodes(), 0
	lists = slices.Clone(lists)
	weights := make([]float32, len(lists))
	for i, list := range lists {
		if len(list) < 2 || len(list) > limit {
			lists[i] = nil
		} else {
			weights[i], pairs = 1/float32(size(i)-1), pairs+len(list)*(len(list)-1)
		}
	}
	most := nodes
	if c.Kind != Authors && pairs > 2*linkBudget {
		most = max(linkBudget/nodes, leastLinks)
	}
	if err := c.Afford(8 * int64(min(pairs, most*nodes))); err != nil {
		return err
	}
	rows, trimmed, err := neighbours(ctx, lists, weights, nodes, most, c.Threads)
	if err != nil {
		return err
	}
	if trimmed {
		c.notef("The network is large, so each node keeps its %d strongest links, and those that others keep to it; --min-count makes it smaller.", most)
	}
	for u, row := range rows {
		for _, n := range row {
			switch v := n.node(); {
			case int(v) < u && (!trimmed || has(rows[v], int32(u))):
			case c.Unweighted:
				b.Connect(int32(u), v, 0)
			default:
				b.Connect(int32(u), v, n.weight())
			}
		}
	}
	return ctx.Err()
}

func has(row []neighbour, v int32) bool {
	at, _ := slices.BinarySearch(row, neighbour(v)<<32)
	return at < len(row) && row[at].node() == v
}

// neighbours gives each node's strongest, in ascending order, a row at a time
// (Gustavson, 1978), so that the pairs are never all held.
func neighbours(ctx context.Context, lists [][]int32, weights []float32, nodes, most, threads int) (rows [][]neighbour, trimmed bool, err error) {
	const blockNodes = 256
	rows, listsOf := make([][]neighbour, nodes), transpose(lists, nodes)
	scratch := make([]rowSums, parallel.Workers(threads))
	var anyTrimmed atomic.Bool
	err = parallel.Try(ctx, threads, nodes, blockNodes, func(worker, lo, hi int) error {
		s := &scratch[worker]
		if s.sums == nil {
			s.sums = make([]float64, nodes)
		}
		for u := int32(lo); u < int32(hi); u++ {
			s.touched = s.touched[:0]
			for _, list := range listsOf[u] {
				s.add(u, lists[list], float64(weights[list]))
			}
			if len(s.touched) > most {
				anyTrimmed.Store(true)
			}
			rows[u] = s.take(u, most)
		}
		return nil
	})
	return rows, anyTrimmed.Load(), err
}

type rowSums struct {
	sums    []float64 // zero but for the touched
	touched []int32
	best    []uint64
	_       [64]byte
}

func (s *rowSums) add(u int32, list []int32, weight float64) {
	for _, v := range list {
		if v == u {
			continue
		}
		if s.sums[v] == 0 {
			s.touched = append(s.touched, v)
		}
		s.sums[v] += weight
	}
}

// take empties the sums. Ties are broken in an order that differs from node to node, so that early ones are not favoured.
func (s *rowSums) take(u int32, most int) []neighbour {
	best, floor, salt := s.best[:0], uint64(0), uint32(parallel.Random(uint64(u)))
	trim := func() {
		slices.Sort(best)
		best = best[:copy(best, best[len(best)-most:])]
		floor = best[0]
	}
	for _, v := range s.touched {
		if rank := uint64(math.Float32bits(float32(s.sums[v])))<<32 | uint64(uint32(v)^salt); rank > floor {
			if best = append(best, rank); len(best) == 2*most {
				trim()
			}
		}
		s.sums[v] = 0
	}
	if len(best) > most {
		trim()
	}
	row := make([]neighbour, len(best))
	for i, rank := range best {
		row[i] = neighbour(uint32(rank)^salt)<<32 | neighbour(rank>>32)
	}
	slices.Sort(row)
	s.best = best
	return row
}
