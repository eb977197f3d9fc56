// Package missing says which cells stand for "no value".
package missing

import (
	"slices"
	"strings"
)

// Is reports whether a cell, without its outer spaces, is empty or is what R,
// pandas, a database or a spreadsheet writes where there is no value. Na and
// Nan are not: they are an element and a name.
func Is(cell string) bool {
	if cell == "" {
		return true
	}
	if !firstBytes[cell[0]] {
		return false
	}
	switch cell {
	case "NA", "na", "N/A", "n/a", "N/a", "<NA>", "NULL", "null", "Null", "(null)", "[NULL]", `\N`,
		"None", "NONE", "none", "NaN", "NAN", "nan", "NaT":
		return true
	}
	return cell[0] == '#' && slices.Contains(spreadsheetErrors, cell)
}

var firstBytes = [256]bool{'N': true, 'n': true, '<': true, '(': true, '[': true, '\\': true, '#': true}

// spreadsheetErrors are Excel's, in English, German, French, Spanish, Portuguese,
// Italian and Dutch, and those of Google Sheets.
var spreadsheetErrors = strings.Fields(`#N/A #NA #DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL! #SPILL! #CALC! #ERROR!
	#NV #WERT! #BEZUG! #ZAHL! #VALEUR! #NOM? #NOMBRE! #NUL! #N/D #¡VALOR! #¡REF! #¡DIV/0! #¡NUM! #¿NOMBRE?
	#VALOR! #NOME? #NÚM! #VALORE! #RIF! #N/B #WAARDE! #VERW! #NAAM? #DEEL/0! #GETAL!`)

// Markers are the cells that the user says are missing. Nil means those that
// [Is] knows, and an empty list none but the empty cell.
type Markers []string

// Has reports whether a cell is empty or one of m.
func (m Markers) Has(cell string) bool {
	if m == nil {
		return Is(cell)
	}
	return cell == "" || slices.Contains(m, cell)
}
