package search

import (
	"slices"

	"github.com/kith/kith/community"
	"github.com/kith/kith/internal/base/parallel"
)

// Keywords gives up to n keywords that set the given nodes apart from the rest
// of the graph, most telling first.
func (e *Engine) Keywords(nodes []int32, n int) []string {
	return e.corpus.Describer.Keywords(nodes, n)
}

// namer gives the communities of one answer their names and keywords.
type namer struct {
	*searcher
	pool      *candidates
	describer *community.Describer
}

// nameAll tells each community from its siblings, and from what encloses them.
// People are described by their papers on the topic, and not by all they wrote.
func (s *searcher) nameAll(pool *candidates, f formed, groups [][]group) {
	n := namer{s, pool, s.Describer}
	if s.Data.Papers != nil {
		n.describer = s.Describer.OnPapers(recordsIn(append(slices.Clip(pool.findings), finding{records: s.meant.records})))
	}
	parallel.For(s.threadsFor(pool.size()), 1+len(f.top), 1, func(_, job, _ int) {
		if i := job - 1; i >= 0 {
			n.name(s.result.Communities[i].Groups, groups[i], f.top[i].members)
		} else {
			n.nameListed(f)
		}
	})
}

// nameListed names the communities, and the fields or the opened community that hold them.
func (n namer) nameListed(f formed) {
	switch r := n.result; {
	case f.opened != nil:
		opened := []Community{*r.Opened}
		n.name(opened, []group{*f.opened}, nil)
		r.Opened = &opened[0]
		n.name(r.Communities, f.top, f.opened.members)
	case r.Fields != nil:
		n.name(r.Fields, f.fields[:len(r.Fields)], nil)
		for i, field := range r.Fields {
			n.nameInside(field, f.fields[i], f.top)
		}
	default:
		n.name(r.Communities, f.top, nil)
	}
}

// nameInside names those of the listed communities that lie in a field.
func (n namer) nameInside(field Community, whole group, top []group) {
	parts := slices.DeleteFunc(slices.Clone(top), func(g group) bool { return !whole.holds(g) })
	named := []Community{field}
	if len(parts) != 1 || len(parts[0].members) < field.Size {
		named = make([]Community, len(parts))
		n.name(named, parts, whole.members)
	}
	for i := range n.result.Communities {
		if c := &n.result.Communities[i]; c.Field == field.Rank {
			c.Name, c.Keywords, named = named[0].Name, named[0].Keywords, named[1:]
		}
	}
}

// name describes siblings. The enclosing candidates may be nil.
func (n namer) name(described []Community, siblings []group, enclosing []int32) {
	if len(siblings) == 0 || n.ctx.Err() != nil {
		return
	}
	if n.result.FromTree {
		for i, g := range siblings {
			own := n.Tree.Communities[n.Tree.Find(g.id)]
			if described[i].Name, described[i].Keywords = own.Name, slices.Clone(own.Keywords); len(own.Keywords) == 0 {
				described[i].Keywords = n.describer.Keywords(g.members, keywordsShown)
			}
		}
		return
	}
	parts := make([]community.Part, len(siblings))
	for i, g := range siblings {
		parts[i] = community.Part{Members: n.pool.nodesAt(g.members), Leaders: n.pool.nodesAt(n.pool.leading(g.members))}
	}
	if enclosing != nil {
		enclosing = n.pool.nodesAt(enclosing)
	}
	for i, d := range n.describer.Siblings(parts, enclosing) {
		described[i].Name, described[i].Keywords = d.Name, d.Keywords
	}
}
