// Package score measures communities: against known ones ([Compare],
// [Classify]) or, with nothing known, against the links alone ([Assess]).
//
// No score is ever NaN: where there is nothing to score, it is 0.
package score

import "github.com/kith/kith/cover"

// Comparison is a found cover beside a true one, on the nodes to be scored.
// The two need not name their communities alike.
type Comparison struct {
	Nodes      int // how many are scored
	Unassigned int // how many of them are in no found community

	found, truth side
}

// side is one cover cut down to the scored nodes, which it renumbers from 0.
type side struct {
	*cover.Cover
	sizes  []int
	shared [][]cell // for each community, those of the other side that it meets
}

// cell counts the nodes that a community has in common with another.
type cell struct{ with, nodes int32 }

// Compare scores the nodes that have a true community, and takes the rest to
// be unknown. To leave out more, such as seeds, pass truth through
// [cover.Cover.Filter]. The covers must be of the same nodes.
func Compare(found, truth *cover.Cover) *Comparison {
	return CompareOn(found, truth, truth.Assigned())
}

// CompareOn scores the given nodes. One that has no true community is taken
// to be in none.
func CompareOn(found, truth *cover.Cover, nodes []int32) *Comparison {
	c := &Comparison{Nodes: len(nodes), found: newSide(found, nodes), truth: newSide(truth, nodes)}
	for _, v := range nodes {
		if !found.Has(v) {
			c.Unassigned++
		}
	}
	c.found.shared = intersect(c.found.Cover, c.truth.Cover)
	c.truth.shared = transpose(c.found.shared, len(truth.Names))
	return c
}

func newSide(c *cover.Cover, nodes []int32) side {
	picked := c.Pick(nodes)
	return side{Cover: picked, sizes: picked.Sizes()}
}

// intersect is the sparse contingency table, a row for each community of a.
func intersect(a, b *cover.Cover) [][]cell {
	table := make([][]cell, len(a.Names))
	slot := make([]int32, len(b.Names)) // 1 + the cell's place in the current row
	for community, members := range a.Members() {
		var row []cell
		for _, v := range members {
			for _, other := range b.Of(v) {
				if slot[other] == 0 {
					row = append(row, cell{with: other})
					slot[other] = int32(len(row))
				}
				row[slot[other]-1].nodes++
			}
		}
		for _, c := range row {
			slot[c.with] = 0
		}
		table[community] = row
	}
	return table
}

// transpose turns a table over. The new rows are in ascending order.
func transpose(table [][]cell, columns int) [][]cell {
	turned := make([][]cell, columns)
	for i, row := range table {
		for _, c := range row {
			turned[c.with] = append(turned[c.with], cell{int32(i), c.nodes})
		}
	}
	return turned
}

// BestMatchF1 gives each community the F1 of its best match on the other side,
// and averages the two sides' means (Yang and Leskovec, 2013).
func (c *Comparison) BestMatchF1() float64 {
	return (c.found.meanBestF1(c.truth) + c.truth.meanBestF1(c.found)) / 2
}

func (s side) meanBestF1(other side) float64 {
	var sum, communities float64
	for i, size := range s.sizes {
		best := 0.0
		for _, c := range s.shared[i] {
			best = max(best, f1(c.nodes, size, other.sizes[c.with]))
		}
		sum += best
		communities += float64(min(size, 1))
	}
	return ratio(sum, communities)
}

func f1(shared int32, size, otherSize int) float64 {
	return 2 * float64(shared) / float64(size+otherSize)
}

// ratio is a/b, or 0 if there is nothing to divide by.
func ratio(a, b float64) float64 {
	if b <= 0 {
		return 0
	}
	return a / b
}
