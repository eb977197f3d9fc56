package links

import (
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/table"
)

// linkTextKeys name the text of links that is kept unasked. The subject or text
// of a message is not, since a model may be passed on.
var linkTextKeys = []string{"description", "summary", "keywords"}

// mostDetails bounds the columns, each of which has a cell for every link.
const mostDetails = 32

// linkDetails collects the text and times of links between keys.
type linkDetails struct {
	*reading.Reader
	sources, targets []int32
	columns          []detailColumn
	slots            map[string]int // by the names of attributes
	Quiet            []string       // attributes that need no note if they are not read
	unread           reading.Names
}

type detailColumn struct {
	name  string
	role  dataset.Role
	cells scratch.Strings
}

// Slot gives the column for an attribute of links, or -1 if it is not kept.
func (d *linkDetails) Slot(name string) int {
	if at, known := d.slots[name]; known {
		return at
	}
	if d.slots == nil {
		d.slots = map[string]int{}
	}
	name = strings.Clone(name)
	d.slots[name] = -1
	if role := d.roleOf(name); role != "" {
		d.slots[name] = len(d.columns)
		d.columns = append(d.columns, detailColumn{name, role, scratch.NewStrings(d.Space, 2)})
	}
	return d.slots[name]
}

func (d *linkDetails) roleOf(name string) dataset.Role {
	key := table.Key(name)
	is := func(given string) bool { return given == name || key != "" && table.Key(given) == key }
	d.Found.LinkColumns.Include(name)
	role := d.UsualRole(name)
	switch {
	case d.Time != "" && is(d.Time):
		role = dataset.Time
	case slices.ContainsFunc(d.LinkText, is):
		role = dataset.Text
	case role == dataset.Text && d.LinkText != nil, role == dataset.Time && d.Time != "":
		role = ""
	}
	switch {
	case d.Ignores(name):
	case role == dataset.Time && !d.Found.Timed, role == dataset.Text && len(d.columns) < mostDetails:
		if d.Found.Timed = d.Found.Timed || role == dataset.Time; !d.LinksOnly {
			return role
		}
	case key != "id" && key != "key" && !slices.Contains(d.Quiet, name):
		d.unread.Include(name)
	}
	return ""
}

// UsualRole is the role of an attribute that no flag names: the one that it has
// in the model that the data is read for, if there is one.
func (d *linkDetails) UsualRole(name string) dataset.Role {
	if d.Like == nil && slices.Contains(linkTextKeys, table.Key(name)) {
		return dataset.Text
	}
	for i := 0; d.Like != nil && d.Like.LinkDetails != nil && i < len(d.Like.LinkDetails.Columns); i++ {
		if c := &d.Like.LinkDetails.Columns[i]; strings.EqualFold(c.Name, name) {
			return c.Role
		}
	}
	return ""
}

// addRow starts the row of a link.
func (d *linkDetails) addRow(u, v int32) {
	d.sources, d.targets = append(d.sources, u), append(d.targets, v)
}

// Set fills a cell of the last row, unless it is filled.
func (d *linkDetails) Set(slot int, cell string) {
	c := &d.columns[slot]
	if c.padTo(len(d.sources) - 1); c.cells.Len() < len(d.sources) {
		if c.role == dataset.Text && d.Missing.Has(cell) {
			cell = ""
		}
		c.cells.Append(cell)
	}
}

func (c *detailColumn) padTo(rows int) {
	for c.cells.Len() < rows {
		c.cells.Append("")
	}
}

// describe gives a link those of its attributes that are kept.
func (d *linkDetails) describe(u, v int32, attributes []reading.Attribute) {
	started := false
	for _, a := range attributes {
		if slot := d.Slot(a.Name); slot >= 0 && u != v {
			if !started {
				d.addRow(u, v)
			}
			started = true
			d.Set(slot, strings.TrimSpace(a.Value))
		}
	}
}

// note says which attributes were kept, and which were not.
func (d *linkDetails) note(file string) {
	var texts reading.Names
	for _, c := range d.columns {
		if c.role == dataset.Text && d.LinkText == nil {
			texts.Include(c.name)
		}
	}
	if texts.Len() > 0 {
		d.Notef("%s: text of the links, kept to be searched: %v; --link-text none leaves it out.", file, &texts)
	}
	if d.unread.Len() > 0 {
		d.Notef("%s: columns of the links that were not read: %v; --edge-weight, --time and --link-text take them.", file, &d.unread)
	}
}

// commit hands the rows to the builder, but for those with a key that is no node.
func (d *linkDetails) commit(nodes []int32) error {
	if len(d.sources) == 0 {
		return nil
	}
	if err := d.Afford(8 * int64(cap(d.sources))); err != nil {
		return err
	}
	details, lost := &dataset.LinkDetails{Sources: d.sources[:0], Targets: d.targets[:0]}, make([]bool, len(d.sources))
	for row := range lost {
		u, v := nodes[d.sources[row]], nodes[d.targets[row]]
		if lost[row] = min(u, v) < 0; !lost[row] {
			details.Sources, details.Targets = append(details.Sources, u), append(details.Targets, v)
		}
	}
	for i := range d.columns {
		c := &d.columns[i]
		c.padTo(len(d.sources))
		cells, err := reading.Collected(&c.cells)
		if err == nil && details.Len() < len(d.sources) {
			kept := scratch.NewStrings(d.Space, 2)
			for row, cell := range cells.All() {
				if !lost[row] {
					kept.Append(cell)
				}
			}
			c.cells.Free()
			cells, err = reading.Collected(&kept)
		}
		if err != nil {
			return err
		}
		details.Columns = append(details.Columns, dataset.Column{Name: c.name, Role: c.role, Cells: cells})
	}
	d.Builder.LinkDetails = details
	return nil
}
