package reading

import (
	"errors"
	"io"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/reading/table"
)

// records is a table made from objects, whose keys are its columns.
type records struct {
	columns dataset.Index
	keys    []int32 // beside values
	values  dataset.Strings
	ends    []int // of each record, in values
	lines   []int
	next    int // the row to serve; the first is the header
	row     []string
}

// openRecords reads an array of objects, or objects one after another, as a table.
func (j *JSONReader) openRecords(kind TableKind) (*table.Table, error) {
	rows := &records{}
	var attributes []Attribute
	read := func(string) error {
		if j.Peek() != '{' {
			return errors.New("want an object for each row")
		}
		attributes = attributes[:0]
		err := j.Flatten(&attributes, "", 0)
		for _, a := range attributes {
			rows.keys = append(rows.keys, rows.columns.Add(a.Name))
			rows.values.Append(a.Value)
		}
		rows.ends, rows.lines = append(rows.ends, len(rows.keys)), append(rows.lines, j.Line())
		if len(rows.ends)*rows.columns.Len() > table.MaxPadding+table.PaddingPerCell*len(rows.keys) {
			return table.ErrTooEmpty
		}
		return err
	}
	var err error
	if j.Peek() == '[' {
		err = j.Each(read)
	}
	for err == nil && j.Peek() != 0 {
		err = read("")
	}
	if err != nil {
		return nil, j.Place(err)
	}
	kind.Header, kind.NoHeader, kind.Judge = true, false, func([]string) table.Chance { return table.Certain }
	return table.Open(j.name, rows, kind.Options)
}

func (r *records) ReadRow() ([]string, error) {
	if r.next > len(r.ends) {
		return nil, io.EOF
	}
	r.row = append(r.row[:0], make([]string, r.columns.Len())...)
	if r.next++; r.next == 1 {
		names := r.columns.Strings()
		for c := range r.row {
			r.row[c] = names.View(c)
		}
		return r.row, nil
	}
	start := 0
	if r.next > 2 {
		start = r.ends[r.next-3]
	}
	for i := start; i < r.ends[r.next-2]; i++ {
		r.row[r.keys[i]] = r.values.View(i)
	}
	return r.row, nil
}

// Quoted is true because JSON has a null of its own.
func (r *records) Quoted(int) bool { return true }

func (r *records) Line() int {
	if r.next < 2 {
		return 1
	}
	return r.lines[r.next-2]
}

func (r *records) Close() error { return nil }
