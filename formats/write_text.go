package formats

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/reading/text"
)

// WriteCSV writes a table to a stream. Text that a spreadsheet would run as a
// formula gets a leading ', which kith's readers take off again.
func WriteCSV(w io.Writer, t Table) error { return writeDelimited(w, t, ',') }

func writeDelimited(w io.Writer, t Table, separator byte) error {
	escaped := make([]english.Tally, len(t.Fields))
	line := func(b []byte, row []Value) []byte {
		for i, v := range row {
			if i > 0 {
				b = append(b, separator)
			}
			if v.kind == textKind {
				cell := text.Escape(v.text)
				if b = appendCell(b, cell); len(cell) > len(v.text) {
					escaped[i].Add(v.text)
				}
			} else {
				b = v.appendTo(b)
			}
		}
		return append(b, '\n')
	}
	var header []Value
	for _, field := range t.Fields {
		header = append(header, Text(field.Name))
	}
	out := bufio.NewWriterSize(w, 1<<16)
	out.Write(line(nil, header)) //nolint:errcheck // Flush reports it
	if err := writeRows(out, t, line); err != nil {
		return err
	}
	t.noteEscaped(escaped)
	return out.Flush()
}

func (t Table) noteEscaped(byField []english.Tally) {
	var counts []string
	for i, escaped := range byField {
		if escaped.Count > 0 {
			counts = append(counts, escaped.String()+" in "+t.Fields[i].Name)
		}
	}
	if counts != nil && t.Notef != nil {
		t.Notef("Cells that a spreadsheet would run as formulas, written with a leading ': %s. "+
			"kith reads them back without it; for other programs, .parquet, .xlsx and .json hold them unchanged.", strings.Join(counts, ", "))
	}
}

// appendCell quotes whatever some reader would split, trim or take for a comment or a missing value.
func appendCell(b []byte, cell string) []byte {
	if cell == "" || !missing.Is(cell) && cell[0] != '#' && cell[0] != '%' && !strings.ContainsAny(cell, ",;\t\"\r\n") && len(text.Trim(cell)) == len(cell) {
		return append(b, cell...)
	}
	b = append(b, '"')
	b = append(b, strings.ReplaceAll(cell, `"`, `""`)...)
	return append(b, '"')
}

// writeJSON writes an array with an object for each row, one to a line.
func writeJSON(w io.Writer, t Table) error {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	quote := func(b []byte, s string) []byte {
		quoted.Reset()
		encoder.Encode(s) //nolint:errcheck // a string into memory cannot fail
		return append(b, quoted.Bytes()[:quoted.Len()-1]...)
	}
	var keys [][]byte
	for _, field := range t.Fields {
		keys = append(keys, append(quote(nil, field.Name), ':'))
	}
	out := bufio.NewWriterSize(w, 1<<16)
	out.WriteByte('[') //nolint:errcheck // Flush reports it
	before := "\n{"
	err := writeRows(out, t, func(b []byte, row []Value) []byte {
		b, before = append(b, before...), ",\n{"
		for i, v := range row {
			if i > 0 {
				b = append(b, ',')
			}
			switch b = append(b, keys[i]...); v.kind {
			case 0:
				b = append(b, "null"...)
			case textKind:
				b = quote(b, v.text)
			default:
				b = v.appendTo(b)
			}
		}
		return append(b, '}')
	})
	if err != nil {
		return err
	}
	out.WriteString("\n]\n") //nolint:errcheck // Flush reports it
	return out.Flush()
}
