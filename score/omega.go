package score

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/kith/kith/internal/base/parallel"
)

// Omega is the share of pairs of nodes that have equally many communities in
// common on both sides, adjusted for chance (Collins and Dent, 1988). On
// partitions it equals the adjusted Rand index.
//
// It is exact. Its time is nearly linear in the nodes, unless many of them are
// in over ten large communities. Threads of 0 means every core; the only error
// is ctx's.
func (c *Comparison) Omega(ctx context.Context, threads int) (float64, error) {
	if c.Unassigned == c.Nodes {
		return 0, nil
	}
	g := c.groupNodes()
	counts := g.newPairCounts()
	for i, group := range g.groups {
		split, _ := slices.BinarySearch(group, g.firstTrue)
		counts.add(split, len(group)-split, g.sizes[i]*(g.sizes[i]-1)/2)
	}
	if err := g.countShallow(ctx, threads, counts); err != nil {
		return 0, err
	}
	if err := g.countDeep(ctx, threads, counts); err != nil {
		return 0, err
	}
	all := int64(c.Nodes) * int64(c.Nodes-1) / 2
	counts.add(0, 0, all-counts.total)
	if counts.agreeing == all {
		return 1, nil
	}
	expected := 0.0
	for shared, found := range counts.found {
		expected += float64(found) * float64(counts.truth[shared]) / float64(all)
	}
	return ratio(float64(counts.agreeing)-expected, float64(all)-expected), nil
}

// pairCounts counts pairs of nodes by the communities they have in common.
type pairCounts struct {
	found, truth    []int64
	agreeing, total int64
}

func (p *pairCounts) add(found, truth int, pairs int64) {
	p.found[found] += pairs
	p.truth[truth] += pairs
	p.total += pairs
	if found == truth {
		p.agreeing += pairs
	}
}

// shallow is the most communities, found and true together, whose every subset
// is worth visiting.
const shallow = 10

// grouping merges the nodes that are in exactly the same communities. It
// numbers the true communities after the found ones.
type grouping struct {
	groups    [][]int32 // each one's communities, in ascending order; the shallow groups first
	sizes     []int64
	within    [][]int32 // each community's groups, in ascending order
	firstTrue int32
	firstDeep int
	deepest   int
}

func (c *Comparison) groupNodes() *grouping {
	g := &grouping{firstTrue: int32(len(c.found.Names)), within: make([][]int32, len(c.found.Names)+len(c.truth.Names)), deepest: shallow}
	ids := map[string]int{}
	var key []byte
	var communities []int32
	for _, deep := range []bool{false, true} {
		g.firstDeep = len(g.groups)
		for v := range int32(c.Nodes) {
			if (len(c.found.Of(v))+len(c.truth.Of(v)) > shallow) != deep {
				continue
			}
			communities = append(communities[:0], c.found.Of(v)...)
			for _, community := range c.truth.Of(v) {
				communities = append(communities, g.firstTrue+community)
			}
			slices.Sort(communities)
			key = key[:0]
			for _, community := range communities {
				key = binary.LittleEndian.AppendUint32(key, uint32(community))
			}
			id, known := ids[string(key)]
			if !known {
				id = len(g.groups)
				ids[string(key)] = id
				g.groups, g.sizes = append(g.groups, slices.Clone(communities)), append(g.sizes, 0)
				for _, community := range communities {
					g.within[community] = append(g.within[community], int32(id))
				}
				g.deepest = max(g.deepest, len(communities))
			}
			g.sizes[id]++
		}
	}
	return g
}

func (g *grouping) newPairCounts() *pairCounts {
	return &pairCounts{found: make([]int64, g.deepest+1), truth: make([]int64, g.deepest+1)}
}

// below is the part of a community's groups that come before a given one.
func (g *grouping) below(community int32, group int) []int32 {
	end, _ := slices.BinarySearch(g.within[community], int32(group))
	return g.within[community][:end]
}

// moments[r][s] sums, over every set of r found and s true communities, the
// pairs that are together in all of them.
type moments [shallow + 1][shallow + 1]int64

// countShallow counts the pairs between shallow groups that share a community,
// without visiting them: it inverts their moments by inclusion and exclusion.
func (g *grouping) countShallow(ctx context.Context, threads int, counts *pairCounts) error {
	sums := make([]moments, parallel.Workers(threads))
	err := parallel.Try(ctx, threads, len(g.within), 1, func(worker, community, _ int) error {
		var members []uint64
		for _, group := range g.below(int32(community), g.firstDeep) {
			members = append(members, uint64(community)<<32|uint64(group))
		}
		g.visitSets(&sums[worker], members, 0, 0)
		return nil
	})
	for _, m := range sums {
		for r := range m {
			for s, pairs := range m[r] {
				for j := 0; j <= r && pairs != 0; j++ {
					for k := range s + 1 {
						counts.add(j, k, signedBinomial(r, j)*signedBinomial(s, k)*pairs)
					}
				}
			}
		}
	}
	return err
}

// visitSets extends a set of r found and s true communities by one more, and
// goes on to every later one. Members are the groups in the extended set, each
// with its new community in the high half.
func (g *grouping) visitSets(m *moments, members []uint64, r, s int) {
	if len(members) < 2 {
		return
	}
	last := int32(members[0] >> 32)
	if last < g.firstTrue {
		r++
	} else {
		s++
	}
	var nodes int64
	next := make([]uint64, 0, len(members))
	for _, member := range members {
		group := uint32(member)
		m[r][s] += nodes * g.sizes[group]
		nodes += g.sizes[group]
		for _, community := range g.groups[group] {
			if community > last {
				next = append(next, uint64(community)<<32|uint64(group))
			}
		}
	}
	slices.Sort(next)
	for lo, hi := 0, 0; lo < len(next); lo = hi {
		for hi < len(next) && next[hi]>>32 == next[lo]>>32 {
			hi++
		}
		g.visitSets(m, next[lo:hi], r, s)
	}
}

// signedBinomial is n choose k, negated if n-k is odd.
func signedBinomial(n, k int) int64 {
	b := 1 - 2*((n-k)%2)
	for i := range k {
		b = b * (n - i) / (i + 1)
	}
	return int64(b)
}

// countDeep counts the pairs between each deep group and the groups before it
// that share a community.
func (g *grouping) countDeep(ctx context.Context, threads int, counts *pairCounts) error {
	type scratch struct {
		*pairCounts
		shared  []uint64 // with each group: found communities in the low half, true ones in the high
		touched []int32
	}
	workers := make([]scratch, parallel.Workers(threads))
	err := parallel.Try(ctx, threads, len(g.groups)-g.firstDeep, 1, func(worker, i, _ int) error {
		w, group := &workers[worker], g.firstDeep+i
		if w.shared == nil {
			w.pairCounts, w.shared = g.newPairCounts(), make([]uint64, len(g.groups))
		}
		shared, touched := w.shared, w.touched[:0]
		for _, community := range g.groups[group] {
			step := uint64(1)
			if community >= g.firstTrue {
				step <<= 32
			}
			for _, other := range g.below(community, group) {
				if shared[other] == 0 {
					touched = append(touched, other)
				}
				shared[other] += step
			}
		}
		for _, other := range touched {
			w.add(int(uint32(shared[other])), int(shared[other]>>32), g.sizes[group]*g.sizes[other])
			shared[other] = 0
		}
		w.touched = touched
		return nil
	})
	for _, w := range workers {
		if w.pairCounts != nil {
			for shared := range w.found {
				counts.found[shared] += w.found[shared]
				counts.truth[shared] += w.truth[shared]
			}
			counts.agreeing, counts.total = counts.agreeing+w.agreeing, counts.total+w.total
		}
	}
	return err
}
