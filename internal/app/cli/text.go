package cli

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
)

// printable keeps users' text from steering the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || !unicode.IsControl(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		default:
			return unicode.ReplacementChar
		}
	}, s)
}

// printTable writes rows under a header as part of the result.
func (a *app) printTable(header table.Row, rows []table.Row, columns ...table.ColumnConfig) {
	a.bars.clear()
	fmt.Fprintln(a.stdout, renderTable(header, rows, columns...))
}

func renderTable(header table.Row, rows []table.Row, columns ...table.ColumnConfig) string {
	t := table.NewWriter()
	t.Style().Options = table.OptionsNoBordersAndSeparators
	t.Style().Box.PaddingLeft, t.Style().Box.PaddingRight = "", "  "
	t.SuppressTrailingSpaces()
	t.SetColumnConfigs(columns)
	t.AppendHeader(header)
	for _, row := range rows {
		for i, cell := range row {
			if s, ok := cell.(string); ok {
				row[i] = printable(s)
			}
		}
		t.AppendRow(row)
	}
	return t.Render()
}
