package search

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
)

// records are what several nodes have a share in: the papers of a graph made
// from papers, or else the links that have text or a time. A query must hold
// within one record, helped by what the node says of itself.
type records struct {
	papers  *dataset.Papers // nil for links
	count   int
	columns []dataset.Column
	year    func(record int32) float64 // nil if none is dated
	shares  func() *shares
}

// shares numbers the pairs of a record and one of its nodes, record by record.
// After those, node v has the share len(nodes)+v if it has no other.
type shares struct {
	offsets        []int64 // record r has the shares offsets[r] to offsets[r+1]
	nodes          []int32 // of each share
	starts, byNode []int32 // node v has the shares byNode[starts[v]:starts[v+1]]
}

// recordsOf is nil if data has none.
func recordsOf(data *dataset.Dataset) *records {
	if p := data.Papers; p.Len() > 0 {
		r := &records{papers: p, count: p.Len(), columns: p.Columns}
		r.shares = sync.OnceValue(func() *shares { return newShares(p.Offsets, p.Nodes, data.Nodes()) })
		if p.Years != nil {
			r.year = func(paper int32) float64 { return float64(p.Years[paper]) }
		}
		return r
	}
	l := data.LinkDetails
	if l.Len() == 0 {
		return nil
	}
	r := &records{count: l.Len(), columns: l.Columns}
	r.shares = sync.OnceValue(func() *shares {
		offsets, ends := make([]int64, 1, l.Len()+1), make([]int32, 0, 2*l.Len())
		for i, source := range l.Sources {
			if ends = append(ends, source); l.Targets[i] != source {
				ends = append(ends, l.Targets[i])
			}
			offsets = append(offsets, int64(len(ends)))
		}
		return newShares(offsets, ends, data.Nodes())
	})
	if times := l.Times(); times != nil {
		r.year = func(link int32) float64 { return times[link] }
	}
	return r
}

// texts lists the columns to search. Nil records have none.
func (r *records) texts() []*dataset.Strings {
	if r == nil {
		return nil
	}
	return (&dataset.Papers{Columns: r.columns}).Texts()
}

func (r *records) column(name string) *dataset.Column {
	if r == nil {
		return nil
	}
	return (&dataset.Dataset{Columns: r.columns}).Column(name)
}

// isJoinedIn reports whether a column of the nodes only repeats their papers' text.
func (r *records) isJoinedIn(c *dataset.Column) bool {
	return r != nil && r.papers != nil && c.Role == dataset.Text && r.column(c.Name) != nil
}

// caption is a paper's title, or a link's text.
func (r *records) caption(record int32) string {
	if r.papers != nil {
		return r.papers.Title(record)
	}
	var cells []string
	for _, text := range r.texts() {
		cells = append(cells, text.At(int(record)))
	}
	return strings.Join(slices.DeleteFunc(cells, func(cell string) bool { return cell == "" }), "; ")
}

func newShares(offsets []int64, nodes []int32, nodeCount int) *shares {
	x := &shares{offsets: offsets, nodes: nodes, byNode: make([]int32, len(nodes))}
	x.starts = list.GroupBy(x.byNode, list.Indices[int32](len(nodes)), nodes, nodeCount)
	return x
}

func (x *shares) of(v int32) []int32 { return x.byNode[x.starts[v]:x.starts[v+1]] }

func (x *shares) node(share int32) int32 {
	if int(share) >= len(x.nodes) {
		return share - int32(len(x.nodes))
	}
	return x.nodes[share]
}

// record is the number of records for the share of a node that has none.
func (x *shares) record(share int32) int32 {
	return int32(sort.Search(len(x.offsets), func(r int) bool { return x.offsets[r] > int64(share) }) - 1)
}

// ofRecords gives each share the value of its record.
func (x *shares) ofRecords(records scores) (found scores) {
	for i, r := range records.nodes {
		for share := x.offsets[r]; share < x.offsets[r+1]; share++ {
			found.append(int32(share), records.values[i])
		}
	}
	return found
}

// ofNodes gives each share the value of its node.
func (x *shares) ofNodes(nodes scores) (found scores) {
	for i, v := range nodes.nodes {
		for _, share := range x.of(v) {
			found.append(share, nodes.values[i])
		}
		if len(x.of(v)) == 0 {
			found.append(int32(len(x.nodes))+v, nodes.values[i])
		}
	}
	order := list.Order(found.nodes)
	return scores{list.Pick(found.nodes, order), list.Pick(found.values, order)}
}
