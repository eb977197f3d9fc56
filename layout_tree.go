package kith

import (
	"fmt"
	"slices"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/modelfile"
)

// treeDescription is the part of a tree that is stored as JSON. Format 1 has none.
type treeDescription struct {
	Levels int  `json:"levels"`
	Found  bool `json:"found"`
	Chance bool `json:"chance"`
	Shaped bool `json:"shaped"`
}

func (m *Model) describeLevels() *treeDescription {
	t := m.contents.Tree
	return &treeDescription{t.Levels(), m.found, t.Chance, t.Shaped}
}

// storedTree is a tree's communities, as flat lists.
type storedTree struct {
	parents, leaders            []int32
	names, keywords             dataset.Strings
	keywordStarts, leaderStarts []int64
}

func flatten(communities []community.Community) *storedTree {
	s := &storedTree{keywordStarts: []int64{0}, leaderStarts: []int64{0}}
	for _, c := range communities {
		s.parents, s.leaders = append(s.parents, c.Parent), append(s.leaders, c.Leaders...)
		s.names.Append(c.Name)
		for _, keyword := range c.Keywords {
			s.keywords.Append(keyword)
		}
		s.keywordStarts, s.leaderStarts = append(s.keywordStarts, int64(s.keywords.Len())), append(s.leaderStarts, int64(len(s.leaders)))
	}
	return s
}

// communities is nil if the lists do not fit together.
func (s *storedTree) communities(nodes int) (communities []community.Community) {
	count, starts := len(s.parents), s.keywordStarts
	if !s.names.Valid() || s.names.Len() != count || !s.keywords.Valid() || !mapped.ValidRows(s.leaderStarts, s.leaders, count, nodes) ||
		len(starts) != count+1 || !slices.IsSorted(starts) || starts[0] != 0 || starts[count] != int64(s.keywords.Len()) {
		return nil
	}
	for i, parent := range s.parents {
		c := community.Community{Parent: parent, Name: s.names.At(i), Leaders: s.leaders[s.leaderStarts[i]:s.leaderStarts[i+1]]}
		for at := starts[i]; at < starts[i+1]; at++ {
			c.Keywords = append(c.Keywords, s.keywords.At(int(at)))
		}
		communities = append(communities, c)
	}
	return communities
}

// bindTree comes after level 1, which has tensors of its own.
func (m *Model) bindTree(b *modelfile.Binder, d *treeDescription) {
	c := &m.contents
	if d == nil {
		return
	}
	if b.Reading() {
		c.Tree, m.found = &community.Tree{Confidence: [][]float32{c.Confidence}, Chance: d.Chance, Shaped: d.Shaped}, d.Found
	}
	t, s := c.Tree, flatten(c.Tree.Communities)
	modelfile.Bind(b, "tree.deepest", &t.Deepest)
	modelfile.Bind(b, "tree.parents", &s.parents)
	modelfile.BindStrings(b, "tree.names", &s.names)
	modelfile.BindStrings(b, "tree.keywords", &s.keywords)
	modelfile.Bind(b, "tree.keywords.offsets", &s.keywordStarts)
	modelfile.Bind(b, "tree.leaders", &s.leaders)
	modelfile.Bind(b, "tree.leaders.offsets", &s.leaderStarts)
	for level := 2; level <= d.Levels && b.Err() == nil; level++ {
		if b.Reading() {
			t.Confidence = append(t.Confidence, nil)
		}
		modelfile.Bind(b, fmt.Sprintf("tree.confidence.%d", level), &t.Confidence[level-1])
	}
	if b.Reading() && b.Err() == nil {
		t.Communities = s.communities(c.Data.Nodes())
	}
	if b.Present("guide.centres", t.Guide != nil) {
		if b.Reading() {
			t.Guide = &community.Guide{}
		}
		modelfile.Bind(b, "guide.words", &t.Guide.Words)
		modelfile.Bind(b, "guide.rarity", &t.Guide.Rarity)
		modelfile.Bind(b, "guide.directions", &t.Guide.Directions)
		modelfile.Bind(b, "guide.mean", &t.Guide.Mean)
		modelfile.Bind(b, "guide.centres", &t.Guide.Centres)
	}
}

// validTree checks a stored tree, whose level 1 must be the model's communities.
func (m *Model) validTree() bool {
	c, t, given := &m.contents, m.contents.Tree, m.encoder.Given()
	return t == nil || t.Valid(c.Data.Nodes()) && len(t.Children(cover.None)) == len(c.Communities.Names) &&
		(t.Guide == nil || t.Guide.Valid(len(t.Communities), given.Sparse, given.Dense))
}
