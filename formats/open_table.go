package formats

import (
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/codec"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/formats/internal/text"
)

// tableKind is what is expected of a table.
type tableKind struct {
	table.Options
	sheets []string // the usual names of its sheet in a workbook
	sheet  string   // the one that the user named
}

// mainTable adds the options that are about the main file only.
func (r *reader) mainTable(kind tableKind) tableKind {
	kind.Header, kind.NoHeader, kind.Separator, kind.sheet = r.Header, r.NoHeader, r.Separator, r.Sheet
	return kind.expecting(r.Source, r.Target, r.EdgeWeight, r.Members, r.Group, r.Time)
}

// expecting makes a row that has a column the user named the header.
func (kind tableKind) expecting(columns ...string) tableKind {
	usual := kind.Judge
	kind.Judge = func(keys []string) table.Chance {
		for _, column := range columns {
			if key := table.Key(column); strings.Trim(key, "0123456789") != "" && key != None && slices.Contains(keys, key) {
				return table.Certain
			}
		}
		return usual(keys)
	}
	return kind
}

// openTable opens delimited text, or a file of a registered format.
func (r *reader) openTable(path, format string, kind tableKind) (*table.Table, error) {
	if isPartFolder(path) {
		format = "parquet"
	}
	c, needed, err := codec.For(format)
	if err != nil {
		return nil, text.Plain(path, err)
	}
	if needed {
		return r.openSheet(path, c, kind)
	}
	s, err := r.scan(path)
	if err != nil {
		return nil, err
	}
	if format == "json" || format == "jsonl" || format == "ndjson" {
		return r.openJSON(s, kind)
	}
	return r.openText(s, kind)
}

// openJSON reads an object for each row.
func (r *reader) openJSON(s *text.Scanner, kind tableKind) (*table.Table, error) {
	defer s.Close()
	j, err := r.newJSONReader(s)
	if err != nil {
		return nil, err
	}
	return j.openRecords(kind)
}

func (r *reader) openText(s *text.Scanner, kind tableKind) (*table.Table, error) {
	kind.Decimal = r.Decimal
	return table.OpenText(s, kind.Options)
}

// finish closes a table, keeps its notes and passes err on.
func (r *reader) finish(t *table.Table, err error) error {
	t.Close()
	r.notes = append(r.notes, t.Notes...)
	return err
}
