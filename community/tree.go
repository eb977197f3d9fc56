package community

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/cover"
)

// Tree is nested communities. Level 1 is the coarsest, and each deeper level
// divides some communities of the one above. A community's parts hold all its nodes.
type Tree struct {
	// Communities lists level 1 first, then level 2 and so on. Within a level
	// they are in the order of their parents, so siblings lie together.
	Communities []Community
	// Deepest has the place in Communities of each node's smallest community,
	// or cover.None.
	Deepest []int32
	// Confidence has [Set.Confidence] for each level, from level 1.
	Confidence [][]float32

	// Chance says that level 1 is no more than a random graph would show. Unless a
	// count or a resolution was asked for, it is then one community, with no confidence.
	Chance bool
	// Shaped says that attributes helped to form level 1.
	Shaped bool
	// Guide is nil if the attributes say nothing about the links.
	Guide *Guide
}

// FromCover makes a tree of one level, in which each node is in its strongest
// community of c. Communities keep their names and order. Confidence may be nil.
func FromCover(c *cover.Cover, confidence []float32) *Tree {
	t := &Tree{Deepest: c.Labels(), Confidence: [][]float32{confidence}}
	for _, name := range c.Names {
		t.Communities = append(t.Communities, Community{Parent: cover.None, Name: name})
	}
	t.Measure()
	return t
}

// Measure sets what follows from the parents, members and confidences: each
// community's id, level, size and stability. A community without a name is
// named by its id.
func (t *Tree) Measure() {
	last := make([]int, len(t.Communities)+1) // the last number given under each parent, after the top's
	for i := range t.Communities {
		c := &t.Communities[i]
		number := &last[c.Parent+1]
		*number++
		c.ID, c.Level, c.Size, c.Stability = strconv.Itoa(*number), 1, 0, 0
		if c.Parent != cover.None {
			if *number%10 == 0 { // a spreadsheet would read 3.10 as 3.1
				*number++
			}
			parent := &t.Communities[c.Parent]
			c.ID, c.Level = parent.ID+"."+strconv.Itoa(*number), parent.Level+1
		}
		if c.Name == "" {
			c.Name = c.ID
		}
	}
	sums := make([]float64, len(t.Communities))
	for v, place := range t.Deepest {
		for ; place != cover.None; place = t.Communities[place].Parent {
			c := &t.Communities[place]
			c.Size++
			if confidence := t.Confidence[c.Level-1]; confidence != nil {
				sums[place] += float64(confidence[v])
			}
		}
	}
	for i, sum := range sums {
		t.Communities[i].Stability = float32(sum / float64(max(t.Communities[i].Size, 1)))
	}
}

// Rename gives communities new names, by id. It changes nothing if an id is
// unknown, or if two communities that a level shows would be named alike.
func (t *Tree) Rename(names map[string]string) error {
	places := make(map[string]int, len(t.Communities))
	for place, c := range t.Communities {
		places[c.ID] = place
	}
	renamed := slices.Clone(t.Communities)
	for _, id := range slices.Sorted(maps.Keys(names)) {
		place, found := places[id]
		if !found {
			return fmt.Errorf("there is no community %q", id)
		}
		renamed[place].Name = cmp.Or(names[id], renamed[place].Name)
	}
	holders := map[string][]int32{}
	for place, c := range renamed {
		key := strings.ToLower(c.Name) // as labels are compared when they are read back
		for _, other := range holders[key] {
			o := renamed[other]
			if (names[c.ID] != "" || names[o.ID] != "") && (o.Level == c.Level || len(t.Children(other)) == 0) {
				return fmt.Errorf("communities %s and %s would both be named %q", o.ID, c.ID, c.Name)
			}
		}
		holders[key] = append(holders[key], int32(place))
	}
	t.Communities = renamed
	return nil
}

// Valid reports whether a stored tree is whole and has so many nodes, which
// [Tree.Measure] and the other methods rely on.
func (t *Tree) Valid(nodes int) bool {
	levels, divided := make([]int, len(t.Communities)), make([]bool, len(t.Communities))
	for place, c := range t.Communities {
		if c.Parent < cover.None || int(c.Parent) >= place || place > 0 && c.Parent < t.Communities[place-1].Parent {
			return false
		}
		if levels[place] = 1; c.Parent != cover.None {
			levels[place], divided[c.Parent] = levels[c.Parent]+1, true
		}
		if levels[place] > t.Levels() || slices.ContainsFunc(c.Leaders, func(v int32) bool { return v < 0 || int(v) >= nodes }) {
			return false
		}
	}
	return t.Levels() > 0 && len(t.Deepest) == nodes &&
		!slices.ContainsFunc(t.Confidence, func(confidence []float32) bool { return len(confidence) != nodes }) &&
		!slices.ContainsFunc(t.Deepest, func(place int32) bool {
			return place != cover.None && (place < 0 || int(place) >= len(divided) || divided[place])
		})
}

// Levels is the number of levels, which is at least 1.
func (t *Tree) Levels() int { return len(t.Confidence) }

// Of is the place in Communities of v's community at a level, or of its deepest
// if its branch ends above that. It is cover.None for a node in none.
func (t *Tree) Of(v int32, level int) int32 { return t.Above(t.Deepest[v], level) }

// Above is the community at a level that holds the one at the given place. One
// that is no deeper than the level, or cover.None, stands for itself.
func (t *Tree) Above(place int32, level int) int32 {
	for place != cover.None && t.Communities[place].Level > level {
		place = t.Communities[place].Parent
	}
	return place
}

// Children lists the places of the communities that divide the one at a place.
// Those of cover.None are level 1.
func (t *Tree) Children(place int32) []int32 {
	at, _ := slices.BinarySearchFunc(t.Communities, place, func(c Community, parent int32) int { return int(c.Parent - parent) })
	var children []int32
	for ; at < len(t.Communities) && t.Communities[at].Parent == place; at++ {
		children = append(children, int32(at))
	}
	return children
}

// Find is the place of the community with the given id, or cover.None.
func (t *Tree) Find(id string) int32 {
	return int32(slices.IndexFunc(t.Communities, func(c Community) bool { return c.ID == id }))
}

// Members lists the nodes of each of Communities, in ascending order.
func (t *Tree) Members() [][]int32 {
	members := make([][]int32, len(t.Communities))
	for i, c := range t.Communities {
		members[i] = make([]int32, 0, c.Size)
	}
	for v, place := range t.Deepest {
		for ; place != cover.None; place = t.Communities[place].Parent {
			members[place] = append(members[place], int32(v))
		}
	}
	return members
}

// Outline lists the places of the communities down to a level, each followed
// by its parts: 1, 1.1, 1.2, 2 and so on.
func (t *Tree) Outline(level int) []int32 {
	var places []int32
	var visit func(parent int32, depth int)
	visit = func(parent int32, depth int) {
		for _, place := range t.Children(parent) {
			if places = append(places, place); depth < level {
				visit(place, depth+1)
			}
		}
	}
	visit(cover.None, 1)
	return places
}

// Level is the communities of one level, in the order of their ids. A branch
// that ends above it is there as its deepest community. A level outside 1 to
// Levels counts as the nearest.
func (t *Tree) Level(level int) *Set {
	level = min(max(level, 1), t.Levels())
	s := &Set{Level: level, Confidence: t.Confidence[level-1]}
	names, numbers := []string{}, make([]int32, len(t.Communities))
	for _, place := range t.Outline(level) {
		if c := t.Communities[place]; c.Level == level || len(t.Children(place)) == 0 {
			numbers[place] = int32(len(s.Places))
			s.Places, s.Communities, names = append(s.Places, place), append(s.Communities, c), append(names, c.Name)
		}
	}
	labels := make([]int32, len(t.Deepest))
	for v := range labels {
		if labels[v] = t.Of(int32(v), level); labels[v] != cover.None {
			labels[v] = numbers[labels[v]]
		}
	}
	s.Cover = cover.FromLabels(labels, names)
	return s
}
