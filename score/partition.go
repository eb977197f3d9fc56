package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/kith/kith/cover"
)

// NMI is the mutual information of the two sides as partitions, over the
// arithmetic mean of their entropies.
//
// A node counts in its strongest found community, and in the true one of its
// own that is most like that. Unassigned nodes form one more group, as the
// label -1 does in scikit-learn.
func (c *Comparison) NMI() float64 {
	if c.Unassigned == c.Nodes {
		return 0
	}
	n := float64(c.Nodes)
	found, truth, joint := c.partitionSizes()
	entropy := func(sizes []int) float64 {
		return sumOver(sizes, func(size float64) float64 { return surprise(size / n) })
	}
	apart := entropy(found) + entropy(truth)
	if apart == 0 {
		return 1
	}
	return clamp(2 * (apart - entropy(joint)) / apart)
}

// ARI is the adjusted Rand index (Hubert and Arabie, 1985) of the same two
// partitions as [Comparison.NMI].
func (c *Comparison) ARI() float64 {
	if c.Unassigned == c.Nodes {
		return 0
	}
	found, truth, joint := c.partitionSizes()
	a, b, both := sumOver(found, pairs), sumOver(truth, pairs), sumOver(joint, pairs)
	if a == both && b == both {
		return 1
	}
	expected := a * b / pairs(float64(c.Nodes))
	return (both - expected) / ((a+b)/2 - expected)
}

// partitionSizes gives the sizes of each side's groups and of their intersections.
func (c *Comparison) partitionSizes() (found, truth, joint []int) {
	foundLabels, truthLabels := c.found.Labels(), c.truth.Labels()
	for v, label := range foundLabels {
		if options := c.truth.Of(int32(v)); len(options) > 1 && label != cover.None {
			truthLabels[v] = slices.MaxFunc(options, func(a, b int32) int {
				return cmp.Compare(c.likeness(label, a), c.likeness(label, b))
			})
		}
	}
	a, b := noneAsGroup(foundLabels, len(c.found.Names)), noneAsGroup(truthLabels, len(c.truth.Names))
	found, truth = make([]int, len(a.Names)), make([]int, len(b.Names))
	for i, row := range intersect(a, b) {
		for _, shared := range row {
			found[i] += int(shared.nodes)
			truth[shared.with] += int(shared.nodes)
			joint = append(joint, int(shared.nodes))
		}
	}
	return found, truth, joint
}

// likeness is the F1 of a found and a true community that have a node in common.
func (c *Comparison) likeness(found, truth int32) float64 {
	row := c.truth.shared[truth]
	at, _ := slices.BinarySearchFunc(row, found, func(c cell, with int32) int { return cmp.Compare(c.with, with) })
	return f1(row[at].nodes, c.found.sizes[found], c.truth.sizes[truth])
}

func noneAsGroup(labels []int32, communities int) *cover.Cover {
	for v, label := range labels {
		if label == cover.None {
			labels[v] = int32(communities)
		}
	}
	return cover.FromLabels(labels, make([]string, communities+1))
}

func sumOver(sizes []int, term func(float64) float64) (sum float64) {
	for _, size := range sizes {
		sum += term(float64(size))
	}
	return sum
}

func pairs(n float64) float64 { return n * (n - 1) / 2 }

// surprise is one outcome's term of an entropy.
func surprise(p float64) float64 {
	if p <= 0 {
		return 0
	}
	return -p * math.Log(p)
}

// clamp takes off the rounding that would put a score outside 0 to 1.
func clamp(x float64) float64 {
	if x > 1-1e-12 {
		return 1
	}
	return max(x, 0)
}
