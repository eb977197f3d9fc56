package reading

import (
	"slices"
	"strings"

	"github.com/kith/kith/formats/options"
	"github.com/kith/kith/internal/reading/codec"
	"github.com/kith/kith/internal/reading/table"
	"github.com/kith/kith/internal/reading/text"
)

// TableKind is what is expected of a table.
type TableKind struct {
	table.Options
	Sheets []string // the usual names of its sheet in a workbook
	sheet  string   // the one that the user named
}

// MainTable adds the options that are about the main file only.
func (r *Reader) MainTable(kind TableKind) TableKind {
	kind.Header, kind.NoHeader, kind.Separator, kind.sheet = r.Header, r.NoHeader, r.Separator, r.Sheet
	return kind.Expecting(r.Source, r.Target, r.EdgeWeight, r.Members, r.Group, r.Time)
}

// Expecting makes a row that has a column the user named the header.
func (kind TableKind) Expecting(columns ...string) TableKind {
	usual := kind.Judge
	kind.Judge = func(keys []string) table.Chance {
		for _, column := range columns {
			if key := table.Key(column); strings.Trim(key, "0123456789") != "" && key != options.None && slices.Contains(keys, key) {
				return table.Certain
			}
		}
		return usual(keys)
	}
	return kind
}

// OpenTable opens delimited text, or a file of a registered format.
func (r *Reader) OpenTable(path, format string, kind TableKind) (*table.Table, error) {
	if IsPartFolder(path) {
		format = "parquet"
	}
	c, needed, err := codec.For(format)
	if err != nil {
		return nil, text.Plain(path, err)
	}
	if r.Found.Meet(Cells); needed {
		return r.openSheet(path, c, kind)
	}
	s, err := r.Scan(path)
	if err != nil {
		return nil, err
	}
	if format == "json" || format == "jsonl" || format == "ndjson" {
		return r.OpenJSON(s, kind)
	}
	return r.OpenText(s, kind)
}

// OpenJSON reads an object for each row.
func (r *Reader) OpenJSON(s *text.Scanner, kind TableKind) (*table.Table, error) {
	defer s.Close()
	j, err := r.NewJSONReader(s)
	if err != nil {
		return nil, err
	}
	return j.openRecords(kind)
}

// OpenText finds the table in delimited text.
func (r *Reader) OpenText(s *text.Scanner, kind TableKind) (*table.Table, error) {
	kind.Decimal = r.Decimal
	return table.OpenText(s, kind.Options)
}

// CloseTable closes a table, keeps its notes and passes err on.
func (r *Reader) CloseTable(t *table.Table, err error) error {
	t.Close()
	r.Notes = append(r.Notes, t.Notes...)
	return err
}
