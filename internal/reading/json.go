package reading

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading/text"
)

// JSONReader walks a JSON text token by token, which keeps the order of keys.
type JSONReader struct {
	*json.Decoder
	ctx  context.Context
	name string
	data []byte

	line, counted int // data[:counted] has line-1 line ends
}

// NewJSONReader reads all of s, if the memory limit has room for it.
func (r *Reader) NewJSONReader(s *text.Scanner) (*JSONReader, error) {
	const copies = 3 // while it grows, and then beside its values
	data, err := io.ReadAll(io.LimitReader(s, r.spare()/copies))
	if err != nil {
		return nil, err
	}
	rest, err := io.Copy(io.Discard, s)
	if err = cmp.Or(err, r.Afford(copies*(int64(len(data))+rest))); err != nil {
		return nil, err
	}
	blankNonFinite(data)
	j := &JSONReader{Decoder: json.NewDecoder(bytes.NewReader(data)), ctx: r.Ctx, name: s.Name, data: data, line: 1}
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
func (j *JSONReader) Line() int {
	if at := int(j.InputOffset()); at > j.counted {
		j.line += bytes.Count(j.data[j.counted:at], []byte("\n"))
		j.counted = at
	}
	return j.line
}

// Place adds the file and the line to an error.
func (j *JSONReader) Place(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return text.Plain(j.name, io.ErrUnexpectedEOF)
	}
	return fmt.Errorf("%s:%d: %w", j.name, j.Line(), err)
}

// Peek gives the first byte of the next value.
func (j *JSONReader) Peek() byte {
	if rest := bytes.TrimLeft(j.data[j.InputOffset():], " \t\r\n:,"); len(rest) > 0 {
		return rest[0]
	}
	return 0
}

// Each visits the members of the object or array that comes next. The key is
// empty in an array. Visit must read the member's value.
func (j *JSONReader) Each(visit func(key string) error) error {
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

// Flatten reads the next value into attributes. Members of objects get dotted
// names, except in the wrappers that Cytoscape and graphology use; the items of
// an array are joined.
func (j *JSONReader) Flatten(into *[]Attribute, name string, depth int) error {
	switch c := j.Peek(); {
	case depth > MaxDepth:
		return ErrTooDeep
	case c == '{':
		return j.Each(func(key string) error {
			if depth == 0 && (key == "data" || key == "attributes") && j.Peek() == '{' {
				key = ""
			} else if name != "" {
				key = name[:min(len(name), 100)] + "." + key
			}
			return j.Flatten(into, key, depth+1)
		})
	case c == '[':
		var items []Attribute
		err := j.Each(func(string) error { return j.Flatten(&items, "", depth+1) })
		values := make([]string, len(items))
		for i, item := range items {
			values[i] = item.Value
		}
		*into = append(*into, Attribute{Name: name, Value: strings.Join(values, "; ")})
		return err
	}
	token, err := j.Token()
	switch token := token.(type) {
	case string:
		*into = append(*into, Attribute{Name: name, Value: token})
	case json.Number:
		*into = append(*into, Attribute{Name: name, Value: token.String()})
	case bool:
		*into = append(*into, Attribute{Name: name, Value: fmt.Sprint(token)})
	case nil:
		*into = append(*into, Attribute{Name: name, Value: ""})
	default:
		return errors.New("a value is missing")
	}
	return err
}

// MaxDepth is how deeply GML, XML and JSON may nest.
const MaxDepth = 200

// ErrTooDeep reports nesting past MaxDepth.
var ErrTooDeep = fmt.Errorf("it nests more than %d deep, which is the limit", MaxDepth)
