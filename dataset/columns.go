package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
)

// MaxColumns is the most attributes that nodes may have.
const MaxColumns = 20_000

// maxBlankCells bounds the node table that many rarely set attributes make.
const maxBlankCells = 1 << 27

// attribute is a column as it is collected.
type attribute struct {
	name   string
	nodes  []int32         // beside the cells; -1 where one is to be passed over
	given  Strings         // the cells, if they came from SetColumn
	added  scratch.Strings // or else
	quoted map[int32]bool  // from SetQuoted
}

// SetAttribute sets a cell of the node table, for a result of AddNode. Numbers
// are given as text. Of several values for a cell the first is kept, except
// that each counts in the column of labels.
func (b *Builder) SetAttribute(node int32, column, value string) {
	a := b.attribute(column)
	if a.given.Len() > 0 {
		nodes, given := a.nodes, a.given
		a.nodes, a.given = nil, Strings{}
		a.addAll(nodes, &given)
	}
	a.add(node, value)
}

// SetColumn is SetAttribute for each of nodes but -1, with the cell beside it.
// It keeps both lists, which must not change.
func (b *Builder) SetColumn(column string, nodes []int32, cells Strings) {
	if a := b.attribute(column); len(a.nodes) == 0 {
		a.nodes, a.given = nodes, cells
		return
	}
	for row, cell := range cells.All() {
		b.SetAttribute(nodes[row], column, cell)
	}
}

func (b *Builder) attribute(name string) *attribute {
	const usualColumns = 16
	i, ok := b.byName[name]
	if !ok {
		if b.byName == nil {
			b.byName = map[string]int{}
		}
		i, name = len(b.attributes), strings.Clone(name)
		b.byName[name] = i
		b.attributes = append(b.attributes, attribute{name: name, added: scratch.NewStrings(b.space, max(usualColumns, i))})
	}
	return &b.attributes[i]
}

func (a *attribute) add(node int32, cell string) {
	if node >= 0 && cell != "" {
		a.nodes = append(a.nodes, node)
		a.added.Append(cell)
	}
}

func (a *attribute) addAll(nodes []int32, cells *Strings) {
	for row, cell := range cells.All() {
		a.add(nodes[row], cell)
	}
}

func (b *Builder) buildColumns(d *Dataset, position []int32, threads int) error {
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
	d.Columns = make([]Column, len(b.attributes))
	conflicts, caveats := make([]english.Tally, len(d.Columns)), make([]string, len(d.Columns))
	if b.space != nil {
		threads = min(parallel.Workers(threads), mostColumnsAtOnce)
	}
	err := parallel.Try(context.Background(), threads, len(d.Columns), 1, func(_, i, _ int) (err error) {
		c := &d.Columns[i]
		c.Name = b.attributes[i].name
		if c.Cells, err = b.arrange(d, &b.attributes[i], position, &conflicts[i]); err == nil {
			caveats[i], err = b.parseNumbers(c)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := b.assignRoles(d, caveats); err != nil {
		return err
	}
	for i := range d.Columns {
		a := &b.attributes[i]
		if d.Columns[i].Role == Label {
			b.takeLabels(d, a, position)
		} else if conflicts[i].Count > 0 {
			b.notes.addf("Nodes listed again with another %s, where the first was kept: %v.", english.Quote(a.name), conflicts[i])
		}
		if d.Columns[i].Role == Text {
			if err := b.blankMissing(&d.Columns[i], a, position); err != nil {
				return err
			}
		}
		if !a.isArranged(position, d.Nodes()) {
			a.given.free()
		}
	}
	b.attributes = nil
	return nil
}

// A column that is being arranged takes some memory for each node.
const mostColumnsAtOnce = 2

// isArranged reports whether a has a cell for each node, in the dataset's order.
func (a *attribute) isArranged(position []int32, nodes int) bool {
	for row, node := range a.nodes {
		if node < 0 || int(position[node]) != row {
			return false
		}
	}
	return len(a.nodes) == nodes
}

// arrange gives each node's first cell, and counts the others that differ from it.
func (b *Builder) arrange(d *Dataset, a *attribute, position []int32, conflicts *english.Tally) (_ Strings, err error) {
	if a.added.Len() > 0 {
		a.given, err = collected(&a.added)
	}
	if err != nil || a.isArranged(position, d.Nodes()) {
		return a.given, err
	}
	rows := slices.Repeat([]int32{-1}, d.Nodes())
	for row, cell := range a.given.All() {
		if a.nodes[row] < 0 || cell == "" {
			continue
		}
		if v := position[a.nodes[row]]; rows[v] < 0 {
			rows[v] = int32(row)
		} else {
			if cell != a.given.View(int(rows[v])) {
				conflicts.Add(d.IDs.View(int(v)))
			}
			mapped.Done(a.given.bytes(int(rows[v])))
		}
	}
	return a.given.pick(rows, scratch.NewStrings(b.space, len(d.Columns)))
}

// assignRoles notes the caveat of each column that it learns from as numbers.
func (b *Builder) assignRoles(d *Dataset, caveats []string) error {
	if err := b.applyRoles(d); err != nil {
		return err
	}
	for i := range d.Columns {
		c := &d.Columns[i]
		switch {
		case c.Role == "":
			c.Role, c.Reason = guessRole(c, d, b.Labels.Len() > 0)
		case c.Role == Name && c.Reason == "" && isProse(&c.Cells):
			c.Role, c.Shown = Text, true
		case c.Role == Number && c.Numbers == nil:
			return fmt.Errorf("column %s does not hold numbers", english.Quote(c.Name))
		}
		if c.Role == Number && caveats[i] != "" {
			b.notes.addf("Column %s: %s.", english.Quote(c.Name), caveats[i])
		}
	}
	if title := d.Column("title"); title != nil && title.Role == Text && !d.hasName() && !b.wasChosen(title) {
		title.Shown = true
	}
	return nil
}

func (b *Builder) wasChosen(c *Column) bool {
	return slices.ContainsFunc(b.roles, func(r chosenRole) bool { return Names([]string{r.column}, c.Name) })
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
func (b *Builder) parseNumbers(c *Column) (caveat string, err error) {
	parser := number.Parser{Mark: b.Decimal, Hint: cmp.Or(b.DecimalHint, '.')}
	var good, bad int
	for _, cell := range c.Cells.All() {
		if number.Is(cell) {
			good++
			parser.Learn(cell)
		} else if !number.Missing(cell) {
			if bad++; 4*bad > c.Cells.Len() {
				return "", nil
			}
		}
	}
	if good == 0 || good < 3*bad {
		return "", nil
	}
	var unread english.Tally
	numbers := scratch.NewList[float64](b.space, len(b.attributes))
	numbers.Grow(c.Cells.Len())
	for _, cell := range c.Cells.All() {
		x, err := parser.Parse(cell)
		if err != nil || b.Missing != nil && b.Missing.Has(cell) {
			if x = math.NaN(); cell != "" {
				unread.Add(cell)
			}
		}
		numbers.Append(x)
	}
	if caveat = parser.Doubt(); unread.Count > 0 {
		caveat = strings.TrimPrefix(caveat+"; cells that are not finite numbers, treated as missing: "+unread.String(), "; ")
	}
	c.Numbers, err = numbers.Slice()
	return caveat, err
}
