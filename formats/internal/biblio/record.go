// Package biblio reads the exports of Scopus, Web of Science, PubMed, OpenAlex,
// Lens and Dimensions, and any table of papers or events, into one [Record].
//
// Every format becomes rows of cells under named columns. The names then say
// which [Field] each column holds, so a field is parsed in one place.
package biblio

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/kith/kith/internal/base/dates"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/reading/table"
)

// Record is a paper, an event or the like. It and its strings are valid only
// until the next is read.
type Record struct {
	// Cells has each field as it was typed, from the best column that has it.
	Cells [Fields]string
	// Row lies beside File.Columns.
	Row []string

	DOI     string // bare, as in 10.1000/182
	Year    int    // 0 if unknown
	Authors []Person
	// Group names the paper in a table that has a row for each person and paper.
	Group string
}

// Person is an author, or any member of a list.
type Person struct {
	Name string
	ID   string // given by the service; may be empty
}

// Options say how to read a file.
type Options struct {
	Members   string // the column of people, if the user named it
	Separator string // between them, or NoSeparator; found if empty
	Group     string // the column that rows of one paper share
	Time      string // the column of years
	// Ignores reports whether nothing may be taken from a column.
	Ignores func(column string) bool
	Ignored []string // the names by which it does
	// Asked lists the columns that the user has named for some use.
	Asked   []string
	Missing missing.Markers
}

// File is an export whose records are yet to be read.
type File struct {
	Name    string
	Kind    string // such as "RIS"; empty for a plain table
	Columns []Column
	Notes   []string

	Plain    bool // whether it is a table of the user's own, not a service's
	Authored bool // whether the lists are of authors, as opposed to any members
	Grouped  bool // whether records have a Group
	// DecimalHint is the decimal mark that the table's separator suggests, or 0.
	DecimalHint byte

	Options
	rows     func(visit func(row []string) error) error
	byField  [Fields][]int // columns, the best first
	lists    listStyle
	group    int
	hidesIDs bool     // whether the author ids are ignored, also those within names
	unknown  []string // tags that are to be ignored, and have not been met
	unpaired int      // records whose ids do not pair off with their names

	placeholders, consortia english.Tally
}

// Has reports whether a column holds the field.
func (f *File) Has(field Field) bool { return len(f.byField[field]) > 0 }

// Each visits the records.
func (f *File) Each(visit func(*Record) error) error {
	var r Record
	fillers, dated := 0, false
	err := f.rows(func(row []string) error {
		r.Row = row
		for field, columns := range f.byField {
			r.Cells[field] = ""
			if at := slices.IndexFunc(columns, func(c int) bool { return !f.Missing.Has(row[c]) }); at >= 0 {
				r.Cells[field] = row[columns[at]]
			}
		}
		if r.isFiller() {
			fillers++
			return nil
		}
		if f.Authored {
			r.clean()
		}
		if f.Grouped {
			r.Group = row[f.group]
		}
		r.DOI, r.Year = findDOI(r.Cells[DOI]), findYear(r.Cells[Year])
		r.Authors = f.people(r.Authors[:0], r.Cells[Authors], r.Cells[AuthorIDs])
		dated = dated || r.Year != 0
		return visit(&r)
	})
	if err == nil && f.Time != "" && !dated {
		return fmt.Errorf("%s: no record has a year or a date in %s, which --time names", f.Name, english.Quote(f.Time))
	}
	if fillers > 0 {
		f.notef("rows that name no paper and nobody, or are a total, skipped: %d.", fillers)
	}
	if f.placeholders.Count > 0 {
		f.notef("placeholders in lists of people, left out: %v.", f.placeholders)
	}
	if f.consortia.Count > 0 {
		f.notef("groups among the authors, left out since they are not people: %v.", f.consortia)
	}
	if f.unpaired > 0 {
		f.notef("papers whose author ids do not pair off with the names, where the names were used: %d.", f.unpaired)
	}
	return err
}

// isFiller reports a spreadsheet's row of sums or of units.
func (r *Record) isFiller() bool {
	return !slices.ContainsFunc([]Field{Title, Authors, Abstract, Keywords, DOI, ServiceID, Addresses, Institutions, Countries, References}, func(field Field) bool {
		return r.Cells[field] != "" && !table.IsTotal(r.Cells[field])
	}) && (r.Cells[OwnID] == "" || table.IsTotal(r.Cells[OwnID]) || r.Cells[OwnID][0] == '(')
}

func (f *File) notef(format string, args ...any) {
	f.Notes = append(f.Notes, f.Name+": "+english.Sprintf(format, args...))
}

// findDOI gives the first DOI in text, without what marks or follows it.
func findDOI(text string) string {
	for from := 0; ; {
		at := strings.Index(text[from:], "10.")
		if at < 0 {
			return ""
		}
		start := from + at
		from = start + len("10.")
		suffix := strings.TrimLeft(text[from:], digits+".")
		if len(suffix) == len(text)-from || !strings.HasPrefix(suffix, "/") || start > 0 && isDigit(text[start-1]) {
			continue
		}
		doi := text[start:]
		if end := strings.IndexAny(doi, " \t\n|\""); end >= 0 {
			doi = doi[:end]
		}
		if doi = strings.TrimRight(doi, ".,;]"); !strings.HasSuffix(doi, "/") {
			return doi
		}
	}
}

const digits = "0123456789"

func isDigit(c byte) bool { return c-'0' < 10 }

func isNumber(s string) bool { return s != "" && strings.TrimLeft(s, digits) == "" }

// findYear gives the year of a cell such as "2019", "2019 Mar 25", "25/3/2019" or "20190325", or 0.
func findYear(cell string) int {
	for run := range strings.FieldsFuncSeq(cell, func(r rune) bool { return r < '0' || r > '9' }) {
		if len(run) == 4 || len(run) == 8 {
			return yearOf(run[:4])
		}
	}
	if len(cell) == len("2,019") { // a spreadsheet took it for an amount
		return yearOf(cell[:1] + cell[2:])
	}
	var other dates.Parser
	other.Learn(cell)
	if year, ok := other.Parse(cell); ok && year >= 1000 && year < 3000 { // such as a Unix time
		return int(year)
	}
	return 0
}

func yearOf(s string) (year int) {
	if len(s) != 4 || !isNumber(s) || s[0] != '1' && s[0] != '2' {
		return 0
	}
	for _, c := range s {
		year = 10*year + int(c-'0')
	}
	return year
}

// items lists what a cell has between semicolons, bars or line ends, or in a
// list as Python or JSON prints it. Empty items keep their places.
func items(cell string) []string {
	var list []string
	if inner, ok := printedList(cell); ok {
		list = inner
	} else if strings.Contains(cell, "\n") && !strings.ContainsAny(cell, ";|") {
		list = strings.Split(cell, "\n")
	} else {
		list = strings.Split(listSeparators.Replace(cell), ";")
	}
	for i, item := range list {
		list[i] = strings.TrimSpace(item)
	}
	return list
}

var (
	listSeparators = strings.NewReplacer("|", ";", ";\r\n", ";", ";\n", ";", "\n", ";", "；", ";")
	printedCommas  = strings.NewReplacer(`', '`, "\x00", `", '`, "\x00", `', "`, "\x00", `", "`, "\x00", `","`, "\x00", `','`, "\x00")
)

func printedList(cell string) ([]string, bool) {
	if cell == "[]" {
		return nil, true
	}
	if len(cell) < 4 || cell[0] != '[' || cell[1] != '\'' && cell[1] != '"' {
		return nil, false
	}
	return strings.Split(printedCommas.Replace(strings.TrimRight(cell[2:], `'"]`)), "\x00"), true
}

// Terms lists the keywords in a field. Those of a MeSH heading are its main words.
func (r *Record) Terms(field Field) []string {
	cell := r.Cells[field]
	if field == IndexTerms && !strings.ContainsFunc(cell, unicode.IsLower) { // as Keywords Plus are
		cell = strings.ToLower(cell)
	}
	terms := items(cell)
	if len(terms) == 1 && field == Keywords {
		terms = strings.Split(terms[0], ",")
	}
	for i, term := range terms {
		if main, qualifier, _ := strings.Cut(term, "/"); field == IndexTerms && isQualifier(qualifier) {
			term = main
		}
		terms[i] = strings.Trim(term, "*. ")
	}
	return slices.DeleteFunc(terms, missing.Is)
}

// isQualifier tells "Birds/genetics" from "Input/Output".
func isQualifier(s string) bool {
	return s != "" && s == strings.ToLower(s) && len(s) > len("or")
}
