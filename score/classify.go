package score

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/cover"
)

// Classification scores one predicted label for each node. A node with several
// true labels is right if it gets any of them; if it is wrong, they share the
// miss equally. An unassigned node is wrong, but lowers no label's precision.
type Classification struct {
	Nodes    int     // how many were scored
	Accuracy float64 // the share of them that are right
	MacroF1  float64 // the mean F1 of the labels that are true or predicted for any of them
	MicroF1  float64 // equal to Accuracy unless some are unassigned
}

// unpaired is the prediction of a found community that stands for no label.
const unpaired = -2

// Classify scores those of nodes that have a true label. predicted[v] is an
// index into truth.Names, or [cover.None].
func Classify(predicted []int32, truth *cover.Cover, nodes []int32) Classification {
	return classify(predicted, truth, nodes, len(truth.Names))
}

func classify(predicted []int32, truth *cover.Cover, nodes []int32, labels int) Classification {
	hits, errs := make([]float64, labels), make([]float64, labels)
	var scored, answered, right float64
	for _, v := range nodes {
		label, options := predicted[v], truth.Of(v)
		if len(options) == 0 {
			continue
		}
		scored++
		if label != cover.None {
			answered++
		}
		if slices.Contains(options, label) {
			right++
			hits[label]++
			continue
		}
		if label >= 0 {
			errs[label]++
		}
		for _, missed := range options {
			errs[missed] += 1 / float64(len(options))
		}
	}
	var sum, seen float64
	for label, hit := range hits {
		if hit+errs[label] > 0 {
			sum += 2 * hit / (2*hit + errs[label])
			seen++
		}
	}
	return Classification{int(scored), ratio(right, scored), ratio(sum, seen), ratio(2*right, answered+scored)}
}

// ByName takes each node's strongest found community as a prediction of the
// true one with the same name, whatever its letter case and outer spaces.
func (c *Comparison) ByName() Classification {
	labels, count := c.labelsByName()
	return c.classifyAs(labels, count)
}

// ByPairing is for found communities whose names mean nothing. It pairs them
// one to one with true ones so that the most nodes are right. The members of
// one that is left over are wrong, and it has no part in MacroF1.
func (c *Comparison) ByPairing() Classification {
	table := intersect(cover.FromLabels(c.found.Labels(), c.found.Names), c.truth.Cover)
	return c.classifyAs(pairUp(table, len(c.truth.Names)), len(c.truth.Names))
}

// SameNames reports whether [Comparison.ByName] makes sense: most assigned
// nodes are in a found community that is named like a true one. Whole numbers
// do not count as names, since any clustering may number its communities so.
func (c *Comparison) SameNames() bool {
	labels, _ := c.labelsByName()
	named := 0
	for _, community := range c.found.Labels() {
		if community == cover.None || int(labels[community]) >= len(c.truth.Names) {
			continue
		}
		if _, err := strconv.Atoi(fold(c.found.Names[community])); err != nil {
			named++
		}
	}
	return 2*named > c.Nodes-c.Unassigned
}

// labelsByName numbers the found communities as the truth does, and those that
// it lacks after them.
func (c *Comparison) labelsByName() (labels []int32, count int) {
	known := make(map[string]int32, len(c.truth.Names))
	for label, name := range c.truth.Names {
		known[fold(name)] = int32(label)
	}
	count = len(c.truth.Names)
	for _, name := range c.found.Names {
		label, ok := known[fold(name)]
		if !ok {
			label = int32(count)
			count++
		}
		labels = append(labels, label)
	}
	return labels, count
}

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func (c *Comparison) classifyAs(labels []int32, count int) Classification {
	predicted := c.found.Labels()
	for v, community := range predicted {
		if community != cover.None {
			predicted[v] = labels[community]
		}
	}
	return classify(predicted, c.truth.Cover, c.truth.Assigned(), count)
}
