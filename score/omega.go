package score

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/parallel"
)

// Omega is the share of pairs of nodes that have equally many communities in
// common on both sides, adjusted for chance (Collins and Dent, 1988). On
// partitions it equals the adjusted Rand index. It is exact, yet never visits
// every pair. Threads of 0 means every core; the only error is ctx's.
func (c *Comparison) Omega(ctx context.Context, threads int) (float64, error) {
	if c.Unassigned == c.Nodes {
		return 0, nil
	}
	found, err := groupNodes(c.found.Cover).countPairs(ctx, threads, nil)
	if err != nil {
		return 0, err
	}
	truth, err := groupNodes(c.truth.Cover).countPairs(ctx, threads, nil)
	if err != nil {
		return 0, err
	}
	// A pair with j found and k true communities in common shares j×k
	// intersections of the two. Class 1 is j = k, and class 2 the rest.
	both := groupNodes(c.intersections())
	joint, err := both.countPairs(ctx, threads, func(u, v, shared int32) int32 {
		if j := countCommon(c.found.Of(u), c.found.Of(v)); j*j == shared {
			return 1
		}
		return 2
	})
	if err != nil {
		return 0, err
	}

	all := int64(c.Nodes) * int64(c.Nodes-1) / 2
	found[0], truth[0] = all-total(found), all-total(truth)
	agreeing := found[0] + truth[0] - all + total(joint) + joint[1]
	if agreeing == all {
		return 1, nil
	}
	expected := 0.0
	for j := range min(len(found), len(truth)) {
		expected += float64(found[j]) * float64(truth[j]) / float64(all)
	}
	return ratio(float64(agreeing)-expected, float64(all)-expected), nil
}

// intersections is the cover with a community for each found and true
// community that meet.
func (c *Comparison) intersections() *cover.Cover {
	first := make([]int32, len(c.truth.shared)+1)
	for t, row := range c.truth.shared {
		first[t+1] = first[t] + int32(len(row))
	}
	both := &cover.Cover{Names: make([]string, first[len(first)-1]), Offsets: make([]int64, c.Nodes+1)}
	for v := range int32(c.Nodes) {
		for _, t := range c.truth.Of(v) {
			for _, f := range c.found.Of(v) {
				both.Communities = append(both.Communities, first[t]+int32(place(c.truth.shared[t], f)))
			}
		}
		both.Offsets[v+1] = int64(len(both.Communities))
	}
	return both
}

func countCommon(a, b []int32) (common int32) {
	for _, x := range a {
		if slices.Contains(b, x) {
			common++
		}
	}
	return common
}

func total(counts []int64) (sum int64) {
	for _, count := range counts {
		sum += count
	}
	return sum
}

// groups merges the nodes of a cover that are in exactly the same communities.
type groups struct {
	cover   *cover.Cover
	example []int32   // a node of each group
	size    []int64   // nodes in each group
	within  [][]int32 // each community's groups
	nodes   []int64   // nodes in each community
	deepest int       // the most communities that a node is in
}

func groupNodes(c *cover.Cover) *groups {
	g := &groups{cover: c, within: make([][]int32, len(c.Names)), nodes: make([]int64, len(c.Names))}
	ids := map[string]int32{}
	var key []byte
	var communities []int32
	for _, v := range c.Assigned() {
		communities = append(communities[:0], c.Of(v)...)
		slices.Sort(communities)
		key = key[:0]
		for _, community := range communities {
			key = binary.LittleEndian.AppendUint32(key, uint32(community))
			g.nodes[community]++
		}
		id, known := ids[string(key)]
		if !known {
			id = int32(len(g.size))
			ids[string(key)] = id
			g.example, g.size = append(g.example, v), append(g.size, 0)
			for _, community := range communities {
				g.within[community] = append(g.within[community], id)
			}
			g.deepest = max(g.deepest, len(communities))
		}
		g.size[id]++
	}
	return g
}

// classifier files a pair of nodes that share two or more communities under 1 or 2.
type classifier func(u, v, shared int32) int32

// countPairs counts the pairs of nodes by how many communities they share, from
// 1 up, or by class.
func (g *groups) countPairs(ctx context.Context, threads int, class classifier) ([]int64, error) {
	counters := make([]*pairCounter, parallel.Workers(threads))
	classes := max(g.deepest, 2) + 1
	err := parallel.Try(ctx, threads, len(g.size), 256, func(worker, lo, hi int) error {
		if counters[worker] == nil {
			counters[worker] = &pairCounter{groups: g, class: class, shared: make([]int32, len(g.size)), counts: make([]int64, classes)}
		}
		for group := lo; group < hi; group++ {
			counters[worker].add(int32(group))
		}
		return nil
	})
	counts := make([]int64, classes)
	for _, counter := range counters {
		for i := 0; counter != nil && i < classes; i++ {
			counts[i] += counter.counts[i]
		}
	}
	for i := range counts {
		counts[i] /= 2 // each pair was counted from both its ends
	}
	return counts, err
}

type pairCounter struct {
	*groups
	class   classifier
	shared  []int32 // for each group, communities in common with the current one
	touched []int32
	counts  []int64
}

// add counts the ordered pairs that start in one group. It never walks the
// group's longest community: whoever is there and in none of the others shares
// exactly one. So a giant community costs nothing.
func (p *pairCounter) add(group int32) {
	v := p.example[group]
	longest := slices.MaxFunc(p.cover.Of(v), func(a, b int32) int { return len(p.within[a]) - len(p.within[b]) })
	p.touched = p.touched[:0]
	for _, community := range p.cover.Of(v) {
		if community == longest {
			continue
		}
		for _, other := range p.within[community] {
			if p.shared[other] == 0 {
				p.touched = append(p.touched, other)
			}
			p.shared[other]++
		}
	}
	onlyLongest := p.nodes[longest] - 1
	for _, other := range p.touched {
		u, shared, partners := p.example[other], p.shared[other], p.size[other]
		p.shared[other] = 0
		if other == group {
			partners--
		}
		if slices.Contains(p.cover.Of(u), longest) {
			shared++
			onlyLongest -= partners
		}
		if shared > 1 && p.class != nil {
			shared = p.class(u, v, shared)
		}
		p.counts[shared] += p.size[group] * partners
	}
	p.counts[1] += p.size[group] * onlyLongest
}
