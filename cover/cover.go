// Package cover records which communities each node is in, and how strongly.
// A node may be in none, in one (a partition) or in several.
package cover

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// None stands for "no community" wherever a node has a single one.
const None = -1

// Cover holds each node's memberships, strongest first.
type Cover struct {
	Names       []string  // one for each community
	Offsets     []int64   // node v's memberships are Offsets[v] to Offsets[v+1]
	Communities []int32   // indices into Names
	Strengths   []float32 // beside Communities; nil when every membership is full
}

// Membership puts one node in one community.
type Membership struct {
	Node, Community int32
	Strength        float32
}

// New makes a cover of the given number of nodes from memberships in any
// order, which it reorders. Of repeats it keeps the strongest.
func New(nodes int, names []string, memberships []Membership) *Cover {
	slices.SortFunc(memberships, func(a, b Membership) int {
		if a.Node != b.Node {
			return cmp.Compare(a.Node, b.Node)
		}
		return cmp.Or(cmp.Compare(b.Strength, a.Strength), cmp.Compare(a.Community, b.Community))
	})
	c := &Cover{Names: names, Offsets: make([]int64, nodes+1)}
	partial := slices.ContainsFunc(memberships, func(m Membership) bool { return m.Strength != 1 })
	lastMember := make([]int32, len(names)) // 1 + the node, so that 0 is nobody
	for _, m := range memberships {
		if lastMember[m.Community] == m.Node+1 {
			continue
		}
		lastMember[m.Community] = m.Node + 1
		c.Offsets[m.Node+1]++
		c.Communities = append(c.Communities, m.Community)
		if partial {
			c.Strengths = append(c.Strengths, m.Strength)
		}
	}
	for v := range nodes {
		c.Offsets[v+1] += c.Offsets[v]
	}
	return c
}

// FromLabels makes a cover from one community, or None, for each node. With
// nil names the communities are named by their numbers.
func FromLabels(labels []int32, names []string) *Cover {
	c := &Cover{Names: names, Offsets: make([]int64, len(labels)+1)}
	for v, label := range labels {
		if label != None {
			c.Communities = append(c.Communities, label)
		}
		for names == nil && len(c.Names) <= int(label) {
			c.Names = append(c.Names, strconv.Itoa(len(c.Names)))
		}
		c.Offsets[v+1] = int64(len(c.Communities))
	}
	return c
}

// Nodes is the number of nodes, with or without a community.
func (c *Cover) Nodes() int { return len(c.Offsets) - 1 }

// Of lists v's communities, strongest first.
func (c *Cover) Of(v int32) []int32 { return c.Communities[c.Offsets[v]:c.Offsets[v+1]] }

// Has reports whether v is in any community. A nil cover has no members.
func (c *Cover) Has(v int32) bool { return c != nil && c.Offsets[v+1] > c.Offsets[v] }

// Common is the strongest of u's communities that v is in too, or None.
func (c *Cover) Common(u, v int32) int32 {
	theirs := c.Of(v)
	for _, community := range c.Of(u) {
		if slices.Contains(theirs, community) {
			return community
		}
	}
	return None
}

// Strength is the strength of the membership stored at Communities[at].
func (c *Cover) Strength(at int64) float32 {
	if c.Strengths == nil {
		return 1
	}
	return c.Strengths[at]
}

// Assigned lists the nodes that are in a community, in ascending order. A nil
// cover has none.
func (c *Cover) Assigned() []int32 {
	if c == nil {
		return nil
	}
	var nodes []int32
	for v := range int32(c.Nodes()) {
		if c.Has(v) {
			nodes = append(nodes, v)
		}
	}
	return nodes
}

// Labels gives each node's strongest community, or None.
func (c *Cover) Labels() []int32 {
	labels := make([]int32, c.Nodes())
	for v := range int32(len(labels)) {
		labels[v] = None
		if c.Has(v) {
			labels[v] = c.Of(v)[0]
		}
	}
	return labels
}

// Sizes counts each community's nodes.
func (c *Cover) Sizes() []int {
	sizes := make([]int, len(c.Names))
	for _, community := range c.Communities {
		sizes[community]++
	}
	return sizes
}

// Members lists each community's nodes in ascending order.
func (c *Cover) Members() [][]int32 {
	members := make([][]int32, len(c.Names))
	for v := range int32(c.Nodes()) {
		for _, community := range c.Of(v) {
			members[community] = append(members[community], v)
		}
	}
	return members
}

// Filter is c with only the nodes that keep accepts left in their communities.
func (c *Cover) Filter(keep func(v int32) bool) *Cover {
	kept := &Cover{Names: c.Names, Offsets: make([]int64, 1, len(c.Offsets))}
	for v := range int32(c.Nodes()) {
		lo, hi := c.Offsets[v], c.Offsets[v+1]
		if lo < hi && !keep(v) {
			hi = lo
		}
		kept.appendNode(c, lo, hi)
	}
	return kept
}

// Pick is c on the given nodes alone: its node i is c's node nodes[i].
func (c *Cover) Pick(nodes []int32) *Cover {
	picked := &Cover{Names: c.Names, Offsets: make([]int64, 1, len(nodes)+1)}
	for _, v := range nodes {
		picked.appendNode(c, c.Offsets[v], c.Offsets[v+1])
	}
	return picked
}

// appendNode adds a node with the memberships that are stored from lo to hi in another cover.
func (c *Cover) appendNode(from *Cover, lo, hi int64) {
	c.Communities = append(c.Communities, from.Communities[lo:hi]...)
	if from.Strengths != nil {
		c.Strengths = append(c.Strengths, from.Strengths[lo:hi]...)
	}
	c.Offsets = append(c.Offsets, int64(len(c.Communities)))
}

// Rename is c over another list of communities, matched by name. Memberships
// in communities that are not on the list are left out. A nil cover stays nil.
func (c *Cover) Rename(names []string) *Cover {
	if c == nil {
		return nil
	}
	places := make(map[string]int32, len(names))
	for i, name := range names {
		places[strings.ToLower(name)] = int32(i)
	}
	for i, name := range names { // where two differ only in case
		places[name] = int32(i)
	}
	var memberships []Membership
	for v := range int32(c.Nodes()) {
		for at := c.Offsets[v]; at < c.Offsets[v+1]; at++ {
			name := c.Names[c.Communities[at]]
			place, found := places[name]
			if !found {
				place, found = places[strings.ToLower(name)]
			}
			if found {
				memberships = append(memberships, Membership{v, place, c.Strength(at)})
			}
		}
	}
	return New(c.Nodes(), names, memberships)
}
