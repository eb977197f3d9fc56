// Package parquet lets package formats read and write Apache Parquet. Import it
// for that side effect.
package parquet

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/kith/kith/internal/reading/codec"
	"github.com/kith/kith/internal/reading/text"
)

func init() {
	codec.ByExtension["parquet"] = codec.Codec{OpenFrame: open, Write: write}
	codec.ByExtension["pq"] = codec.Codec{OpenFrame: open}
}

type frame struct {
	ctx     context.Context
	file    codec.File
	stored  *parquet.File
	leaves  map[string]leaf // by codec.Column.Field
	columns []codec.Column
	counter rangeIndex
}

// leaf is a stored column.
type leaf struct {
	position int
	logical  any // such as *format.DateType, or nil
}

func open(ctx context.Context, file codec.File) (codec.Frame, error) {
	stored, err := parquet.OpenFile(file, file.Size(), parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return nil, fmt.Errorf("it is not Parquet, or has been cut short: %w", err)
	}
	unpacked := 0.0
	for _, group := range stored.Metadata().RowGroups {
		unpacked += max(float64(group.TotalByteSize), float64(group.NumRows))
	}
	if unpacked > text.FreeSize+text.MaxRatio*float64(file.Size()) {
		return nil, text.ErrBomb
	}
	f := &frame{ctx: ctx, file: file, stored: stored, leaves: map[string]leaf{}}
	f.findColumns()
	f.findIndex()
	return f, nil
}

func (f *frame) Columns() []codec.Column { return f.columns }

func (f *frame) findColumns() {
	// The groups that the specification, and writers before it, wrap lists and maps in.
	wrappers := regexp.MustCompile(`\.(list|bag)\.(element|item|array_element|array)\b|\.array$|\.key_value\b`)
	schema := f.stored.Schema()
	// The library's own types leave out FLOAT16.
	elements := slices.DeleteFunc(slices.Clone(f.stored.Metadata().Schema), func(e format.SchemaElement) bool { return !e.Type.Valid })
	for position, path := range schema.Columns() {
		found, _ := schema.Lookup(path...)
		l := leaf{position, elements[position].LogicalType.Value}
		if logical := found.Node.Type().LogicalType(); l.logical == nil && logical != nil {
			l.logical = logical.Value // from an older writer's converted type
		}
		c := codec.Column{Field: strings.Join(path, ".")}
		if c.Name = c.Field; found.MaxRepetitionLevel > 0 {
			c.Name = wrappers.ReplaceAllString(c.Field, "")
		}
		if c.Numeric, c.Whole = isNumber(found.Node.Type().Kind(), l.logical); c.Numeric && found.MaxRepetitionLevel > 0 {
			c.Length = f.listLength(position)
		}
		for _, taken := f.leaves[c.Field]; taken; _, taken = f.leaves[c.Field] {
			c.Field += "'"
		}
		f.leaves[c.Field], f.columns = l, append(f.columns, c)
	}
}

// listLength is the length that a column's first lists share, or 0.
func (f *frame) listLength(position int) (length int) {
	const enough = 50
	var values [256]parquet.Value
	lists, items := 0, 0
	agrees := func() bool {
		if items > 0 && length == 0 {
			length = items
		}
		same := items == 0 || items == length
		lists, items = lists+min(items, 1), 0
		return same
	}
	for _, group := range f.stored.RowGroups() {
		reader := parquet.NewColumnChunkValueReader(group.ColumnChunks()[position])
		defer reader.Close()
		for err := error(nil); err == nil; { // reading the rows will report any fault
			var n int
			n, err = reader.ReadValues(values[:])
			for _, v := range values[:n] {
				switch first := v.RepetitionLevel() == 0; {
				case first && !agrees():
					return 0
				case lists == enough:
					return length
				case !first || !v.IsNull():
					items++
				}
			}
		}
	}
	if !agrees() {
		return 0
	}
	return length
}

// rangeIndex is an index that pandas describes, and does not store.
type rangeIndex struct {
	Kind        string
	Name        string
	Start, Step int64
}

// findIndex puts first the index that pandas' metadata names.
func (f *frame) findIndex() {
	var pandas struct {
		Index []json.RawMessage `json:"index_columns"`
	}
	if metadata, _ := f.stored.Lookup("pandas"); json.Unmarshal([]byte(metadata), &pandas) != nil {
		pandas.Index = []json.RawMessage{[]byte(`"__index_level_0__"`)} // as a tool leaves it that drops the metadata
	}
	for _, level := range slices.Backward(pandas.Index) {
		var field string
		if json.Unmarshal(level, &field) != nil {
			if json.Unmarshal(level, &f.counter) == nil && f.counter.Kind == "range" {
				f.columns = slices.Insert(f.columns, 0, codec.Column{Name: f.counter.Name, Index: true, Counted: true, Numeric: true, Whole: true})
			}
		} else if at := slices.IndexFunc(f.columns, func(c codec.Column) bool { return c.Field == field }); at >= 0 {
			c := f.columns[at]
			if c.Index = true; field == "__index_level_0__" {
				c.Name = ""
			}
			f.columns = slices.Insert(slices.Delete(f.columns, at, at+1), 0, c)
		}
	}
}
