package partition

import (
	"math/bits"
	"runtime"
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
)

const (
	maxShrink   = 32      // a cluster is at most this many average nodes of its level
	sweeps      = 2       // more cost time and do not lower the cut
	maxThinned  = 2       // times in a row, after which a level is made from one with all its links
	batches     = 32      // in each parallel sweep
	serialLinks = 1 << 17 // with fewer link ends, starting threads costs more than it saves
)

// coarsen shrinks l until it has about the given number of nodes, and returns
// every level, l first.
func (j *job) coarsen(l *level, nodes int) ([]*level, error) {
	levels := []*level{l}
	whole, thinned := 0, 0 // the last level with all its links, and those thinned in a row
	for l.Nodes() > nodes {
		limit := min(2*l.total/nodes, maxShrink*l.total/l.Nodes())
		c, err := j.cluster(l, int32(limit))
		if err != nil {
			return nil, err
		}
		if c.count > l.Nodes()*4/5 {
			break
		}
		l.parent = c.renumber()
		source, parent := l, l.parent
		if thinned >= maxThinned { // the errors of thinning add up, so go back to all the links
			source, thinned = levels[whole], 0
			for _, finer := range slices.Backward(levels[whole : len(levels)-1]) {
				parent = finer.project(parent)
			}
		}
		if l, err = j.contract(source, parent, c.count, max(len(l.Targets)/4, len(source.Targets)/16)); err != nil {
			return nil, err
		}
		if l.thinned {
			thinned++
		} else if source == levels[whole] {
			whole = len(levels)
		}
		levels = append(levels, l)
	}
	return levels, nil
}

// clustering groups the nodes of a level. A cluster is named after the node it
// began as.
type clustering struct {
	*level
	pairs     bool    // whether only lone nodes may merge
	limit     int32   // the largest size of a cluster
	label     []int32 // each node's cluster
	load      []int32 // each cluster's size
	favourite []int32 // the cluster that a lone node would join if it had room, or -1
	count     int
	salt      uint32
}

// cluster runs size-capped label propagation (Meyerhenke, Sanders and Schulz,
// 2014), or heavy-edge matching as its special case.
func (j *job) cluster(l *level, limit int32) (*clustering, error) {
	n := l.Nodes()
	c := &clustering{
		level: l, pairs: j.coarsening == Matching, limit: limit, count: n,
		label: list.Indices[int32](n), load: slices.Clone(l.sizes), favourite: make([]int32, n),
	}
	order := byDegree(l, uint32(j.draw()))
	for range sweeps {
		c.salt = uint32(j.draw())
		moved, err := c.sweep(j, order)
		if err != nil {
			return nil, err
		}
		if moved < n/20 {
			break
		}
	}
	if c.count > n/2 {
		c.mergeTwoHops()
	}
	return c, nil
}

// byDegree orders nodes by rising degree, roughly, so that the fringe forms
// clusters before hubs swallow it. Nodes of like degree are dealt into a few
// random runs, each still in memory order.
func byDegree(l *level, salt uint32) []int32 {
	key := make([]int32, l.Nodes())
	for v := range int32(len(key)) {
		key[v] = int32(bits.Len(uint(l.Degree(v))))<<2 | int32(scramble(v, salt)>>30)
	}
	order, _ := groupBy(key, 32<<2)
	return order
}

// sweep lets each node change cluster once. In a large level the nodes of a
// batch choose at the same time and then join in order, so threads cannot race.
func (c *clustering) sweep(j *job, order []int32) (moved int, err error) {
	n := len(order)
	if len(c.Targets) < serialLinks {
		t := j.tallies[0].Reserve(n)
		for _, v := range order {
			moved += c.join(v, c.choose(t, v))
		}
		return moved, j.ctx.Err()
	}
	choices := make([]int32, max(n/batches, 1))
	for len(order) > 0 {
		batch := order[:min(len(order), len(choices))]
		order = order[len(batch):]
		err := j.each(len(batch), 1+len(batch)/64, n, func(t *tally.Tally, lo, hi int) {
			c.warm(batch[lo:hi])
			for i := lo; i < hi; i++ {
				choices[i] = c.choose(t, batch[i])
			}
		})
		if err != nil {
			return 0, err
		}
		for i, v := range batch {
			moved += c.join(v, choices[i])
		}
	}
	return moved, nil
}

// warm reads what choosing will. In loops this short the cache misses overlap,
// which saves 15% of the whole split on com-dblp.
func (c *clustering) warm(nodes []int32) {
	var sum int32
	for _, v := range nodes {
		sum += c.Targets[min(c.Offsets[v], int64(len(c.Targets)-1))] + c.label[v] + c.sizes[v]
	}
	for _, v := range nodes {
		for _, u := range c.Neighbours(v) {
			sum += c.label[u]
		}
	}
	runtime.KeepAlive(sum)
}

func (c *clustering) alone(v int32) bool { return c.load[c.label[v]] == c.sizes[v] }

// choose finds the cluster with room to which v is most heavily linked.
func (c *clustering) choose(t *tally.Tally, v int32) int32 {
	own := c.label[v]
	if c.pairs && !c.alone(v) {
		return own
	}
	t.AddLabels(c.label, c.Neighbours(v), c.WeightsOf(v))
	room, salt := c.limit-c.sizes[v], c.salt+uint32(v)*0x632be5ab
	best, bestRank := own, rank(t.Take(own), 1<<32-1)
	favourite, favouriteRank := int32(-1), uint64(0)
	for _, other := range t.Release() {
		r := rank(t.Take(other), scramble(other, salt))
		if r > favouriteRank {
			favourite, favouriteRank = other, r
		}
		if r > bestRank && c.load[other] <= room && (!c.pairs || c.load[other] == c.sizes[other]) {
			best, bestRank = other, r
		}
	}
	c.favourite[v] = favourite
	return best
}

// join moves v to a cluster if that is still possible, and counts the move.
func (c *clustering) join(v, to int32) int {
	from, size := c.label[v], c.sizes[v]
	if to == from {
		return 0
	}
	if c.load[to] == 0 { // it dissolved after v chose it: follow its founder
		to = c.label[to]
	}
	if to == from || c.load[to]+size > c.limit || c.pairs && (!c.alone(v) || !c.alone(to)) {
		return 0
	}
	c.label[v] = to
	c.load[to] += size
	c.load[from] -= size
	c.count -= int(same(c.load[from], 0))
	return 1
}

// mergeTwoHops groups lone nodes that wanted the same full cluster, such as the
// leaves of a star, and likewise nodes with no links (LaSalle et al., 2015).
func (c *clustering) mergeTwoHops() {
	open := make([]int32, c.Nodes()+1) // by 1 + favourite: 1 + the cluster being filled
	for v := range int32(c.Nodes()) {
		if !c.alone(v) {
			continue
		}
		slot := &open[c.favourite[v]+1]
		if *slot == 0 || c.join(v, *slot-1) == 0 {
			*slot = c.label[v] + 1
		}
	}
}

// renumber names the clusters from 0 in order of their first node, which keeps
// whatever locality the numbering had, and returns each node's cluster.
func (c *clustering) renumber() []int32 {
	number := c.load // 1 + the new name
	clear(number)
	var count int32
	for v, old := range c.label {
		if number[old] == 0 {
			count++
			number[old] = count
		}
		c.label[v] = number[old] - 1
	}
	return c.label
}
