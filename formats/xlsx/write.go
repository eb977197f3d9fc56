package xlsx

import (
	"errors"
	"io"
	"iter"
	"strconv"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/kith/kith/internal/reading/codec"
)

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
