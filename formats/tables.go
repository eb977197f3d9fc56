package formats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/scratch"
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
	return kind.expecting(r.Source, r.Target, r.EdgeWeight, r.Members, r.Group)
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
	codec, needed, err := codecFor(format)
	if err != nil {
		return nil, text.Plain(path, err)
	}
	if needed {
		return r.openSheet(path, codec, kind)
	}
	s, err := r.scan(path)
	if err != nil {
		return nil, err
	}
	if format == "json" || format == "jsonl" || format == "ndjson" {
		defer s.Close()
		j, err := r.newJSONReader(s)
		if err != nil {
			return nil, err
		}
		return j.openRecords(kind)
	}
	return r.openText(s, kind)
}

func (r *reader) openText(s *text.Scanner, kind tableKind) (*table.Table, error) {
	kind.Decimal = r.Decimal
	return table.OpenText(s, kind.Options)
}

// finish closes a table, keeps its notes and passes err on.
func (r *reader) finish(t *table.Table, err error) error {
	r.notes = append(r.notes, t.Notes...)
	t.Close()
	return err
}

// randomAccess is a file, or what it unpacks to.
type randomAccess struct {
	io.ReaderAt
	io.Closer
	size int64
}

func (r *reader) openRandom(path string) (randomAccess, error) {
	f, err := text.Open(path)
	if err != nil {
		return randomAccess{}, err
	}
	if info, err := f.OS.Stat(); err == nil && info.Mode().IsRegular() && !f.Packed {
		return randomAccess{f.OS, f, info.Size()}, nil
	}
	defer f.Close()
	data, err := scratch.ReadAll(r.space, f)
	if err != nil {
		return randomAccess{}, text.Plain(f.Name, err)
	}
	return randomAccess{scratch.Reader(data), io.NopCloser(nil), int64(len(data))}, nil
}

// survive turns a panic into an error: the codecs' libraries have them on damaged files.
func survive[T any](read func() (T, error)) (_ T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file is damaged: %v", cause)
		}
	}()
	return read()
}

// openBook gives a book and what releases it.
func (r *reader) openBook(path string, codec Codec) (Book, func(), error) {
	f, err := r.openRandom(path)
	if err != nil {
		return nil, nil, err
	}
	book, err := survive(func() (Book, error) { return codec.Open(f, f.size, r.afford) })
	if err != nil {
		f.Close()
		return nil, nil, text.Plain(text.Name(path), err)
	}
	return book, func() { book.Close(); f.Close() }, nil
}

func (r *reader) openSheet(path string, codec Codec, kind tableKind) (*table.Table, error) {
	book, release, err := r.openBook(path, codec)
	if err != nil {
		return nil, err
	}
	kind.Header = kind.Header || codec.Named
	if len(book.Sheets()) > 1 {
		r.sheets = book.Sheets()
	}
	open := func(sheet string, release func()) (*table.Table, error) {
		name := text.Name(path)
		if len(book.Sheets()) > 1 {
			name += "[" + sheet + "]"
		}
		rows, err := survive(func() (Sheet, error) { return book.Open(sheet) })
		if err != nil {
			release()
			return nil, text.Plain(name, err)
		}
		kind.Decimal = r.Decimal
		return table.Open(name, &sheetRows{rows, r.ctx, name, release}, kind.Options)
	}
	sheet, err := chooseSheet(book.Sheets(), kind, func(sheet string) (*table.Table, error) { return open(sheet, func() {}) })
	if err != nil {
		release()
		return nil, text.Plain(text.Name(path), err)
	}
	return open(sheet, release)
}

// chooseSheet picks the sheet that the user named, else one with a usual name,
// else the first with the expected header, else the longest.
func chooseSheet(sheets []string, kind tableKind, open func(string) (*table.Table, error)) (string, error) {
	if kind.sheet != "" {
		if at := findSheet(sheets, []string{table.Key(kind.sheet)}); at >= 0 {
			return sheets[at], nil
		}
		return "", fmt.Errorf("there is no sheet %q; there are %q", kind.sheet, sheets)
	}
	if len(sheets) == 0 {
		return "", errors.New("there are no sheets")
	}
	if at := findSheet(sheets, kind.sheets); at >= 0 || len(sheets) == 1 {
		return sheets[max(at, 0)], nil
	}
	var best string
	var cells int
	for _, sheet := range sheets {
		if slices.Contains(nodeRows.sheets, table.Key(sheet)) {
			continue
		}
		t, err := open(sheet)
		if err != nil {
			continue
		}
		t.Close()
		if t.Header != nil && kind.Judge(t.Keys) == table.Certain {
			return sheet, nil
		}
		if n := len(t.Sample) * min(t.Width, 2); n > cells {
			best, cells = sheet, n
		}
	}
	return cmp.Or(best, sheets[0]), nil
}

func findSheet(sheets, keys []string) int {
	return slices.IndexFunc(sheets, func(sheet string) bool { return slices.Contains(keys, table.Key(sheet)) })
}

// sheetRows gives a codec's rows what text has: trimmed cells, errors that name
// the place, and an end when the context is done.
type sheetRows struct {
	Sheet
	ctx     context.Context
	name    string
	release func()
}

func (s *sheetRows) ReadRow() ([]string, error) {
	row, err := survive(s.Sheet.ReadRow)
	if err = cmp.Or(err, s.ctx.Err()); err != nil && err != io.EOF { //nolint:errorlint // it is returned bare
		return nil, text.Plain(fmt.Sprint(s.name, ":", s.Line()), err)
	}
	for i, cell := range row {
		row[i] = text.Trim(cell)
	}
	return row, err
}

func (s *sheetRows) Close() error {
	defer s.release()
	return s.Sheet.Close()
}
