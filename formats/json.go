package formats

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/english"
)

// jsonReader walks a JSON text token by token, which keeps the order of keys.
type jsonReader struct {
	*json.Decoder
	ctx  context.Context
	name string
	data []byte

	line, counted int // data[:counted] has line-1 line ends
}

func (r *reader) newJSONReader(s *text.Scanner) (*jsonReader, error) {
	const copies = 3 // while it grows, and then beside its values
	data, err := io.ReadAll(io.LimitReader(s, r.spare()/copies))
	if err != nil {
		return nil, err
	}
	rest, err := io.Copy(io.Discard, s)
	if err = cmp.Or(err, r.afford(copies*(int64(len(data))+rest))); err != nil {
		return nil, err
	}
	blankNonFinite(data)
	j := &jsonReader{Decoder: json.NewDecoder(bytes.NewReader(data)), ctx: r.ctx, name: s.Name, data: data, line: 1}
	j.UseNumber()
	return j, nil
}

// blankNonFinite overwrites NaN and Infinity, which Python writes though JSON
// has neither, with empty strings.
func blankNonFinite(data []byte) {
	for i, inString := 0, false; i < len(data); i++ {
		switch c := data[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case !inString && (c == 'N' || c == 'I' || c == '-'):
			for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
				if bytes.HasPrefix(data[i:], []byte(word)) {
					i += copy(data[i:i+len(word)], `""       `) - 1
					break
				}
			}
		}
	}
}

// Line is the line that the reader has come to.
func (j *jsonReader) Line() int {
	if at := int(j.InputOffset()); at > j.counted {
		j.line += bytes.Count(j.data[j.counted:at], []byte("\n"))
		j.counted = at
	}
	return j.line
}

// place adds the file and the line to an error.
func (j *jsonReader) place(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return text.Plain(j.name, io.ErrUnexpectedEOF)
	}
	return fmt.Errorf("%s:%d: %w", j.name, j.Line(), err)
}

// peek gives the first byte of the next value.
func (j *jsonReader) peek() byte {
	if rest := bytes.TrimLeft(j.data[j.InputOffset():], " \t\r\n:,"); len(rest) > 0 {
		return rest[0]
	}
	return 0
}

// each visits the members of the object or array that comes next. The key is
// empty in an array. Visit must read the member's value.
func (j *jsonReader) each(visit func(key string) error) error {
	open, err := j.Token()
	if err != nil {
		return err
	}
	if open != json.Delim('{') && open != json.Delim('[') {
		return fmt.Errorf("want an object or an array, not %s", english.Quote(fmt.Sprint(open)))
	}
	for j.More() {
		var key string
		if open == json.Delim('{') {
			token, err := j.Token()
			if err != nil {
				return err
			}
			key, _ = token.(string)
		}
		if err := visit(key); err != nil {
			return err
		}
	}
	if _, err = j.Token(); err != nil {
		return err
	}
	return j.ctx.Err()
}

// flatten reads the next value into attributes. Members of objects get dotted
// names, except in the wrappers that Cytoscape and graphology use; the items of
// an array are joined.
func (j *jsonReader) flatten(into *[]attribute, name string, depth int) error {
	switch c := j.peek(); {
	case depth > maxDepth:
		return errTooDeep
	case c == '{':
		return j.each(func(key string) error {
			if depth == 0 && (key == "data" || key == "attributes") && j.peek() == '{' {
				key = ""
			} else if name != "" {
				key = name[:min(len(name), 100)] + "." + key
			}
			return j.flatten(into, key, depth+1)
		})
	case c == '[':
		var items []attribute
		err := j.each(func(string) error { return j.flatten(&items, "", depth+1) })
		values := make([]string, len(items))
		for i, item := range items {
			values[i] = item.value
		}
		*into = append(*into, attribute{name, strings.Join(values, "; ")})
		return err
	}
	token, err := j.Token()
	switch token := token.(type) {
	case string:
		*into = append(*into, attribute{name, token})
	case json.Number:
		*into = append(*into, attribute{name, token.String()})
	case bool:
		*into = append(*into, attribute{name, fmt.Sprint(token)})
	case nil:
		*into = append(*into, attribute{name, ""})
	default:
		return errors.New("a value is missing")
	}
	return err
}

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
func (j *jsonReader) openRecords(kind tableKind) (*table.Table, error) {
	rows := &records{}
	var attributes []attribute
	read := func(string) error {
		if j.peek() != '{' {
			return errors.New("want an object for each row")
		}
		attributes = attributes[:0]
		err := j.flatten(&attributes, "", 0)
		for _, a := range attributes {
			rows.keys = append(rows.keys, rows.columns.Add(a.name))
			rows.values.Append(a.value)
		}
		rows.ends, rows.lines = append(rows.ends, len(rows.keys)), append(rows.lines, j.Line())
		if len(rows.ends)*rows.columns.Len() > table.MaxPadding+100*len(rows.keys) {
			return table.ErrTooEmpty
		}
		return err
	}
	var err error
	if j.peek() == '[' {
		err = j.each(read)
	}
	for err == nil && j.peek() != 0 {
		err = read("")
	}
	if err != nil {
		return nil, j.place(err)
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

func (r *records) Line() int {
	if r.next < 2 {
		return 1
	}
	return r.lines[r.next-2]
}

func (r *records) Close() error { return nil }
