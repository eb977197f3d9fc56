// Package learn is the judgement behind kith.Fit. It trains candidate networks,
// sets them beside rules that use links alone, and weighs them all on seeds
// that they have not seen.
package learn

import (
	"math/rand/v2"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// Task is a graph and what is known of its nodes.
type Task struct {
	Graph    *graph.Graph
	Features gnn.Features
	Views    map[View]gnn.Features // all but Everything; one that is left out is Features
	Seeds    *cover.Cover
	Val      *cover.Cover // chooses settings and is never trained on; may be nil

	Derived  bool // Features.Dense, if any, is only Structure or Topics
	Anchored bool // Seeds are the cores of communities that kith found

	Remote Remote // nil unless the networks are to run on other machines
}

// informed tells the nodes about which anything is known: those connected to a
// seed or to a node with attributes. A network answers for the rest as well,
// but only with its bias.
func (t *Task) informed() func(v int32) bool {
	component, count := t.Graph.Components()
	known := make([]bool, count)
	for _, v := range t.Seeds.Assigned() {
		known[component[v]] = true
	}
	isKnown := func(v int32) bool { return known[component[v]] }
	if t.Anchored && t.isFragmented(isKnown) {
		return isKnown
	}
	if t.Features.Dense != nil && !t.Derived {
		return func(int32) bool { return true }
	}
	if sparse := t.Features.Sparse; sparse != nil {
		for v, c := range component {
			known[c] = known[c] || sparse.Offsets[v+1] > sparse.Offsets[v]
		}
	}
	return isKnown
}

// isFragmented reports whether the seeds reach some linked nodes, but under a
// quarter. Anchors are then a few of many separate groups, which the others do
// not belong to.
func (t *Task) isFragmented(reached func(v int32) bool) bool {
	var linked, within int
	for v := range int32(t.Graph.Nodes()) {
		if t.Graph.Degree(v) > 0 {
			if linked++; reached(v) {
				within++
			}
		}
	}
	return within > 0 && 4*within < linked
}

// fold is some seeds to learn from and other nodes to be judged on.
type fold struct {
	train      *cover.Cover
	held       []int32
	unlabelled bool // held is only listened to, and not scored
}

const foldCount = 5

// folds gives up to count ways to hold seeds back, and the labels of those held.
// There is always one if the task has Val, and none if no community has a seed to spare.
func (t *Task) folds(seed uint64, count, mostHeld int) ([]fold, *cover.Cover) {
	rng := rand.New(rand.NewPCG(seed, 0xf01d))
	if held := t.valNodes(); len(held) > 0 {
		return []fold{{train: t.Seeds, held: sample(held, mostHeld, rng)}}, t.Val
	}

	byCommunity := make([][]int32, len(t.Seeds.Names))
	for _, v := range t.Seeds.Assigned() {
		byCommunity[t.Seeds.Of(v)[0]] = append(byCommunity[t.Seeds.Of(v)[0]], v)
	}
	dealt, next := make([][]int32, foldCount), 0
	for _, members := range byCommunity {
		if len(members) < 2 { // without its only seed, nothing could find it
			continue
		}
		rng.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		for _, v := range members {
			dealt[next] = append(dealt[next], v)
			next = (next + 1) % foldCount
		}
	}
	var folds []fold
	for _, held := range dealt {
		if held = sample(held, mostHeld, rng); len(held) > 0 && len(folds) < count {
			folds = append(folds, fold{held: held, train: t.Seeds.Filter(func(v int32) bool {
				return !list.Has(held, v)
			})})
		}
	}
	return folds, t.Seeds
}

func (t *Task) valNodes() []int32 { return slices.DeleteFunc(t.Val.Assigned(), t.Seeds.Has) }

func sample(nodes []int32, most int, rng *rand.Rand) []int32 {
	rng.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	nodes = list.First(nodes, most)
	slices.Sort(nodes)
	return nodes
}

// probes is a sample of the nodes that are not seeds.
func (t *Task) probes(seed uint64) []int32 {
	const count = 1000
	return sample(slices.DeleteFunc(list.Indices[int32](t.Graph.Nodes()), t.Seeds.Has), count, rand.New(rand.NewPCG(seed, 0x960be)))
}
