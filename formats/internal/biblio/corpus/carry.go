package corpus

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/biblio"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/reading/text"
)

func isText(field biblio.Field) bool { return field >= biblio.Title && field <= biblio.IndexTerms }

// setAside keeps who wrote a paper, where, and how it was cited from shaping the communities.
func setAside(b *dataset.Builder, column string) {
	b.SetRoleLike(dataset.Column{Name: column, Role: dataset.Kept, Reason: "not a subject"})
}

// carryToPapers gives the columns to nodes that are the rows themselves.
func (c *Collection) carryToPapers(b *dataset.Builder, nodes []int32) error {
	b.DecimalHint = c.columns.hint
	for _, column := range c.columns.list {
		b.SetColumn(column.name, nodes, column.cells)
		switch {
		case isText(column.field):
			b.SetRoleLike(dataset.Column{Name: column.name, Role: dataset.Text, Shown: column.field == biblio.Title && !c.Named})
		case column.field == biblio.Year:
			b.SetRole(column.name, dataset.Time)
		case column.field != biblio.Other:
			setAside(b, column.name)
		}
	}
	c.noteLeft()
	return nil
}

func (c *Collection) noteLeft() {
	if left := slices.Compact(c.columns.left); len(left) > 0 && !c.LinksOnly {
		c.notef("%s: columns that say nothing about the nodes were left out: %s. --keep carries one.", c.name, strings.Join(left, ", "))
	}
}

// addNames shows each node by its name, where its id is another.
func (c *Collection) addNames(b *dataset.Builder, nodes []int32, name func(entity int32) (id, name string)) {
	const column = "Name"
	for entity, v := range nodes {
		if v >= 0 {
			_, name := name(int32(entity))
			b.SetAttribute(v, column, name)
		}
	}
	if b.SetRoleLike(dataset.Column{Name: column, Role: dataset.Name, Reason: "from the export"}); c.Named {
		setAside(b, column)
	}
}

// rowColumns gives the columns the roles that a node table's would get.
func (c *Collection) rowColumns() ([]dataset.Column, error) {
	rows := &dataset.Builder{Decimal: c.Decimal, DecimalHint: c.columns.hint}
	guessed := func(column *column) bool { return !isText(column.field) && column.field != biblio.Year }
	for _, column := range c.columns.list {
		if !guessed(column) {
			continue
		}
		for row := rows.Nodes(); row < len(c.years); row++ {
			rows.AddNode("row " + strconv.Itoa(row))
		}
		if rows.SetColumn(column.name, rows.Listed(), column.cells); column.field == biblio.Cited {
			rows.SetRoleLike(dataset.Column{Name: column.name, Role: dataset.Number})
		}
	}
	d, err := rows.Build(c.Threads)
	if err != nil {
		return nil, text.Plain(c.name, err)
	}
	c.report.Notes = append(c.report.Notes, slices.DeleteFunc(d.Report.Notes, func(note string) bool { return !strings.HasPrefix(note, "Column ") })...)
	var columns []dataset.Column
	for _, column := range c.columns.list {
		typed := dataset.Column{Name: column.name, Role: dataset.Text, Shown: column.field == biblio.Title, Cells: column.cells}
		if guessed(column) {
			typed = *d.Column(column.name)
			typed.Shown = false
		} else if column.field == biblio.Year {
			typed.Role = dataset.Time
		}
		columns = append(columns, typed)
	}
	return columns, nil
}

// carryToShared gives each node the text of its rows, joined, and the numbers,
// summed. The papers keep their own, for searches and trends.
func (c *Collection) carryToShared(b *dataset.Builder, rows, papers [][]int32, limit int) error {
	columns, err := c.rowColumns()
	if err != nil {
		return err
	}
	j := joiner{b: b, rows: rows, rowsOf: transpose(rows, b.Nodes()), limit: limit, mostRows: math.MaxInt}
	if c.Kind != Authors {
		j.mostRows = sampledPapers
	}
	b.Decimal = 0 // the sums have a point, whatever the table had
	var ofPapers []dataset.Column
	for i, column := range columns {
		field, asked := c.columns.list[i].field, c.columns.list[i].asked
		own := c.paperOf != nil && field == biblio.Other && j.isOwn(&column)
		isLabel := strings.EqualFold(column.Name, c.Label) || column.Role == dataset.Label
		if field == biblio.Cited || field == biblio.Year || column.Role == dataset.Text && !own && !isLabel {
			ofPapers = append(ofPapers, column)
		}
		switch {
		case isLabel && (asked || c.Kind == Authors):
			j.carryEach(&column)
		case own && (asked || column.Role != dataset.Kept):
			j.carryFirst(&column)
		case !asked && !c.joins(field, &column):
			if field == biblio.Other && c.Kind == Authors {
				c.columns.left = append(c.columns.left, column.Name)
			}
		case column.Role == dataset.Number:
			if j.sum(&column); c.Kind != Authors {
				setAside(b, column.Name)
			}
		case !asked && j.bytes(&column) > mostJoinedBytes:
			c.notef("The column %s is too large to copy to every node, so it is searched but not learned from.", column.Name)
		default:
			j.join(&column)
		}
	}
	c.noteLeft()
	if !c.LinksOnly {
		b.Papers = c.keepPapers(papers, ofPapers)
	}
	return nil
}

const (
	// sampledPapers say well enough what a keyword or a country is about.
	sampledPapers = 200
	// mostJoinedBytes is passed by the abstracts of about 50,000 papers, copied to each author.
	mostJoinedBytes = 256 << 20
)

// joins reports whether the nodes get a column that the user has not named.
func (c *Collection) joins(field biblio.Field, column *dataset.Column) bool {
	key := strings.ToLower(column.Name)
	switch {
	case field == biblio.Cited:
		return c.Kind != Cocitation // where it would be taken for the work's own
	case field == biblio.Keywords:
		return true
	case field == biblio.IndexTerms:
		return c.Kind == Authors || 2*filled(c.keywords) < len(c.keywords)
	case field == biblio.Title:
		return c.Kind != Keywords
	case field == biblio.Year || c.Kind != Authors || c.LinksOnly:
		return false
	case column.Role == dataset.Number: // some mean nothing summed
		return !strings.HasSuffix(key, "id") && !strings.Contains(key, "date")
	}
	return column.Role == dataset.Text || column.Role == dataset.Name
}

func (c *Collection) keepPapers(lists [][]int32, columns []dataset.Column) *dataset.Papers {
	p := &dataset.Papers{Offsets: make([]int64, 1, len(lists)+1), Nodes: make([]int32, 0, entries(lists)), Columns: columns, Years: c.years}
	for _, nodes := range lists {
		p.Nodes = append(p.Nodes, nodes...)
		p.Offsets = append(p.Offsets, int64(len(p.Nodes)))
	}
	if c.paperOf != nil {
		firstRows := make([]int32, len(lists))
		for row, paper := range slices.Backward(c.paperOf) {
			firstRows[paper] = int32(row)
		}
		p.Years = list.Pick(c.years, firstRows)
		for i, column := range columns {
			columns[i].Cells = dataset.Strings{}
			for _, row := range firstRows {
				columns[i].Cells.Append(column.Cells.View(int(row)))
			}
			if column.Numbers != nil {
				columns[i].Numbers = list.Pick(column.Numbers, firstRows)
			}
		}
	}
	if slices.Max(p.Years) == 0 {
		p.Years = nil
	}
	return p
}

// joiner carries columns from rows to the nodes in them.
type joiner struct {
	b            *dataset.Builder
	rows, rowsOf [][]int32
	limit        int // rows with more nodes give them no text
	mostRows     int
}

// isOwn reports a column that never differs within a person, such as age.
func (j *joiner) isOwn(c *dataset.Column) bool {
	return !slices.ContainsFunc(j.rowsOf, func(rows []int32) bool {
		return slices.ContainsFunc(rows, func(row int32) bool { return c.Cells.View(int(row)) != c.Cells.View(int(rows[0])) })
	})
}

func (j *joiner) carryEach(c *dataset.Column) {
	for v, rows := range j.rowsOf {
		for _, row := range rows {
			j.b.SetAttribute(int32(v), c.Name, c.Cells.View(int(row)))
		}
	}
}

func (j *joiner) carryFirst(c *dataset.Column) {
	if c.Role == dataset.Number {
		j.sumOf(c, 1)
		return
	}
	for v, rows := range j.rowsOf {
		j.b.SetAttribute(int32(v), c.Name, c.Cells.View(int(rows[0])))
	}
}

func (j *joiner) sum(c *dataset.Column) { j.sumOf(c, math.MaxInt) }

func (j *joiner) sumOf(c *dataset.Column, most int) {
	for v, rows := range j.rowsOf {
		sum, cell := 0.0, ""
		for _, row := range list.First(rows, most) {
			if x := c.Numbers[row]; !math.IsNaN(x) {
				sum, cell = sum+x, "0"
			}
		}
		if cell != "" {
			cell = strconv.FormatFloat(sum, 'g', 15, 64)
		}
		j.b.SetAttribute(int32(v), c.Name, cell)
	}
}

// eachCell visits the text of a node's rows, or of an even sample of them.
func (j *joiner) eachCell(c *dataset.Column, rows []int32, visit func(cell string)) {
	taken := min(len(rows), j.mostRows)
	for i := range taken {
		if row := rows[i*len(rows)/taken]; len(j.rows[row]) <= j.limit && c.Cells.View(int(row)) != "" {
			visit(c.Cells.View(int(row)))
		}
	}
}

func (j *joiner) bytes(c *dataset.Column) (n int) {
	for _, rows := range j.rowsOf {
		j.eachCell(c, rows, func(cell string) { n += len(cell) })
	}
	return n
}

func (j *joiner) join(c *dataset.Column) {
	var cells []string
	for v, rows := range j.rowsOf {
		cells = cells[:0]
		j.eachCell(c, rows, func(cell string) { cells = append(cells, cell) })
		j.b.SetAttribute(int32(v), c.Name, strings.Join(cells, "; "))
	}
	// Everyone's titles are words to learn from, however distinct, and nobody's name.
	j.b.SetRole(c.Name, dataset.Text)
}
