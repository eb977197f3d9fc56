package tables

import (
	"errors"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/table"
)

// NodeTable is a table of attributes, held until the links are known: they
// show which column has the ids, and whether the first row is a header.
type NodeTable struct {
	*table.Table
	columns  []dataset.Strings
	quoted   map[int][]int32 // for a column, the rows with a cell such as "NA" in quotes
	held     []int           // the columns that were read; the others are empty
	features bool            // whether all its numbers are meant as features
	Added    []int32         // the node of each row, once they are added
}

// ReadNodeTable reads a file of nodes, for AddNodeTable.
func ReadNodeTable(r *reading.Reader, path string) (*NodeTable, error) {
	t, err := r.OpenTable(path, reading.Suffix(path), reading.NodeRows.Expecting(r.ID, r.Label, r.Name, r.Time))
	if err != nil {
		return nil, err
	}
	t.HoldsIDs(max(t.Find(reading.NodeKeys...), t.Used()[0]))
	n, err := holdTable(r, t, unwantedColumns(r, t)...)
	return n, r.CloseTable(t, err)
}

// unwantedColumns lists, under LinksOnly, those that neither a flag nor their
// name marks out, and whose sample could not be ids.
func unwantedColumns(r *reading.Reader, t *table.Table) []int {
	if !r.LinksOnly || t.Header == nil {
		return nil
	}
	named := slices.Concat(reading.NodeKeys, reading.LabelKeys, []string{"name", "displayname", "fullname"})
	for _, name := range slices.Concat(r.Ignore, r.Keep, []string{r.Label, r.Name, r.Time}) {
		named = append(named, table.Key(name))
	}
	id, err := t.Named("--id", r.ID)
	if err != nil {
		id = t.Used()[0]
	}
	idKnown := r.ID != "" || t.Find(reading.NodeKeys...) >= 0
	return slices.DeleteFunc(t.Used(id), func(c int) bool {
		var distinct dataset.Index
		var spaces, fractions int
		for _, row := range t.Sample {
			distinct.Add(row[c])
			spaces += strings.Count(row[c], " ")
			if number.Is(row[c]) && strings.ContainsAny(strings.TrimSuffix(row[c], ".0"), ".,") {
				fractions++
			}
		}
		rows := len(t.Sample)
		return slices.Contains(named, t.Keys[c]) || 2*distinct.Len() > rows && 2*fractions < rows && (spaces < 3*rows || !idKnown)
	})
}

// holdTable reads the rows, without the cells of the given columns.
func holdTable(r *reading.Reader, t *table.Table, except ...int) (*NodeTable, error) {
	n := &NodeTable{Table: t, columns: make([]dataset.Strings, t.Width), quoted: map[int][]int32{}}
	if t.Width > dataset.MaxColumns {
		return n, errors.New(english.Sprintf("%s has more than %d columns, which is the limit; give numbers with --features", t.Name, dataset.MaxColumns))
	}
	var cells []scratch.Strings
	for c := range t.Width {
		if !slices.Contains(except, c) {
			n.held, cells = append(n.held, c), append(cells, scratch.NewStrings(r.Space, t.Width-len(except)))
		}
	}
	err := t.Each(func(row []string) error {
		for i, c := range n.held {
			if row[c] != "" && missing.Is(row[c]) && t.Quoted(c) {
				n.quoted[c] = append(n.quoted[c], int32(cells[i].Len()))
			}
			cells[i].Append(row[c])
		}
		return nil
	})
	for i := 0; i < len(cells) && err == nil; i++ {
		n.columns[n.held[i]], err = reading.Collected(&cells[i])
	}
	return n, err
}

func (n *NodeTable) rows() int { return n.columns[n.held[0]].Len() }

// AddTo adds the table, if there is one, to a builder's own size.
func (n *NodeTable) AddTo(size *dataset.Size) {
	if n == nil || len(n.held) == 0 {
		return
	}
	size.Nodes = max(size.Nodes, n.rows())
	for _, c := range n.held[1:] { // one has the ids
		if n.Numeric(c) {
			size.Numbers++
		} else {
			size.TextBytes += len(n.columns[c].Bytes)
		}
	}
}

// AddNodeTable adds the table's nodes and their attributes.
func AddNodeTable(r *reading.Reader, n *NodeTable, idName string) error {
	linked := r.Builder.Nodes()
	prefixKinds(r, n)
	id, err := idColumn(r, n, idName)
	if err != nil {
		return err
	}
	ids := &n.columns[id]
	titles, first := nodeTitles(r, n, id)
	var nameless int
	var strangers english.Tally
	nodes := make([]int32, n.rows())
	for row, name := range ids.All() {
		switch nodes[row] = -1; {
		case row < first:
		case name == "" || r.Missing != nil && r.Missing.Has(name) || row == len(nodes)-1 && table.IsTotal(name) && !r.Knows(name):
			nameless++
		default:
			if n.features && !r.Knows(name) {
				strangers.Add(name)
			}
			nodes[row] = addNode(r, name, n.features)
			n.Added = append(n.Added, nodes[row])
		}
	}
	for _, c := range n.held {
		if c == id || !n.isAttribute(c) || n.Header != nil && n.Header[c] == "" && len(n.columns[c].Bytes) == 0 {
			continue
		}
		r.Builder.SetColumn(titles[c], nodes, n.columns[c])
		for _, row := range n.quoted[c] {
			r.Builder.SetQuoted(nodes[row], titles[c])
		}
	}
	r.Builder.DecimalHint = n.Numbers().Hint
	if nameless > 0 {
		r.Notef("%s: rows that have no id, or are a total, skipped: %d.", n.Name, nameless)
	}
	if strangers.Count > 0 && linked > 0 {
		r.Notef("%s: nodes that are not in the graph, added without links: %v.", n.Name, strangers)
	}
	if !n.features {
		noteUnlisted(r, n, linked)
	}
	return addVectors(r, n, nodes)
}

// addNode adds a node; one that only has features takes no place in the order.
func addNode(r *reading.Reader, id string, unlisted bool) int32 {
	if !unlisted {
		return r.Builder.AddNode(id)
	}
	return r.Builder.Mention(id)
}

func noteUnlisted(r *reading.Reader, n *NodeTable, linked int) {
	listed := make([]bool, r.Builder.Nodes())
	for _, v := range n.Added {
		listed[v] = true
	}
	var missing english.Tally
	for v, ok := range listed[:linked] {
		if !ok {
			missing.Add(r.Builder.ID(int32(v)))
		}
	}
	if missing.Count > 0 {
		r.Notef("%s: nodes of the graph that it does not list: %v.", n.Name, missing)
	}
}

// isAttribute rules out the columns that only stand in a frame's table.
func (n *NodeTable) isAttribute(column int) bool {
	return n.Title(column) != reading.RowNumbers && (n.Vectors == nil || !slices.Contains(n.Vectors.Columns, column))
}
