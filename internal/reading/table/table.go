// Package table finds the table in a sheet of cells as people save them: under
// titles and comments, with or without a header, among blank rows.
package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/number"
)

// Rows is a source of cells. A row is valid until the next is read.
type Rows interface {
	ReadRow() ([]string, error) // io.EOF at the end
	Line() int                  // of the last row, from 1
	Close() error
}

// quoter is a source that can tell "NA" from NA.
type quoter interface{ Quoted(cell int) bool }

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
	Name    string
	Header  []string   // nil if there is none
	Keys    []string   // of Header
	Width   int        // of every row that Next returns
	Sample  [][]string // the first rows, which Next also returns
	Sure    bool       // whether there is evidence for or against a header
	Loose   bool       // set it to allow rows longer than Width
	Remark  string     // the first line, if it is a comment
	Notes   []string
	Vectors *Vectors // may be nil

	source    Rows
	delimited bool       // whether the source is text
	rows      [][]string // Sample before it was padded
	lines     []int      // beside Sample
	quoted    [][]bool   // beside Sample, if the source is a quoter
	decimal   number.Parser
	parsers   []*number.Parser // those given out
	whole     []int            // columns of ids that were saved as floats

	served  int // rows of Sample
	line    int // of the last row; 0 if the source knows
	cells   int // in the last row, before it was padded
	padded  []string
	padding int // cells added to short rows, past their allowance
}

const (
	sampleRows  = 1000
	sampleCells = 1 << 17
)

// Short rows may lack MaxPadding cells, plus PaddingPerCell for each they have.
const (
	MaxPadding     = 1 << 24
	PaddingPerCell = 100
)

// ErrTooEmpty reports a table past that limit.
var ErrTooEmpty = errors.New("more than 99% of the table's cells are absent, which is the limit; give it as node,feature,value rows")

// Open finds the table in source, which it takes over.
func Open(name string, source Rows, o Options) (*Table, error) {
	t := &Table{Name: name, source: source, decimal: number.Parser{Mark: o.Decimal}}
	for widest := 0; len(t.Sample) < sampleRows && (widest*len(t.Sample) < sampleCells || len(t.Sample) < 4); {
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
		t.Sample, t.lines, widest = append(t.Sample, clone(row)), append(t.lines, source.Line()), max(widest, len(row))
		t.quoted = append(t.quoted, quotesOf(source, len(row)))
	}
	if len(t.Sample) == 0 {
		source.Close()
		return nil, fmt.Errorf("%s is empty", name)
	}
	t.findLayout(o)
	return t, nil
}

func quotesOf(source Rows, cells int) (quoted []bool) {
	if q, ok := source.(quoter); ok {
		for cell := range cells {
			quoted = append(quoted, q.Quoted(cell))
		}
	}
	return quoted
}

// Quoted reports whether a cell of the last row was in quotes.
func (t *Table) Quoted(column int) bool {
	if t.line != 0 {
		quoted := t.quoted[t.served-1]
		return column < len(quoted) && quoted[column]
	}
	q, ok := t.source.(quoter)
	return ok && q.Quoted(column)
}

// Close releases the source, and notes any number that could have been read otherwise.
func (t *Table) Close() error {
	if at := slices.IndexFunc(t.parsers, func(p *number.Parser) bool { return p.Doubt() != "" }); at >= 0 {
		t.Notef("%s.", t.parsers[at].Doubt())
	}
	t.parsers = nil
	return t.source.Close()
}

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
		if t.cells = len(row); len(row) != t.Width || row[0] == "" {
			switch n := filled(row); {
			case n == 0 || n == 1 && row[0] == "```": // which ends a table pasted from Markdown
				continue
			case n > t.Width && t.Loose:
				return row, nil
			case n > t.Width:
				return nil, t.Errorf("the row has %d cells where the table has %d columns; a cell that holds the separator needs quotes", n, t.Width)
			}
			if t.padding += t.Width - PaddingPerCell*len(row); t.padding > MaxPadding {
				return nil, t.Errorf("%w", ErrTooEmpty)
			}
			t.padded = append(t.padded[:0], row[:min(len(row), t.Width)]...)
			row = pad(t.padded, t.Width)
			t.padded = row
		}
		if t.Header == nil || row[0] != t.Header[0] || t.Width == 1 || !slices.Equal(row, t.Header) { // joined files repeat it
			for _, c := range t.whole {
				row[c], _ = wholeNumber(row[c])
			}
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
func (t *Table) Unsplit() bool { return t.cells == 1 && t.delimited }

// Short reports whether the last row was a line of text with too few separators.
func (t *Table) Short() bool {
	_, isText := t.source.(quoter)
	return isText && t.cells < t.Width
}

// IsTotal recognises the first cell of a row of sums under a spreadsheet.
func IsTotal(cell string) bool {
	return len(cell) < 16 && slices.Contains([]string{"total", "totals", "grandtotal", "sum"}, Key(cell))
}

// Errorf makes an error that points at the last row.
func (t *Table) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", t.Name, t.Line(), fmt.Errorf(format, args...))
}

// Notef records something that the user should know about this table.
func (t *Table) Notef(format string, args ...any) {
	t.Notes = append(t.Notes, t.Name+": "+fmt.Sprintf(format, args...))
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
