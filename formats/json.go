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

	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/english"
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
		*into = append(*into, attribute{name: name, value: strings.Join(values, "; ")})
		return err
	}
	token, err := j.Token()
	switch token := token.(type) {
	case string:
		*into = append(*into, attribute{name: name, value: token})
	case json.Number:
		*into = append(*into, attribute{name: name, value: token.String()})
	case bool:
		*into = append(*into, attribute{name: name, value: fmt.Sprint(token)})
	case nil:
		*into = append(*into, attribute{name: name, value: ""})
	default:
		return errors.New("a value is missing")
	}
	return err
}

// maxDepth is how deeply GML, XML and JSON may nest.
const maxDepth = 200

var errTooDeep = fmt.Errorf("it nests more than %d deep, which is the limit", maxDepth)
