// Package xlsx lets package formats read and write Excel workbooks. Import it
// for that side effect.
package xlsx

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/kith/kith/formats/internal/codec"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/formats/internal/text"
)

func init() {
	codec.ByExtension["xlsx"] = codec.Codec{Open: open, Write: write}
	codec.ByExtension["xlsm"] = codec.Codec{Open: open}
}

type book struct {
	*excelize.File
	sheets []string
}

func open(_ context.Context, file codec.File) (codec.Book, error) {
	if err := file.Afford(workingBytes(file, file.Size())); err != nil {
		return nil, err
	}
	limit := text.FreeSize + text.MaxRatio*file.Size()
	f, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: text.FreeSize})
	if err != nil {
		return nil, fmt.Errorf("it is not an xlsx workbook that can be read, so save it again or as CSV: %w", err)
	}
	sheets := slices.DeleteFunc(f.GetSheetList(), func(sheet string) bool {
		visible, _ := f.GetSheetVisible(sheet)
		return !visible
	})
	return book{f, sheets}, nil
}

// workingBytes estimates the memory that excelize takes: it holds the archive,
// each part unpacked, and the shared strings parsed.
func workingBytes(r io.ReaderAt, size int64) int64 {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return 0 // excelize will say what is wrong
	}
	bytes := 2 * float64(size)
	for _, part := range archive.File {
		if bytes += float64(part.UncompressedSize64); strings.Contains(part.Name, "sharedStrings") {
			bytes += 8 * float64(part.UncompressedSize64)
		}
	}
	return int64(min(bytes, 1<<50))
}

func (b book) Sheets() []string { return b.sheets }

func (b book) Open(name string) (table.Rows, error) {
	s := &sheet{}
	properties, err := b.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	s.from1904 = properties.Date1904 != nil && *properties.Date1904
	if s.dates, err = b.dateColumns(name); err != nil {
		return nil, err
	}
	s.rows, err = b.Rows(name)
	return s, err
}

// dateColumns finds the columns whose first rows are shown as dates. A sheet
// stores those as counts of days, which would pass for weights or features.
func (b book) dateColumns(name string) ([]int, error) {
	rows, err := b.Rows(name)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	date := regexp.MustCompile(`^(\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}|\d{4}[-/.]\d{1,2}[-/.]\d|\d{1,2}[- ]\pL{3,9}[- ]\d{2,4})( \d+:\d\d.*)?$`)
	var columns []int
	for i := 0; i < 50 && rows.Next(); i++ {
		cells, err := rows.Columns()
		if err != nil {
			return nil, err
		}
		for c, cell := range cells {
			if i > 0 && date.MatchString(cell) && !slices.Contains(columns, c) {
				columns = append(columns, c)
			}
		}
	}
	return columns, nil
}

type sheet struct {
	rows     *excelize.Rows
	line     int
	dates    []int
	from1904 bool
}

func (s *sheet) Line() int { return s.line }

func (s *sheet) Close() error { return s.rows.Close() }

// ReadRow gives numbers as stored, not as shown, which may be rounded.
func (s *sheet) ReadRow() ([]string, error) {
	if !s.rows.Next() {
		return nil, cmp.Or(s.rows.Error(), io.EOF)
	}
	s.line++
	cells, err := s.rows.Columns(excelize.Options{RawCellValue: true})
	for _, c := range s.dates {
		if c >= len(cells) {
			continue
		}
		if days, err := strconv.ParseFloat(cells[c], 64); err == nil {
			if at, err := excelize.ExcelDateToTime(days, s.from1904); err == nil {
				cells[c] = strings.TrimSuffix(at.Format(time.DateTime), " 00:00:00")
			}
		}
	}
	return cells, err
}

// write stores text as text, so that none of it is a formula.
func write(w io.Writer, fields []codec.Field, rows iter.Seq[[]any]) error {
	f := excelize.NewFile()
	defer f.Close()
	out, err := f.NewStreamWriter(f.GetSheetName(0))
	if err != nil {
		return err
	}
	cells := make([]any, len(fields))
	for c, field := range fields {
		cells[c] = field.Name
	}
	if err := out.SetRow("A1", cells); err != nil {
		return err
	}
	line := 1
	for row := range rows {
		if line++; line > excelize.TotalRows {
			return errors.New("a sheet holds 1,048,576 rows, and there are more; write CSV or Parquet")
		}
		for _, value := range row {
			if s, ok := value.(string); ok && len(s) > excelize.TotalCellChars && len(utf16.Encode([]rune(s))) > excelize.TotalCellChars {
				return errors.New("a cell holds 32,767 characters, and a text has more; write CSV or Parquet")
			}
		}
		if err := out.SetRow("A"+strconv.Itoa(line), row); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return f.Write(w)
}
