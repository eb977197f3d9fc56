package formats

import (
	"iter"
	"math"
	"strconv"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
)

// Table is a result, streamed by row.
type Table struct {
	Fields []Field
	// Rows yields a value for each field, and may reuse the slice. It can be
	// run more than once.
	Rows iter.Seq[[]Value]

	// Data, if set, lets the table be written as a graph: the nodes in its
	// field "node" with the links among them, or the links in its fields
	// "source" and "target". Other fields become attributes, and the first of
	// "community", "part" and "rank" gives colours.
	Data *dataset.Dataset

	// Notef, if set, is told of values that a format could not hold as they are.
	Notef func(format string, args ...any)
}

// Field is a column of a Table. [TextField] and its like make one.
type Field struct {
	Name string
	kind kind
}

// kind is the type of a field's values.
type kind uint8

const (
	textKind kind = iota + 1
	intKind
	floatKind
	boolKind
)

// TextField is a field of [Text] values.
func TextField(name string) Field { return Field{name, textKind} }

// IntField is a field of [Int] values.
func IntField(name string) Field { return Field{name, intKind} }

// FloatField is a field of [Float] values.
func FloatField(name string) Field { return Field{name, floatKind} }

// BoolField is a field of [Bool] values.
func BoolField(name string) Field { return Field{name, boolKind} }

// Value is a cell of a Table. The zero value is a missing one, of any kind.
type Value struct {
	text   string
	bits   uint64
	kind   kind
	single bool // a float that was a float32, and prints as short as one
}

// Text is a value that stays text in every format.
func Text(s string) Value { return Value{text: s, kind: textKind} }

// Int is a whole number.
func Int[T ~int | ~int32 | ~int64](n T) Value { return Value{bits: uint64(n), kind: intKind} }

// Float is a number; NaN and the infinities are missing values.
func Float[T float32 | float64](x T) Value {
	if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
		return Value{}
	}
	_, single := any(x).(float32)
	return Value{bits: math.Float64bits(float64(x)), kind: floatKind, single: single}
}

// Bool is true or false.
func Bool(b bool) Value {
	if b {
		return Value{bits: 1, kind: boolKind}
	}
	return Value{kind: boolKind}
}

// any gives the value as a string, int64, float64 or bool, or nil if it is missing.
func (v Value) any() any {
	switch v.kind {
	case textKind:
		return v.text
	case intKind:
		return int64(v.bits)
	case floatKind:
		x, _ := strconv.ParseFloat(v.String(), 64) // 0.1, not a float32's 0.100000001
		return x
	case boolKind:
		return v.bits != 0
	}
	return nil
}

// String gives the value as text, which is empty if it is missing.
func (v Value) String() string {
	if v.kind == textKind {
		return v.text
	}
	return string(v.appendTo(nil))
}

func (v Value) appendTo(b []byte) []byte {
	switch {
	case v.kind == intKind:
		return strconv.AppendInt(b, int64(v.bits), 10)
	case v.kind == boolKind:
		return strconv.AppendBool(b, v.bits != 0)
	case v.kind == floatKind && v.single:
		return strconv.AppendFloat(b, math.Float64frombits(v.bits), 'g', -1, 32)
	case v.kind == floatKind:
		return strconv.AppendFloat(b, math.Float64frombits(v.bits), 'g', -1, 64)
	}
	return append(b, v.text...)
}

// NodeField is a field with one value for each node.
type NodeField struct {
	Field
	Of func(v int32) Value
}

// CoverTable has a row for each membership in c, and one with no community for
// each node that is in none. Its fields are node, community, the strength under
// the given name (unless that is empty) and any others. Nodes are named by ids
// or, if that is nil, by their numbers.
func CoverTable(ids *dataset.Strings, c *cover.Cover, strength string, others ...NodeField) Table {
	fields := []Field{TextField("node"), TextField("community")}
	if strength != "" {
		fields = append(fields, FloatField(strength))
	}
	own := len(fields)
	for _, other := range others {
		fields = append(fields, other.Field)
	}
	return Table{Fields: fields, Rows: func(yield func([]Value) bool) {
		row := make([]Value, len(fields))
		for v := range int32(c.Nodes()) {
			clear(row)
			row[0] = nodeName(ids, int(v))
			for i, other := range others {
				row[own+i] = other.Of(v)
			}
			if !c.Has(v) && !yield(row) {
				return
			}
			for at := c.Offsets[v]; at < c.Offsets[v+1]; at++ {
				if row[1] = Text(c.Names[c.Communities[at]]); strength != "" {
					row[2] = Float(c.Strength(at))
				}
				if !yield(row) {
					return
				}
			}
		}
	}}
}

func nodeName(ids *dataset.Strings, v int) Value {
	if ids == nil {
		return Text(strconv.Itoa(v))
	}
	return Text(ids.View(v))
}
