package biblio

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading/table"
	"github.com/kith/kith/internal/reading/text"
)

// tableFields gives the columns of each field, and whether their names are tags.
func tableFields(header []string) (byField [Fields][]int, tagged bool) {
	if byField = wosTags.columns(header); len(byField[Authors]) > 0 && len(byField[Title]) > 0 {
		return byField, true
	}
	byField = tableNames.columns(header)
	// In Web of Science's spreadsheets, "Affiliations" beside "Addresses" are bare names.
	if addresses := byField[Addresses]; len(addresses) > 1 && key(header[addresses[0]]) == "addresses" {
		byField[Addresses], byField[Institutions] = addresses[:1], addresses[1:]
	}
	return byField, false
}

// IsHeader reports whether a row names the columns of a table of papers.
func IsHeader(row []string) bool {
	byField, _ := tableFields(row)
	has := func(field Field) bool { return len(byField[field]) > 0 }
	return (has(Title) || has(DOI)) && (has(Authors) || has(References)) || has(Authors) && has(AuthorIDs)
}

// IsExport reports whether a table is plainly one of papers. One of authors and
// titles alone, with no lists, may as well be links between the two.
func IsExport(t *table.Table) bool {
	if t.Header == nil || !IsHeader(t.Header) {
		return false
	}
	byField, _ := tableFields(t.Header)
	has := func(field Field) bool { return len(byField[field]) > 0 }
	return has(Title) && slices.ContainsFunc([]Field{Abstract, Keywords, DOI, Year, Source, References, AuthorIDs}, has) ||
		has(References) || learnStyle(column(t, byField[Authors][0]), "", true).lists
}

// HasLists reports whether a table has a column that some network is made of.
func HasLists(t *table.Table) bool {
	byField, _ := tableFields(t.Header)
	return slices.ContainsFunc([]Field{Authors, Keywords, IndexTerms, Addresses, Institutions, Countries, References},
		func(field Field) bool { return len(byField[field]) > 0 })
}

func column(t *table.Table, c int) []string {
	cells := make([]string, len(t.Sample))
	for i, row := range t.Sample {
		cells[i] = row[c]
	}
	return cells
}

// FromTable reads a table with a row for each paper, a row for each person and
// paper, or a row for each person and a column for each event.
func FromTable(t *table.Table, o Options) (*File, error) {
	f := &File{Name: t.Name, Options: o, DecimalHint: t.Numbers().Hint}
	f.rows = f.wholeRows(t)
	names := make([]string, t.Width)
	for c := range names {
		names[c] = t.Title(c)
	}
	byField, tagged := tableFields(names)
	f.Authored = true
	if o.Members != "" {
		members, err := t.Named("--members", o.Members)
		if err != nil {
			return nil, err
		}
		switch {
		case slices.Contains(byField[AuthorIDs], members) && len(byField[Authors]) > 0:
		case slices.Contains(byField[Authors], members):
			byField[Authors] = []int{members}
		default:
			f.Authored, byField[AuthorIDs] = strings.Contains(key(names[members]), "author") && !slices.Contains(byField[Keywords], members), nil
			reassign(&byField, Authors, members)
		}
	}
	if o.Time != "" {
		time, err := t.Named("--time", o.Time)
		if err != nil {
			return nil, err
		}
		reassign(&byField, Year, time)
	}
	if ids := byField[OwnID]; len(ids) > 0 && len(t.Sample) > 0 && strings.Contains(t.Sample[0][ids[0]], "openalex.org/") {
		reassign(&byField, ServiceID, ids[0])
	}
	// "Citations" and "References" are counts in some tables, and lists in others.
	byField[Cited] = slices.DeleteFunc(byField[Cited], func(c int) bool {
		return !t.Numeric(c) && slices.ContainsFunc(t.Sample, func(row []string) bool { return !o.Missing.Has(row[c]) })
	})
	if tagged {
		f.Kind = webOfScience
	}
	f.setColumns(names, byField, tagged)
	if !f.Has(Authors) {
		return f, nil
	}
	f.lists = learnStyle(column(t, f.byField[Authors][0]), o.Separator, f.Authored)
	if f.lists.commas && o.Separator == "" && !f.Has(PMID) && !f.Has(AuthorIDs) {
		f.notef(`lists of people were split at ","; --members-separator chooses another, or none.`)
	}
	return f, f.findGroup(t)
}

// reassign makes column c the field's only one.
func reassign(byField *[Fields][]int, field Field, c int) {
	for other := range byField {
		byField[other] = slices.DeleteFunc(byField[other], func(at int) bool { return at == c })
	}
	byField[field] = []int{c}
}

// wholeRows fails if the last row stops short where all the others are whole.
func (f *File) wholeRows(t *table.Table) func(func([]string) error) error {
	return func(visit func([]string) error) error {
		rows, short, lastShort, line := 0, 0, false, 0
		err := t.Each(func(row []string) error {
			if rows, lastShort, line = rows+1, t.Short(), t.Line(); lastShort {
				short++
			}
			return visit(row)
		})
		const enoughRows, manyColumns = 3, 8 // people leave the end off a row of a small table that they type
		if err == nil && lastShort && short == 1 && (!f.Plain && rows > 1 || rows >= enoughRows && t.Width >= manyColumns) {
			return fmt.Errorf("%s:%d: the last row lacks some of its cells; %w", t.Name, line, errCutShort)
		}
		return err
	}
}

// findGroup sees whether rows have one person each, and which column they then share.
func (f *File) findGroup(t *table.Table) (err error) {
	members := f.byField[Authors][0]
	others := slices.DeleteFunc(t.Used(slices.Concat(f.byField[Authors], f.byField[AuthorIDs])...), func(c int) bool {
		return t.Header != nil && (t.Keys[c] == "" || t.Keys[c] == "unnamed0") && t.Numeric(c) // the rows' numbers
	})
	usual := t.Find("paper", "paperid", "doi", "event", "eventid", "group", "groupid", "project", "team", "movie", "title")
	switch {
	case f.Group != "":
		f.group, err = t.Named("--group", f.Group)
		f.Grouped = true
		return err
	case f.lists.lists || f.Kind != "" || f.Has(ServiceID) || f.Has(PMID):
		return nil
	case f.Members == "" && (!slices.Contains(others, usual) || !repeats(column(t, usual))):
		return nil
	case len(others) > 1 && !repeats(column(t, members)) && !slices.ContainsFunc(others, func(c int) bool { return !t.Numeric(c) }):
		f.notef("read as a matrix of people and the events that they share.")
		f.readMatrix(t, members, others)
		return nil
	case slices.Contains(others, usual):
		f.group = usual
	case len(others) == 1:
		f.group = others[0]
	default:
		return fmt.Errorf("%s: each row has one person in %s; name the column that they share with --group, or what separates people with --members-separator; %s",
			t.Name, english.Quote(t.Title(members)), t.Describe())
	}
	f.Grouped = true
	f.notef("people are linked by the %s they share; --group chooses another column.", english.Quote(t.Title(f.group)))
	return nil
}

func repeats(cells []string) bool {
	cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
	slices.Sort(cells)
	return len(slices.Compact(cells)) < len(cells)
}

// readMatrix makes a row of each person and event that the matrix joins.
func (f *File) readMatrix(t *table.Table, members int, events []int) {
	events = slices.DeleteFunc(events, func(c int) bool { return table.IsTotal(t.Title(c)) || f.Ignores(t.Title(c)) })
	numbers := t.Numbers(events...)
	f.Columns, f.byField = []Column{{Field: Authors}, {Field: OwnID}}, [Fields][]int{Authors: {0}}
	f.Grouped, f.group = true, 1
	f.rows = func(visit func([]string) error) error {
		return t.Each(func(row []string) error {
			if table.IsTotal(row[members]) {
				return nil
			}
			err := visit([]string{row[members], ""}) // someone who shares nothing is a node too
			for _, c := range events {
				if x, _ := numbers.Parse(row[c]); x > 0 && err == nil {
					err = visit([]string{row[members], t.Title(c)})
				}
			}
			return err
		})
	}
}

// unquotedRows cuts Web of Science's tab-delimited lines, in which a quote is
// text like any other, unless a spreadsheet has saved them since.
type unquotedRows struct{ *text.Scanner }

// Quoted makes the table take its rows for text, as those of any delimited file.
func (u unquotedRows) Quoted(int) bool { return false }

func (u unquotedRows) ReadRow() ([]string, error) {
	line, err := u.ReadLine()
	row := strings.Split(line, "\t")
	for i, cell := range row {
		cell = text.Trim(cell)
		if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' && !strings.Contains(strings.ReplaceAll(cell[1:len(cell)-1], `""`, ""), `"`) {
			cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
		}
		row[i] = cell
	}
	return row, err
}
