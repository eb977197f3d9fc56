package reading

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading/codec"
	"github.com/kith/kith/internal/reading/table"
	"github.com/kith/kith/internal/reading/text"
)

// survive turns a panic into an error: the codecs' libraries have them on damaged files.
func survive[T any](read func() (T, error)) (_ T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file is damaged: %v", cause)
		}
	}()
	return read()
}

// openTyped opens a file with one of a codec's functions. The caller closes it.
func openTyped[T any](r *Reader, path string, open func(context.Context, codec.File) (T, error)) (opened T, _ io.Closer, err error) {
	f, err := r.OpenRandom(path)
	if err != nil {
		return opened, nil, err
	}
	opened, err = survive(func() (T, error) {
		return open(r.Ctx, codec.File{
			SectionReader: io.NewSectionReader(f, 0, f.Size), Space: r.Space, Afford: r.Afford, Decimal: cmp.Or(r.Decimal, '.'),
			Notef: func(format string, args ...any) {
				if note := text.Name(path) + ": " + english.Sprintf(format, args...); !slices.Contains(r.Notes, note) { // a workbook is opened for each table
					r.Notef("%s", note)
				}
			},
		})
	})
	if err != nil {
		f.Close()
		return opened, nil, text.Plain(text.Name(path), err)
	}
	return opened, f, nil
}

func (r *Reader) openSheet(path string, c codec.Codec, kind TableKind) (*table.Table, error) {
	if kind.Decimal = r.Decimal; c.OpenFrame != nil {
		return r.openFrame(path, c, kind)
	}
	book, file, err := openTyped(r, path, c.OpenBook)
	if err != nil {
		return nil, err
	}
	sheets := book.Sheets()
	if len(sheets) > 1 {
		r.Sheets = sheets
	}
	open := func(sheet string, release func()) (*table.Table, error) {
		name := text.Name(path)
		if len(sheets) > 1 {
			name += "[" + sheet + "]"
		}
		rows, err := survive(func() (table.Rows, error) { return book.Open(sheet) })
		if err != nil {
			release()
			return nil, text.Plain(name, err)
		}
		return table.Open(name, &sheetRows{rows, r.Ctx, name, release}, kind.Options)
	}
	sheet, err := chooseSheet(sheets, kind, func(sheet string) (*table.Table, error) { return open(sheet, func() {}) })
	if err != nil {
		file.Close()
		return nil, text.Plain(text.Name(path), err)
	}
	unread := slices.DeleteFunc(slices.Clone(sheets), func(other string) bool {
		return other == sheet || slices.Contains(NodeRows.Sheets, table.Key(other)) && r.Nodes == ""
	})
	if len(unread) > 0 && kind.sheet == "" && kind.is(LinkTable) {
		r.Notef("%s: sheet %q was read, and not %q; --sheet chooses another.", text.Name(path), sheet, unread)
	} else if len(unread) > 0 && kind.sheet == "" && path != r.Main {
		r.Notef("%s: sheet %q was read, and not %q.", text.Name(path), sheet, unread)
	}
	return open(sheet, func() { file.Close() })
}

func (kind TableKind) is(other TableKind) bool { return slices.Equal(kind.Sheets, other.Sheets) }

// chooseSheet picks the sheet that the user named, else one with a usual name,
// else the first with the expected header, else the longest.
func chooseSheet(sheets []string, kind TableKind, open func(string) (*table.Table, error)) (string, error) {
	if kind.sheet != "" {
		if at := FindSheet(sheets, []string{table.Key(kind.sheet)}); at >= 0 {
			return sheets[at], nil
		}
		return "", fmt.Errorf("there is no sheet %q; there are %q", kind.sheet, sheets)
	}
	if len(sheets) == 0 {
		return "", errors.New("there are no sheets")
	}
	if at := FindSheet(sheets, kind.Sheets); at >= 0 || len(sheets) == 1 {
		return sheets[max(at, 0)], nil
	}
	var best string
	var cells int
	for _, sheet := range sheets {
		if slices.Contains(NodeRows.Sheets, table.Key(sheet)) {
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

// FindSheet gives the first sheet whose name is one of the keys, or -1.
func FindSheet(sheets, keys []string) int {
	return slices.IndexFunc(sheets, func(sheet string) bool { return slices.Contains(keys, table.Key(sheet)) })
}

// sheetRows gives a codec's rows what text has: trimmed cells, errors that name
// the place, and an end when the context is done.
type sheetRows struct {
	table.Rows
	ctx     context.Context
	name    string
	release func()
}

func (s *sheetRows) ReadRow() ([]string, error) {
	row, err := survive(s.Rows.ReadRow)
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
	return s.Rows.Close()
}
