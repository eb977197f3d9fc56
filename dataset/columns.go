package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/internal/english"
	"github.com/kith/kith/internal/number"
)

// MaxColumns is the most attributes that nodes may have.
const MaxColumns = 20_000

// maxBlankCells bounds the node table that many rarely set attributes make.
const maxBlankCells = 1 << 27

// attribute is a column as it is collected: only the cells that were set.
type attribute struct {
	name  string
	nodes []int32
	cells Strings
}

type chosenRole struct {
	column string
	role   Role
}

// SetAttribute sets a cell of the node table, for a result of AddNode. Numbers
// are given as text. Of several values for a cell the first is kept, except
// that each counts in the column of labels.
func (b *Builder) SetAttribute(node int32, column, value string) {
	i, ok := b.byName[column]
	if !ok {
		if b.byName == nil {
			b.byName = map[string]int{}
		}
		i, column = len(b.attributes), strings.Clone(column)
		b.byName[column] = i
		b.attributes = append(b.attributes, attribute{name: column})
	}
	if a := &b.attributes[i]; value != "" {
		a.nodes = append(a.nodes, node)
		a.cells.Append(value)
	}
}

// SetRole gives a column its role, in place of the one that Build would choose.
// A later call overrides an earlier one.
func (b *Builder) SetRole(column string, role Role) {
	b.roles = append(b.roles, chosenRole{column, role})
}

func (b *Builder) buildColumns(d *Dataset, position []int32) error {
	if len(b.attributes) > MaxColumns {
		return errors.New(english.Sprintf("the nodes have more than %d attributes, which is the limit; give them as features instead", MaxColumns))
	}
	blank := len(b.attributes) * d.Nodes()
	for i := range b.attributes {
		blank -= len(b.attributes[i].nodes)
	}
	if blank > maxBlankCells+16*d.Nodes() {
		return errors.New(english.Sprintf("%d attributes of %d nodes leave more than %d empty cells, which is the limit; give them as features instead",
			len(b.attributes), d.Nodes(), maxBlankCells))
	}
	conflicts := make([]english.Tally, len(b.attributes))
	rows := make([]int32, d.Nodes())
	for i := range b.attributes {
		a := &b.attributes[i]
		for v := range rows {
			rows[v] = -1
		}
		for row, node := range a.nodes {
			if v := position[node]; rows[v] < 0 {
				rows[v] = int32(row)
			} else if a.cells.View(row) != a.cells.View(int(rows[v])) {
				conflicts[i].Add(d.IDs.View(int(v)))
			}
		}
		d.Columns = append(d.Columns, Column{Name: a.name, Cells: a.cells.pick(rows)})
	}
	if err := b.assignRoles(d); err != nil {
		return err
	}
	for i := range d.Columns {
		if a := &b.attributes[i]; d.Columns[i].Role == Label {
			b.Labels = Members{Source: "column " + english.Quote(a.name)}
			for row, node := range a.nodes {
				b.Labels.Add(d.IDs.View(int(position[node])), a.cells.View(row))
			}
		} else if conflicts[i].Count > 0 {
			b.notes.addf("Nodes listed again with another %s, where the first was kept: %v.", english.Quote(a.name), conflicts[i])
		}
	}
	return nil
}

func (b *Builder) assignRoles(d *Dataset) error {
	for _, chosen := range b.roles {
		c := d.Column(strings.TrimSpace(chosen.column))
		if c == nil {
			return fmt.Errorf("the nodes have no column %s; %s", english.Quote(chosen.column), d.columnList())
		}
		c.Role = chosen.role
	}
	for i := range d.Columns {
		c := &d.Columns[i]
		caveat := b.parseNumbers(c)
		switch {
		case c.Role == "":
			c.Role, c.Reason = guessRole(c, d, b.Labels.Len() > 0)
		case c.Role == Name && survey(&c.Cells).isProse():
			c.Role, c.Shown = Text, true
		case c.Role == Number && c.Numbers == nil:
			return fmt.Errorf("column %s does not hold numbers", english.Quote(c.Name))
		}
		if c.Role == Number && caveat != "" {
			b.notes.addf("Column %s: %s.", english.Quote(c.Name), caveat)
		}
	}
	if title := d.Column("title"); title != nil && title.Role == Text && !d.hasName() && !b.wasChosen(title) {
		title.Shown = true
	}
	return nil
}

func (b *Builder) wasChosen(c *Column) bool {
	return slices.ContainsFunc(b.roles, func(r chosenRole) bool { return strings.EqualFold(r.column, c.Name) })
}

func (d *Dataset) hasName() bool {
	return slices.ContainsFunc(d.Columns, func(c Column) bool { return c.Role == Name || c.Shown })
}

func (d *Dataset) columnList() string {
	if len(d.Columns) == 0 {
		return "they have no attributes (--nodes names a table of them)"
	}
	var names []string
	for i := range d.Columns[:min(len(d.Columns), 30)] {
		names = append(names, english.Quote(d.Columns[i].Name))
	}
	return "there are " + strings.Join(names, ", ")
}

// parseNumbers sets c.Numbers if three in four of the cells that hold anything
// are numbers, and says what became of the rest.
func (b *Builder) parseNumbers(c *Column) (caveat string) {
	parser := number.Parser{Mark: b.Decimal, Hint: cmp.Or(b.DecimalHint, '.')}
	var good, bad int
	for v := range c.Cells.Len() {
		if cell := c.Cells.View(v); number.Is(cell) {
			good++
			parser.Learn(cell)
		} else if !number.Missing(cell) {
			if bad++; 4*bad > c.Cells.Len() {
				return ""
			}
		}
	}
	if good == 0 || good < 3*bad {
		return ""
	}
	var unread english.Tally
	c.Numbers = make([]float64, c.Cells.Len())
	for v := range c.Numbers {
		cell := c.Cells.View(v)
		x, err := parser.Parse(cell)
		if err != nil {
			if x = math.NaN(); cell != "" {
				unread.Add(cell)
			}
		} else if caveat == "" && parser.Mark == 0 && strings.Contains(cell, ",") {
			caveat = fmt.Sprintf("%s was read as %v; --decimal names the decimal mark", english.Quote(cell), x)
		}
		c.Numbers[v] = x
	}
	if unread.Count > 0 {
		caveat = strings.TrimPrefix(caveat+"; cells that are not finite numbers, treated as missing: "+unread.String(), "; ")
	}
	return caveat
}
