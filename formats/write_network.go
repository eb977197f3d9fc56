package formats

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
)

// network is a Table joined with its graph, for GraphML and GEXF.
type network struct {
	nodeFields, linkFields []Field
	nodes, links           iter.Seq[element]
	way                    string         // as both formats spell it
	reserved               []string       // names that readers give meanings of their own
	colours                map[string]int // for each community, largest first
}

// element is a node, or a link.
type element struct {
	id, label      string
	source, target string
	weight         float32
	values         []Value
	community      string
}

func (n *network) colour(e element) int {
	if i, ok := n.colours[e.community]; ok {
		return i
	}
	return -1
}

func (t Table) field(names ...string) int {
	return slices.IndexFunc(t.Fields, func(f Field) bool { return slices.Contains(names, f.Name) })
}

// newNetwork keeps the nodes' columns from taking the reserved names.
func newNetwork(t Table, reserved ...string) (*network, error) {
	n := &network{reserved: append(reserved, "id", "label", "color", "r", "g", "b", "viz")}
	community := t.field("community", "part", "rank")
	n.rankColours(t, community)
	index, given := dataset.NewIndex(t.Data.IDs), newGivenLinks(t.Data)
	if n.way = "undirected"; t.Data.Arcs != nil {
		n.way = "directed"
	}
	source, target, node := t.field("source"), t.field("target"), t.field("node")
	switch {
	case node >= 0:
		rows, fields := rowsByNode(t, index, node, community)
		n.setNodes(t.Data, fields, rows, t.without(node).field("community", "part", "rank"))
		n.links = func(yield func(element) bool) {
			for l := range given.all() {
				if rows[l.Source] != nil && rows[l.Target] != nil && !yield(given.element(l, nil)) {
					return
				}
			}
		}
	case source >= 0 && target >= 0:
		n.setNodes(t.Data, nil, slices.Repeat([][]Value{{}}, t.Data.Nodes()), -1)
		n.setLinks(t, given, index, source, target, community)
	default:
		return nil, errors.New("the table has no field of nodes")
	}
	for _, c := range given.columns() {
		n.linkFields = append(n.linkFields, TextField(freeName(c.Name, []string{"id", "weight", "color"}, n.linkFields)))
	}
	return n, nil
}

func (t Table) without(fields ...int) Table { return Table{Fields: without(nil, t.Fields, fields...)} }

// without appends to dst the items that are not at the given positions.
func without[T any](dst, items []T, positions ...int) []T {
	for i, item := range items {
		if !slices.Contains(positions, i) {
			dst = append(dst, item)
		}
	}
	return dst
}

func (n *network) rankColours(t Table, community int) {
	if community < 0 {
		return
	}
	sizes := map[string]int{}
	var names []string
	for row := range t.Rows {
		if name := row[community].String(); name != "" {
			if sizes[name]++; sizes[name] == 1 {
				names = append(names, name)
			}
		}
	}
	if t.Fields[community].Name != "rank" {
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	}
	for i, name := range names {
		sizes[name] = i
	}
	n.colours = sizes
}

// rowsByNode keeps each node's first row. If any has several, a last field lists
// all its communities.
func rowsByNode(t Table, index *dataset.Index, node, community int) ([][]Value, []Field) {
	rows, fields := make([][]Value, index.Len()), t.without(node).Fields
	several := false
	for row := range t.Rows {
		v, found := index.Find(row[node].String())
		switch {
		case !found:
		case rows[v] == nil:
			rows[v] = append(without(make([]Value, 0, len(row)), row, node), Text(row[max(community, 0)].String()))
		case community >= 0:
			several = true
			rows[v][len(fields)].text += "|" + row[community].String()
		}
	}
	if several {
		fields = append(fields, TextField("communities"))
	}
	return rows, fields
}

// setNodes gives each node that has a row its values, and then its attributes.
func (n *network) setNodes(d *dataset.Dataset, fields []Field, rows [][]Value, community int) {
	n.nodeFields = fields
	var columns []*dataset.Column
	for i := range d.Columns {
		c := &d.Columns[i]
		field := Field{freeName(c.Name, n.reserved, n.nodeFields), columnKind(c)}
		n.nodeFields, columns = append(n.nodeFields, field), append(columns, c)
	}
	n.nodes = func(yield func(element) bool) {
		var values []Value
		for v, row := range rows {
			if row == nil {
				continue
			}
			values = append(values[:0], row[:len(fields)]...)
			for i, c := range columns {
				values = append(values, cellOf(c, v, n.nodeFields[len(fields)+i].kind))
			}
			e := element{id: d.IDs.View(v), label: cmp.Or(d.Name(int32(v)), d.IDs.View(v)), values: values}
			if community >= 0 {
				e.community = row[community].String()
			}
			if !yield(e) {
				return
			}
		}
	}
}

// freeName gives a column a name that is not reserved, and that no field has.
func freeName(name string, reserved []string, fields []Field) string {
	for slices.Contains(reserved, strings.ToLower(name)) || slices.ContainsFunc(fields, func(f Field) bool { return strings.EqualFold(f.Name, name) }) {
		name = "given " + name
	}
	return name
}

func (n *network) setLinks(t Table, given *givenLinks, index *dataset.Index, source, target, community int) {
	weight := t.field("weight")
	n.linkFields = t.without(source, target, weight).Fields
	n.links = func(yield func(element) bool) {
		var values []Value
		for row := range t.Rows {
			u, knownU := index.Find(row[source].String())
			v, knownV := index.Find(row[target].String())
			if !knownU || !knownV {
				continue
			}
			for _, l := range given.between(u, v) {
				e := given.element(l, without(values[:0], row, source, target, weight))
				if values = e.values; community >= 0 {
					e.community = row[community].String()
				}
				if !yield(e) {
					return
				}
			}
		}
	}
}
