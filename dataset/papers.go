package dataset

import (
	"math"
	"slices"

	"github.com/kith/kith/internal/base/mapped"
)

// Papers keeps apart the papers, events or the like that a graph was made from,
// where the nodes are something else: their authors, keywords, institutions,
// countries or references. A node's own columns have only the papers' text
// joined and their numbers summed. A nil *Papers has none.
type Papers struct {
	// Columns have a row for each paper. Those of role Text can be searched, and
	// the title is the one that is Shown. One of role Number counts citations,
	// and one of role Time is where Years came from.
	Columns []Column
	Years   []int32 // 0 where unknown; nil if no paper has one

	Offsets []int64 // paper p belongs to Nodes[Offsets[p]:Offsets[p+1]]
	Nodes   []int32 // in the order of the paper, each at most once
}

// Len is the number of papers.
func (p *Papers) Len() int {
	if p == nil {
		return 0
	}
	return max(len(p.Offsets)-1, 0)
}

// NodesOf lists the nodes that a paper belongs to.
func (p *Papers) NodesOf(paper int32) []int32 { return p.Nodes[p.Offsets[paper]:p.Offsets[paper+1]] }

// Title is a paper's title, or "".
func (p *Papers) Title(paper int32) string {
	for i := range p.Columns {
		if p.Columns[i].Shown {
			return p.Columns[i].Cells.At(int(paper))
		}
	}
	return ""
}

// Year is a paper's year, or 0.
func (p *Papers) Year(paper int32) int {
	if p.Years == nil {
		return 0
	}
	return int(p.Years[paper])
}

// Citations is how often a paper was cited, by its export; 0 if that is unknown.
func (p *Papers) Citations(paper int32) float64 {
	for i := range p.Columns {
		if c := &p.Columns[i]; c.Role == Number && !math.IsNaN(c.Numbers[paper]) {
			return c.Numbers[paper]
		}
	}
	return 0
}

// Texts lists the columns to search, as [NewKeywords] takes them.
func (p *Papers) Texts() []*Strings {
	var texts []*Strings
	for i := range p.Columns {
		if p.Columns[i].Role == Text {
			texts = append(texts, &p.Columns[i].Cells)
		}
	}
	return texts
}

// ByNode turns NodesOf round: node v has papers[offsets[v]:offsets[v+1]], in ascending order.
func (p *Papers) ByNode(nodes int) (offsets []int64, papers []int32) {
	offsets, papers = make([]int64, nodes+2), make([]int32, len(p.Nodes))
	for _, v := range p.Nodes {
		offsets[v+2]++
	}
	for v := range nodes {
		offsets[v+2] += offsets[v+1]
	}
	for paper := range int32(p.Len()) {
		for _, v := range p.NodesOf(paper) {
			papers[offsets[v+1]] = paper
			offsets[v+1]++
		}
	}
	return offsets[:nodes+1], papers
}

// Without is p without the named columns, in any letter case. It shares p's memory.
func (p *Papers) Without(columns ...string) *Papers {
	if p == nil {
		return nil
	}
	rest := *p
	rest.Columns = slices.DeleteFunc(slices.Clone(p.Columns), func(c Column) bool { return Names(columns, c.Name) })
	if slices.ContainsFunc(p.Columns, func(c Column) bool { return c.Role == Time && Names(columns, c.Name) }) {
		rest.Years = nil
	}
	return &rest
}

// Valid reports whether p, perhaps read from a file, is whole and names only so many nodes.
func (p *Papers) Valid(nodes int) bool {
	if p == nil {
		return true
	}
	damaged := func(c Column) bool {
		return c.Cells.Len() != p.Len() || !c.Cells.Valid() || c.Role == Number && len(c.Numbers) != p.Len()
	}
	return len(p.Offsets) > 0 && p.Offsets[0] == 0 && mapped.AscendsTo(p.Offsets, len(p.Nodes)) &&
		(p.Years == nil || len(p.Years) == p.Len()) && !slices.ContainsFunc(p.Columns, damaged) &&
		!slices.ContainsFunc(p.Nodes, func(v int32) bool { return v < 0 || int(v) >= nodes })
}

// attachPapers gives the papers the nodes' final numbers. Text that was given
// another role among the nodes, such as Kept, is not to be searched in the papers.
func (b *Builder) attachPapers(d *Dataset, position []int32) {
	if d.Papers = b.Papers; d.Papers == nil {
		return
	}
	for i, v := range d.Papers.Nodes {
		d.Papers.Nodes[i] = position[v]
	}
	d.Papers.Columns = slices.DeleteFunc(d.Papers.Columns, func(c Column) bool {
		joined := d.Column(c.Name)
		return c.Role == Text && joined != nil && joined.Role != Text
	})
}
