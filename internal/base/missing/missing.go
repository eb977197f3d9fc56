// Package missing says which cells stand for "no value".
package missing

import (
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/english"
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

// Verdicts remembers how the markers in a column were read, so that a note can say so.
type Verdicts struct {
	dropped, kept []string
	count         int
}

// Drop records a marker that was read as missing in so many cells.
func (v *Verdicts) Drop(marker string, cells int) {
	if marker != "" {
		v.dropped, v.count = with(v.dropped, marker), v.count+cells
	}
}

// Keep records a marker that was read as a value.
func (v *Verdicts) Keep(marker string) { v.kept = with(v.kept, marker) }

func with(markers []string, marker string) []string {
	if slices.Contains(markers, marker) {
		return markers
	}
	return append(markers, strings.Clone(marker))
}

// Judge records and reports whether a cell is missing. A marker in quotes is a
// value, unless the user listed it.
func (v *Verdicts) Judge(m Markers, cell string, quoted bool) bool {
	switch {
	case !m.Has(cell):
		return false
	case quoted && m == nil && cell != "":
		v.Keep(cell)
		return false
	}
	v.Drop(cell, 1)
	return true
}

// Notes gives a sentence for each verdict, with the flag that reverses it. What
// is the plural of what the cells hold, and why the reason for keeping any.
func (v *Verdicts) Notes(place, what, why string) (notes []string) {
	if v.count > 0 {
		notes = append(notes, english.Sprintf("%s: %s read as missing: %d (%s); --missing none keeps them.",
			place, what, v.count, strings.Join(v.dropped, ", ")))
	}
	if len(v.kept) > 0 {
		flag := strings.Join(slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.dropped, v.kept)))), ",")
		notes = append(notes, english.Sprintf("%s: %s that look like missing cells but were kept, being %s: %s; --missing '%s' reads them as missing.",
			place, what, why, strings.Join(v.kept, ", "), flag))
	}
	return notes
}
