package kith

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// nameCommunities names the communities that no user named, by their keywords
// or else by their best-linked member. Every cover in m shares the names.
func (m *Model) nameCommunities() {
	c := &m.contents
	taken := map[string]int{}
	anchors := m.teachers.Members()
	for community, members := range c.Communities.Members() {
		if len(members) == 0 {
			members = anchors[community]
		}
		name := strings.Join(c.Engine.Keywords(members, 3), ", ")
		if name == "" {
			hub := slices.MaxFunc(members, func(a, b int32) int { return c.Data.Graph.Degree(a) - c.Data.Graph.Degree(b) })
			name = "around " + cmp.Or(c.Data.Name(hub), c.Data.IDs.At(int(hub)))
		}
		key := strings.ToLower(name) // as labels are compared when read back
		if taken[key]++; taken[key] > 1 {
			name = fmt.Sprintf("%s (%d)", name, taken[key])
		}
		c.Communities.Names[community], c.Tree.Communities[community].Name = name, name
	}
}
