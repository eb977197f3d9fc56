// Package table finds the table in a sheet of cells as people save them: under
// titles and comments, with or without a header, among blank rows.
package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/number"
)

// Rows is a source of cells. A row is valid until the next is read.
type Rows interface {
	ReadRow() ([]string, error) // io.EOF at the end
	Line() int                  // of the last row, from 1
	Close() error
}

// Options say what is known about a table before it is read.
type Options struct {
	// Judge rates a row's chance of being the header from its cells' Keys.
	Judge            func(keys []string) Chance
	Header, NoHeader bool // settle whether there is one
	Separator        byte // 0 to find it
	Decimal          byte // 0 to find it
}

// Chance is how much a row looks like a header.
type Chance int

// The chances.
const (
	Unlikely Chance = iota
	Likely          // if it is the first row, and unlike those that follow
	Certain         // even below other rows
)

// Table reads the rows below the header.
type Table struct {
	Name   string
	Header []string   // nil if there is none
	Keys   []string   // of Header
	Width  int        // of every row that Next returns
	Sample [][]string // the first rows, which Next also returns
	Sure   bool       // whether there is evidence for or against a header
	Notes  []string

	source    Rows
	rows      [][]string // Sample before it was padded
	lines     []int      // beside Sample
	unsplit   bool
	delimited bool
	served    int
	line      int
	padded    []string
	decimal   number.Parser
}

const (
	sampleRows  = 1000
	sampleCells = 1 << 17
)

// Open finds the table in source, which it takes over.
func Open(name string, source Rows, o Options) (*Table, error) {
	t := &Table{Name: name, source: source, decimal: number.Parser{Mark: o.Decimal}}
	for cells := 0; len(t.Sample) < sampleRows && (cells < sampleCells || len(t.Sample) < 4); {
		row, err := source.ReadRow()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			source.Close()
			return nil, err
		}
		if filled(row) == 0 {
			continue
		}
		t.Sample, t.lines, cells = append(t.Sample, clone(row)), append(t.lines, source.Line()), cells+len(row)
	}
	if len(t.Sample) == 0 {
		source.Close()
		return nil, fmt.Errorf("%s is empty", name)
	}
	t.findLayout(o)
	return t, nil
}

// Close releases the source.
func (t *Table) Close() error { return t.source.Close() }

// Next gives the next row that holds anything, as Width cells, or nil at the end.
// The cells are valid until the next call.
func (t *Table) Next() ([]string, error) {
	for {
		var row []string
		if t.served < len(t.Sample) {
			row, t.line = t.rows[t.served], t.lines[t.served]
			t.served++
		} else {
			var err error
			if row, err = t.source.ReadRow(); errors.Is(err, io.EOF) {
				return nil, nil
			} else if err != nil {
				return nil, err
			}
			t.line = 0
		}
		if t.unsplit = len(row) == 1; len(row) != t.Width || row[0] == "" {
			switch n := filled(row); {
			case n == 0:
				continue
			case n > t.Width:
				return nil, t.Errorf("the row has %d cells where the table has %d columns; a cell that holds the separator needs quotes", n, t.Width)
			}
			t.padded = append(t.padded[:0], row[:min(len(row), t.Width)]...)
			row = pad(t.padded, t.Width)
			t.padded = row
		}
		if t.Header == nil || row[0] != t.Header[0] || t.Width == 1 || !slices.Equal(row, t.Header) { // joined files repeat it
			return row, nil
		}
	}
}

// Each calls visit on the remaining rows.
func (t *Table) Each(visit func(row []string) error) error {
	for {
		row, err := t.Next()
		if row == nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
}

// Line is the line of the last row.
func (t *Table) Line() int {
	if t.line == 0 {
		return t.source.Line()
	}
	return t.line
}

// Unsplit reports whether the last row was a line of text without a separator.
func (t *Table) Unsplit() bool { return t.unsplit && t.delimited }

// Errorf makes an error that points at the last row.
func (t *Table) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", t.Name, t.Line(), fmt.Errorf(format, args...))
}

// Notef records something that the user should know about this table.
func (t *Table) Notef(format string, args ...any) {
	t.Notes = append(t.Notes, t.Name+": "+fmt.Sprintf(format, args...))
}

// Key reduces a column's name to lower-case letters and digits, without a
// remark in brackets: "Source ID (required)" becomes "sourceid".
func Key(name string) string {
	name = norm.NFKC.String(name)
	if at := strings.IndexAny(name, "(["); at > 0 {
		name = name[:at]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Find gives the column of the first of the keys that the header has, or -1.
func (t *Table) Find(keys ...string) int {
	for _, key := range keys {
		if at := slices.Index(t.Keys, key); at >= 0 {
			return at
		}
	}
	return -1
}

// Named finds the column that the user named with flag, by name or by number from 1.
func (t *Table) Named(flag, name string) (int, error) {
	if at := slices.Index(t.Header, name); at >= 0 {
		return at, nil
	}
	if at := t.Find(Key(name)); at >= 0 && Key(name) != "" {
		return at, nil
	}
	for at := range t.Width {
		if name == fmt.Sprint(at+1) {
			return at, nil
		}
	}
	return 0, fmt.Errorf("%s has no column %s for %s; %s", t.Name, dataset.Quote(name), flag, t.Describe())
}

// Describe lists the columns for a message.
func (t *Table) Describe() string {
	if t.Header == nil {
		return fmt.Sprintf("it has no header, so its columns are 1 to %d", t.Width)
	}
	var names []string
	for _, name := range t.Header[:min(t.Width, 30)] {
		names = append(names, dataset.Quote(name))
	}
	return "its columns are " + strings.Join(names, ", ")
}

// Title is the name of a column, made up if it has none.
func (t *Table) Title(column int) string {
	if t.Header != nil && t.Header[column] != "" {
		return t.Header[column]
	}
	return fmt.Sprint("column ", column+1)
}

// Used lists the columns that have a name or a value in the sample, but for those given.
func (t *Table) Used(except ...int) []int {
	var used []int
	for c := range t.Width {
		if !slices.Contains(except, c) && (t.Header != nil && t.Header[c] != "" ||
			slices.ContainsFunc(t.Sample, func(row []string) bool { return row[c] != "" })) {
			used = append(used, c)
		}
	}
	return used
}

// Numeric reports whether a column of the sample has numbers and, but for a
// rare slip, nothing else.
func (t *Table) Numeric(column int) bool { return numeric(t.Sample, column, len(t.Sample)/10) }

func numeric(rows [][]string, column, slips int) bool {
	found := false
	for _, row := range rows {
		switch {
		case column >= len(row):
		case number.Is(row[column]):
			found = true
		case !number.Missing(row[column]):
			if slips--; slips < 0 {
				return false
			}
		}
	}
	return found
}

// Numbers gives a parser for the given columns, which share a decimal mark.
func (t *Table) Numbers(columns ...int) *number.Parser {
	p := t.decimal
	for _, row := range t.Sample {
		for _, c := range columns {
			p.Learn(row[c])
		}
	}
	return &p
}

// filled is the length of row without the empty cells at its end.
func filled(row []string) int {
	n := len(row)
	for n > 0 && row[n-1] == "" {
		n--
	}
	return n
}

func pad(row []string, width int) []string {
	return append(row, make([]string, max(width-len(row), 0))...)
}

// clone copies a row out of its source's buffer.
func clone(row []string) []string {
	row = slices.Clone(row)
	for i := range row {
		row[i] = strings.Clone(row[i])
	}
	return row
}
