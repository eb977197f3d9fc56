package formats

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/base/scratch"
)

// nodeTable is a table of attributes, held until the links are known: they
// show which column has the ids, and whether the first row is a header.
type nodeTable struct {
	*table.Table
	columns  []dataset.Strings
	quoted   map[int][]int32 // for a column, the rows with a cell such as "NA" in quotes
	held     []int           // the columns that were read; the others are empty
	features bool            // whether all its numbers are meant as features
	added    []int32         // the node of each row, once they are added
}

func (r *reader) readNodeTable(path string) (*nodeTable, error) {
	t, err := r.openTable(path, extension(path), nodeRows.expecting(r.ID, r.Label, r.Name, r.Time))
	if err != nil {
		return nil, err
	}
	t.HoldsIDs(max(t.Find(nodeKeys...), t.Used()[0]))
	n, err := r.holdTable(t, r.unwantedColumns(t)...)
	return n, r.finish(t, err)
}

// unwantedColumns lists, under LinksOnly, those that neither a flag nor their
// name marks out, and whose sample could not be ids.
func (r *reader) unwantedColumns(t *table.Table) []int {
	if !r.LinksOnly || t.Header == nil {
		return nil
	}
	named := slices.Concat(nodeKeys, labelKeys, []string{"name", "displayname", "fullname"})
	for _, name := range slices.Concat(r.Ignore, r.Keep, []string{r.Label, r.Name, r.Time}) {
		named = append(named, table.Key(name))
	}
	id, err := t.Named("--id", r.ID)
	if err != nil {
		id = t.Used()[0]
	}
	idKnown := r.ID != "" || t.Find(nodeKeys...) >= 0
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
func (r *reader) holdTable(t *table.Table, except ...int) (*nodeTable, error) {
	n := &nodeTable{Table: t, columns: make([]dataset.Strings, t.Width), quoted: map[int][]int32{}}
	if t.Width > dataset.MaxColumns {
		return n, errors.New(english.Sprintf("%s has more than %d columns, which is the limit; give numbers with --features", t.Name, dataset.MaxColumns))
	}
	var cells []scratch.Strings
	for c := range t.Width {
		if !slices.Contains(except, c) {
			n.held, cells = append(n.held, c), append(cells, scratch.NewStrings(r.space, t.Width-len(except)))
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
		n.columns[n.held[i]], err = collected(&cells[i])
	}
	return n, err
}

func (n *nodeTable) rows() int { return n.columns[n.held[0]].Len() }

// addNodeTable adds the table's nodes and their attributes.
func (r *reader) addNodeTable(n *nodeTable, idName string) error {
	linked := r.b.Nodes()
	r.prefixKinds(n)
	id, err := r.idColumn(n, idName)
	if err != nil {
		return err
	}
	ids := &n.columns[id]
	titles, first := r.nodeTitles(n, id)
	var nameless int
	var strangers english.Tally
	nodes := make([]int32, n.rows())
	for row, name := range ids.All() {
		switch nodes[row] = -1; {
		case row < first:
		case name == "" || r.Missing != nil && r.Missing.Has(name) || row == len(nodes)-1 && table.IsTotal(name) && !r.knows(name):
			nameless++
		default:
			if n.features && !r.knows(name) {
				strangers.Add(name)
			}
			nodes[row] = r.addNode(name, n.features)
			n.added = append(n.added, nodes[row])
		}
	}
	for _, c := range n.held {
		if c == id || !n.isAttribute(c) || n.Header != nil && n.Header[c] == "" && len(n.columns[c].Bytes) == 0 {
			continue
		}
		r.b.SetColumn(titles[c], nodes, n.columns[c])
		for _, row := range n.quoted[c] {
			r.b.SetQuoted(nodes[row], titles[c])
		}
	}
	r.b.DecimalHint = n.Numbers().Hint
	if nameless > 0 {
		r.notef("%s: rows that have no id, or are a total, skipped: %d.", n.Name, nameless)
	}
	if strangers.Count > 0 && linked > 0 {
		r.notef("%s: nodes that are not in the graph, added without links: %v.", n.Name, strangers)
	}
	if !n.features {
		r.noteUnlisted(n, linked)
	}
	return r.addVectors(n, nodes)
}

// prefixKinds spells the ids in a column such as movieId as the links of a two-mode graph do.
func (r *reader) prefixKinds(n *nodeTable) {
	if r.found.kinds == nil || n.Header == nil {
		return
	}
	for _, c := range n.held {
		kind, _ := kindOf(n.Keys[c])
		if !slices.Contains(r.found.kinds, kind) {
			continue
		}
		var ids dataset.Strings
		for _, id := range n.columns[c].All() {
			if id != "" && !strings.HasPrefix(id, kind+":") {
				id = kind + ":" + id
			}
			ids.Append(id)
		}
		n.columns[c] = ids
		return
	}
}

// addNode adds a node; one that only has features takes no place in the order.
func (r *reader) addNode(id string, unlisted bool) int32 {
	if !unlisted {
		return r.b.AddNode(id)
	}
	return r.b.Mention(id)
}

func (r *reader) knows(id string) bool {
	_, found := r.b.Find(id)
	return found
}

func (r *reader) noteUnlisted(n *nodeTable, linked int) {
	listed := make([]bool, r.b.Nodes())
	for _, v := range n.added {
		listed[v] = true
	}
	var missing english.Tally
	for v, ok := range listed[:linked] {
		if !ok {
			missing.Add(r.b.ID(int32(v)))
		}
	}
	if missing.Count > 0 {
		r.notef("%s: nodes of the graph that it does not list: %v.", n.Name, missing)
	}
}

// idColumn is the column that the user named, else one with a usual name that
// has nodes of the graph, else the one that has most.
func (r *reader) idColumn(n *nodeTable, name string) (int, error) {
	if name != "" {
		return n.Named("--id", name)
	}
	used := slices.DeleteFunc(n.Used(), func(c int) bool { return n.columns[c].Len() < n.rows() })
	usual := n.Find(nodeKeys...)
	if r.b.Nodes() == 0 || n.rows() == 0 {
		return max(usual, used[0]), nil
	}
	matches := func(c int) int {
		var found dataset.Index
		for _, id := range n.columns[c].All() {
			if r.knows(id) && found.Add(id) == 999 {
				break
			}
		}
		return found.Len()
	}
	if usual >= 0 && matches(usual) > 0 {
		return usual, nil
	}
	best, most := -1, 0
	for _, c := range withoutIndexFirst(n.Table, used[:min(len(used), 20)]) {
		if count := matches(c); count > most+most/2 { // an earlier column wins a near tie
			best, most = c, count
		}
	}
	if best < 0 {
		return 0, fmt.Errorf("%s: no column has ids of the graph, such as %s; %s (--id names one, and --merge-ids ignores case)",
			n.Name, english.Quote(r.b.ID(0)), n.Describe())
	}
	if best != used[0] {
		r.notef("%s: the ids are in %s; --id chooses another column.", n.Name, english.Quote(n.Title(best)))
	}
	return best, nil
}

// withoutIndexFirst moves a column of row numbers behind the others.
func withoutIndexFirst(t *table.Table, columns []int) []int {
	rest := withoutIndex(t, columns, 1)
	return slices.Concat(rest, columns[:len(columns)-len(rest)])
}

// nodeTitles names the columns, each differently, and gives the first row of data.
func (r *reader) nodeTitles(n *nodeTable, id int) (titles []string, first int) {
	if !n.Sure && n.rows() > 1 {
		if cell := n.columns[id].View(0); !r.knows(cell) && !number.Is(cell) && (n.Width > 1 || r.knows(n.columns[id].View(1))) {
			first = 1
			r.notef("%s: the first row was read as a header, since %s is not in the graph.", n.Name, english.Quote(cell))
		}
	}
	taken := map[string]int{}
	for c := range n.columns {
		title := n.Title(c)
		if first == 1 && n.columns[c].View(0) != "" {
			title = n.columns[c].At(0)
		}
		key := strings.ToLower(title)
		if taken[key]++; taken[key] > 1 {
			title = fmt.Sprint(title, " ", taken[key])
		}
		titles = append(titles, title)
	}
	return titles, first
}
