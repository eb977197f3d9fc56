// Package community owns kith's sets of communities: it finds them, divides
// them, numbers them and describes them.
//
// A [Tree] holds nested communities, and a [Set] is one level of it. [Find] finds
// a tree from links and attributes. [Divide] splits any graph once, quickly.
// No other package chooses Leiden's resolution.
package community

import "github.com/kith/kith/cover"

// Community describes one community of a Tree or a Set.
type Community struct {
	// ID is the path from the top, such as "3" or "3.2".
	ID string
	// Level is 1 at the top.
	Level int
	// Parent is the place in Tree.Communities of the community that this one
	// is part of, or cover.None at the top.
	Parent int32
	// Size counts its nodes, those of its parts included.
	Size int

	Name     string
	Keywords []string
	// Leaders are its leading members, the foremost first.
	Leaders []int32
	// Stability is the mean confidence of its members: the share of them
	// expected to stay if the fit is repeated.
	Stability float32
}

// Set is communities side by side, with the nodes in each.
type Set struct {
	// Cover has the members. Its Names are those of Communities.
	*cover.Cover
	// Communities lies beside Cover.Names. One whose branch ends early has a
	// lower Level than the set.
	Communities []Community
	// Places has the place in Tree.Communities of each of Communities.
	Places []int32
	// Confidence has, for each node, the chance that it stays in its community
	// when the fit is repeated or, among seeded ones, that its community is
	// right. It is 0 for a node in none, and nil if it is not known.
	Confidence []float32
	Level      int
}

// IDs lists the communities' ids.
func (s *Set) IDs() []string {
	ids := make([]string, len(s.Communities))
	for i, c := range s.Communities {
		ids[i] = c.ID
	}
	return ids
}
