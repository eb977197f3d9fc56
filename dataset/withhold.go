package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/english"
)

// Names reports whether one of the names, as a user types it, is that of a column.
func Names(names []string, column string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(column)) })
}

// IsSetAside reports whether kith chose, unasked, not to learn from c.
func (c *Column) IsSetAside() bool { return c.Role == Kept && c.Reason != "" }

// AllColumns lists the columns of the nodes, of the papers and of the links.
func (d *Dataset) AllColumns() []Column {
	return slices.Concat(d.Columns, columnsBeside(d.Papers, d.LinkDetails))
}

// Withholds reports whether a column of that name is ignored.
func (d *Dataset) Withholds(name string) bool {
	return slices.ContainsFunc(d.Withheld, func(c Column) bool { return Names([]string{name}, c.Name) })
}

// Choose is d with the columns in ignore withheld, and those in keep carried
// even if they were ignored or set aside. It shares d's memory.
func (d *Dataset) Choose(ignore, keep []string) (*Dataset, error) {
	known := slices.Concat(d.AllColumns(), d.Withheld)
	for _, name := range slices.Concat(ignore, keep) {
		if !slices.ContainsFunc(known, func(c Column) bool { return Names([]string{name}, c.Name) }) {
			return nil, d.errNoColumn(name)
		}
	}
	chosen := *d
	chosen.Columns, chosen.Withheld = nil, nil
	chosen.Papers, chosen.LinkDetails = d.Papers.Without(ignore...), d.LinkDetails.Without(ignore...)
	for _, c := range slices.Concat(d.Columns, d.Withheld) {
		switch ignored, kept := Names(ignore, c.Name), Names(keep, c.Name); {
		case ignored && c.Role == Label:
			return nil, fmt.Errorf("the communities are named by the values of %s, so it cannot be ignored; fit again with --ignore", english.Quote(c.Name))
		case ignored:
			c = Column{Name: c.Name, Role: Ignored}
		case kept && c.Cells.Len() != d.Nodes():
			return nil, fmt.Errorf("%s was ignored when the data was read, so it is not there to keep", english.Quote(c.Name))
		case kept && (c.Role == Ignored || c.Role == Kept):
			c.Role, c.Reason = Kept, ""
		}
		if c.Role == Ignored {
			chosen.Withheld = append(chosen.Withheld, c)
		} else {
			chosen.Columns = append(chosen.Columns, c)
		}
	}
	for _, c := range columnsBeside(d.Papers, d.LinkDetails) {
		if Names(ignore, c.Name) && !chosen.Withholds(c.Name) {
			chosen.Withheld = append(chosen.Withheld, Column{Name: c.Name, Role: Ignored})
		}
	}
	return &chosen, nil
}

// columnsBeside lists the columns that have rows for something other than nodes.
func columnsBeside(p *Papers, l *LinkDetails) (columns []Column) {
	if p != nil {
		columns = p.Columns
	}
	if l != nil {
		columns = slices.Concat(columns, l.Columns)
	}
	return columns
}

func (d *Dataset) errNoColumn(name string) error {
	return fmt.Errorf("the nodes have no column %s; %s", english.Quote(name), d.columnList())
}

// chosenRole is a role that a column is to have in place of the guessed one.
type chosenRole struct {
	column   string
	role     Role
	shown    bool
	reason   string
	optional bool // whether the column may be absent
}

// SetRole gives a column its role, in place of the one that Build would choose.
// A later call overrides an earlier one.
func (b *Builder) SetRole(column string, role Role) {
	b.roles = append(b.roles, chosenRole{column: column, role: role})
}

// SetRoleLike is SetRole with the name and the role of a column of other data,
// such as a model's. It does nothing if this data has no column to suit it.
func (b *Builder) SetRoleLike(c Column) {
	b.roles = append(b.roles, chosenRole{c.Name, c.Role, c.Shown, c.Reason, true})
}

func (b *Builder) applyRoles(d *Dataset) error {
	for _, chosen := range b.roles {
		named := func(c Column) bool { return Names([]string{chosen.column}, c.Name) }
		if !chosen.optional && !slices.ContainsFunc(slices.Concat(d.Columns, columnsBeside(b.Papers, nil)), named) {
			return d.errNoColumn(chosen.column)
		}
		for i, c := range d.Columns {
			if named(c) && (!chosen.optional || chosen.role != Number || c.Numbers != nil) {
				d.Columns[i].Role, d.Columns[i].Shown, d.Columns[i].Reason = chosen.role, chosen.shown, chosen.reason
			}
		}
	}
	return nil
}

// withhold takes the ignored columns out of d, and keeps only their names.
func (b *Builder) withhold(d *Dataset) {
	var names, seen []string
	for _, chosen := range slices.Backward(b.roles) {
		if name := strings.TrimSpace(chosen.column); chosen.role == Ignored && !Names(seen, name) {
			if c := d.Column(name); c != nil {
				name = c.Name
			}
			names, d.Withheld = append(names, name), slices.Insert(d.Withheld, 0, Column{Name: name, Role: Ignored})
		}
		seen = append(seen, chosen.column)
	}
	d.Columns = slices.DeleteFunc(d.Columns, func(c Column) bool { return c.Role == Ignored })
	d.Papers, d.LinkDetails = d.Papers.Without(names...), d.LinkDetails.Without(names...)
}
