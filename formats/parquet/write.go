package parquet

import (
	"io"
	"iter"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/kith/kith/internal/reading/codec"
)

// ordered is a group whose fields keep their order; parquet.Group sorts them.
type ordered struct {
	parquet.Group
	fields []parquet.Field
}

func (o ordered) Fields() []parquet.Field { return o.fields }

func write(w io.Writer, fields []codec.Field, rows iter.Seq[[]any]) error {
	types := map[any]parquet.Node{
		"": parquet.String(), int64(0): parquet.Int(64), 0.0: parquet.Leaf(parquet.DoubleType), false: parquet.Leaf(parquet.BooleanType),
	}
	root := ordered{Group: parquet.Group{}}
	for _, f := range fields {
		root.Group[f.Name] = parquet.Optional(types[f.Zero])
		root.fields = slices.Concat(root.fields, parquet.Group{f.Name: root.Group[f.Name]}.Fields())
	}
	out := parquet.NewWriter(w, parquet.NewSchema("kith", root), parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<20))
	batch := []parquet.Row{make(parquet.Row, len(fields))}
	for values := range rows {
		for c, value := range values {
			if value == nil {
				batch[0][c] = parquet.NullValue().Level(0, 0, c)
			} else {
				batch[0][c] = parquet.ValueOf(value).Level(0, 1, c)
			}
		}
		if _, err := out.WriteRows(batch); err != nil {
			return err
		}
	}
	return out.Close()
}
