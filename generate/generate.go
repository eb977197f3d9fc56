// Package generate makes benchmark graphs whose communities are known.
//
// In each kind's options a zero stands for the default, except in the shares
// (Mixing, Overlap and the like), where it means none. The same options give
// the same graph on any number of threads, and neither the nodes' numbers nor
// the order of the links says anything about the communities.
package generate

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/matrix"
)

// Planted is a generated graph with its truth. Its links, features and text
// may be computed as they are read, so it can be far larger than memory.
type Planted struct {
	Truth *cover.Cover
	// Links yields each link once, lower node first, in ascending order.
	Links iter.Seq2[int32, int32]

	// Only [Attributed] sets these.
	Teams    *cover.Cover         // the finer truth: each team is within one community of Truth
	Features matrix.Rows          // nil if none were asked for
	Text     func(v int32) string // nil if none was asked for
}

// Dataset brings p into memory. Node v has the id v, and Truth becomes Labels.
// For known members to learn from, set Train with [Seeds].
func (p *Planted) Dataset() *dataset.Dataset {
	d := &dataset.Dataset{Labels: p.Truth}
	var links graph.Builder
	for u, v := range p.Links {
		links.Add(u, v)
	}
	d.Graph, _ = links.Build(p.Truth.Nodes(), 0)
	for v := range p.Truth.Nodes() {
		d.IDs.Append(strconv.Itoa(v))
	}
	if p.Features != nil {
		d.Dense, _ = matrix.Load(p.Features) // computing them cannot fail
	}
	if p.Text != nil {
		text := dataset.Column{Name: "text", Role: dataset.Text}
		for v := range int32(d.Nodes()) {
			text.Cells.Append(p.Text(v))
		}
		d.Columns = []dataset.Column{text}
	}
	return d
}

// Seeds picks a random share of each community, and at least one member, to be
// its known members. It takes those who are in no other community first.
func Seeds(truth *cover.Cover, share float64, seed uint64) *cover.Cover {
	rng := newRand(seed, seedStream)
	var picked []cover.Membership
	for community, members := range truth.Members() {
		shuffle(rng, members)
		wanted := max(1, int(math.Round(share*float64(len(members)))))
		for _, single := range []bool{true, false} {
			for _, v := range members {
				if wanted > 0 && (len(truth.Of(v)) == 1) == single {
					picked = append(picked, cover.Membership{Node: v, Community: int32(community), Strength: 1})
					wanted--
				}
			}
		}
	}
	return cover.New(truth.Nodes(), truth.Names, picked)
}

// SettingsError says why no graph can have the settings that were asked for.
type SettingsError string

func (e SettingsError) Error() string { return string(e) }

func impossible(format string, args ...any) error { return SettingsError(fmt.Sprintf(format, args...)) }

// Limits that keep a mistyped setting from exhausting memory.
const (
	maxNodes     = 200_000_000
	maxHeldLinks = 500_000_000 // for the kinds that hold their links
)

// within checks a setting's range, which NaN is outside of.
func within[T int | float64](name string, value, lo, hi T) error {
	if value >= lo && value <= hi {
		return nil
	}
	return impossible("%s must be from %v to %v, not %v", name, lo, hi, value)
}

func fitsInMemory(links float64) error {
	if links <= maxHeldLinks {
		return nil
	}
	return impossible("%.0f links are more than this kind of graph can hold (%d); attributed graphs have no such limit", links, maxHeldLinks)
}

// ofGraph is a Planted whose links are in memory.
func ofGraph(links *graph.Builder, truth *cover.Cover) *Planted {
	g, _ := links.Build(truth.Nodes(), 0)
	return &Planted{Truth: truth, Links: func(yield func(int32, int32) bool) {
		for link := range g.All() {
			if !yield(link.Source, link.Target) {
				return
			}
		}
	}}
}

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return names
}

// dealEvenly puts nodes at random into groups whose sizes differ by at most 1.
func dealEvenly(rng *rand.Rand, nodes, groups int) []int32 {
	group := make([]int32, nodes)
	for v := range group {
		group[v] = int32(v % groups)
	}
	shuffle(rng, group)
	return group
}
