package corpus

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/biblio"
	"github.com/kith/kith/internal/base/scratch"
)

// columns has the cells of the collection's rows. Files that name a field
// differently share its column, under the first one's name.
type columns struct {
	space   *scratch.Space
	list    []*column
	byField [biblio.Fields]*column
	byName  map[string]*column // those of no field, in lower case
	hint    byte               // the decimal mark that a table suggests
	left    []string           // the names of those that were not read
}

type column struct {
	name  string
	field biblio.Field
	asked bool
	sure  bool // whether a header has it; any tag may be asked for
	added scratch.Strings
	late  map[int32]string // from repeats, for cells that may be empty
	cells dataset.Strings  // once it is finished
}

// source is where a file has a column's cells.
type source struct {
	*column
	at int // in a row, if the column has no field
}

func (s source) set(row int32, r *biblio.Record) {
	cell := r.Cells[s.field]
	if s.field == biblio.Other {
		cell = r.Row[s.at]
	}
	if s.pad(int(row)); s.added.Len() == int(row) {
		s.added.Append(cell)
	} else if _, known := s.late[row]; !known && cell != "" {
		s.late[row] = strings.Clone(cell)
	}
}

func (c *column) pad(rows int) {
	for c.added.Len() < rows {
		c.added.Append("")
	}
}

// isListed reports a field whose cells are written afresh, from its lists or numbers.
func isListed(field biblio.Field) bool {
	return slices.Contains([]biblio.Field{biblio.Keywords, biblio.IndexTerms, biblio.Authors, biblio.Year}, field)
}

// wants reports whether the network has a use for a field that the user has not named.
func (c *Collection) wants(field biblio.Field) bool {
	switch field {
	case biblio.Title:
		return !c.LinksOnly || c.Kind.usesReferences()
	case biblio.Abstract, biblio.Keywords, biblio.IndexTerms, biblio.Cited, biblio.Year:
		return !c.LinksOnly
	case biblio.Authors, biblio.Source:
		return !c.LinksOnly && c.Kind.ofPapers()
	default:
		return false
	}
}

func (c *Collection) chooseColumns(f *biblio.File) (sources []source) {
	all := &c.columns
	all.hint = max(all.hint, f.DecimalHint)
	add := func(name string, field biblio.Field) *column {
		const usualColumns = 4
		all.list = append(all.list, &column{
			name: name, field: field, asked: dataset.Names(c.Asked, name), sure: f.Kind == "" || field != biblio.Other,
			added: scratch.NewStrings(c.Space, usualColumns), late: map[int32]string{},
		})
		all.byName[strings.ToLower(name)] = all.list[len(all.list)-1]
		return all.list[len(all.list)-1]
	}
	for field := biblio.Other + 1; field < biblio.Fields; field++ {
		name := f.FieldName(field)
		if field == biblio.Title && c.Kind.ofPapers() && !dataset.Names(c.Asked, name) {
			name = field.String()
		}
		if !f.Has(field) || !c.wants(field) && !dataset.Names(c.Asked, name) {
			continue
		}
		if all.byField[field] == nil {
			all.byField[field] = add(name, field)
		}
		if !isListed(field) {
			sources = append(sources, source{column: all.byField[field]})
		}
	}
	for at, fileColumn := range f.Columns {
		target := all.byName[strings.ToLower(fileColumn.Name)]
		switch wanted := fileColumn.Asked || fileColumn.Carried; {
		case !wanted && fileColumn.Field == biblio.Other && f.Plain && !f.Ignores(fileColumn.Name):
			all.left = append(all.left, fileColumn.Name)
		case wanted && target == nil:
			sources = append(sources, source{add(fileColumn.Name, biblio.Other), at})
		case wanted && target.field == biblio.Other:
			sources = append(sources, source{target, at})
		}
	}
	return sources
}

// finishColumns gives every column its cells.
func (c *Collection) finishColumns() (err error) {
	for _, column := range c.columns.list {
		for row := range c.years {
			switch column.field {
			case biblio.Keywords:
				column.added.Append(c.terms.join(c.keywords[row]))
			case biblio.IndexTerms:
				column.added.Append(c.terms.join(c.indexTerms[row]))
			case biblio.Authors:
				column.added.Append(c.people.join(c.members[row]))
			case biblio.Year:
				column.added.Append(strings.TrimPrefix(strconv.Itoa(int(c.years[row])), "0"))
			default:
				column.pad(row + 1)
			}
		}
		if column.cells.Ends, column.cells.Bytes, err = column.added.Slices(); err != nil {
			return err
		}
		if len(column.late) == 0 {
			continue
		}
		var cells dataset.Strings
		for row, cell := range column.cells.All() {
			if cell == "" {
				cell = column.late[int32(row)]
			}
			cells.Append(cell)
		}
		column.cells, column.added, column.late = cells, scratch.Strings{}, nil
	}
	c.columns.list = slices.DeleteFunc(c.columns.list, func(column *column) bool { return len(column.cells.Bytes) == 0 && (!column.asked || !column.sure) })
	return nil
}

func (c *columns) cell(field biblio.Field, row int32) string {
	if c.byField[field] == nil {
		return ""
	}
	return c.byField[field].cells.View(int(row))
}
