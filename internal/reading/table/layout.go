package table

import (
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 30

// findLayout splits the sample into titles, header and data.
func (t *Table) findLayout(o Options) {
	first, headed := findHeader(t.Sample, o)
	if first > 0 {
		t.Notef("the table starts on line %d; what is above it, from %s, was skipped.",
			t.lines[first], english.Quote(strings.TrimSpace(strings.Join(t.Sample[0], " "))))
	}
	t.Sure = headed || o.NoHeader
	if headed {
		t.Header = t.Sample[first]
		first++
	}
	t.Sample, t.lines, t.quoted = t.Sample[first:], t.lines[first:], t.quoted[first:]
	if headed {
		// R leaves out the name of its column of row names.
		if n := len(t.Header) + 1; len(t.Sample) > 0 && t.Sample[0][0] == "1" && numeric(t.Sample, 0, 0) && countsUp(t.Sample) &&
			!slices.ContainsFunc(t.Sample, func(row []string) bool { return filled(row) != n }) {
			t.Header = slices.Insert(t.Header, 0, "")
		}
		t.Width, t.Keys = len(t.Header), keys(t.Header)
		t.preferExactKeys()
	} else {
		for _, row := range t.Sample {
			t.Width = max(t.Width, filled(row))
		}
	}
	t.rows = slices.Clone(t.Sample)
	for i, row := range t.Sample {
		t.Sample[i] = pad(row, t.Width)
	}
}

// preferExactKeys lets "source" win over "Source" in a table that has both.
func (t *Table) preferExactKeys() {
	exact := map[string]bool{}
	for c, key := range t.Keys {
		exact[key] = exact[key] || key == t.Header[c]
	}
	for c, key := range t.Keys {
		if key != "" && exact[key] && key != t.Header[c] {
			t.Keys[c] = t.Header[c]
		}
	}
}

// countsUp reports whether the first cells of several rows all differ.
func countsUp(rows [][]string) bool {
	seen := map[string]bool{}
	for _, row := range rows {
		seen[row[0]] = true
	}
	return len(rows) > 1 && len(seen) == len(rows)
}

// findHeader gives the first row of the table, and whether that is a header.
func findHeader(rows [][]string, o Options) (first int, headed bool) {
	usual := usualCount(rows)
	top := rows[:min(len(rows), maxTitleRows)]
	for i, row := range top {
		if !o.NoHeader && count(row) >= min(usual, 2) && judge(row, o) == Certain && (usual > 1 || !recurs(row, rows[:i])) {
			return i, true
		}
	}
	for first < len(top)-1 && count(rows[first]) == 1 && usual > 1 {
		first++
	}
	if o.NoHeader {
		return first, false
	}
	// Narrower rows are titles only if a header follows: else they may be data.
	for i := first; i < len(top); i++ {
		if filled(rows[i]) >= usual {
			if o.Header || isHeader(rows[i], rows[i+1:], o) {
				return i, true
			}
			break
		}
		if i == first && contrasts(rows[i], rows[i+1:]) {
			first++
		}
	}
	return first, o.Header
}

func isHeader(row []string, below [][]string, o Options) bool {
	if contrasts(row, below) {
		return true
	}
	if len(below) > 0 && row[0] == "" && below[0][0] != "" && count(row) == len(row)-1 { // pandas' unnamed index
		return true
	}
	if len(below) > 2 && len(row) > 1 && isWordAboveCodes(row, below, 0) && isWordAboveCodes(row, below, 1) {
		return true
	}
	return judge(row, o) >= Likely && !recurs(row, below) && (len(below) == 0 || judge(below[0], o) == Unlikely)
}

// contrasts reports whether row has a word above a column of numbers, and no
// number above one.
func contrasts(row []string, below [][]string) bool {
	words := 0
	for c, cell := range row {
		if numeric(below, c, len(below)/10) {
			if number.Is(cell) {
				return false
			}
			if !number.Missing(cell) && numeric(below, c, len(below)/200) {
				words++
			}
		}
	}
	return words > 0
}

// isWordAboveCodes reports whether every cell below has a digit or an @, as
// P1001 and addresses do, and row's own has neither.
func isWordAboveCodes(row []string, below [][]string, column int) bool {
	plain := func(row []string) bool { return column >= len(row) || !strings.ContainsAny(row[column], "0123456789@") }
	return plain(row) && !slices.ContainsFunc(below, plain)
}

// recurs reports whether one of row's first two cells is also in another row.
func recurs(row []string, others [][]string) bool {
	return slices.ContainsFunc(others, func(other []string) bool {
		return !slices.Equal(row, other) && slices.ContainsFunc(row[:min(len(row), 2)], func(cell string) bool {
			return cell != "" && slices.Contains(other, cell)
		})
	})
}

func judge(row []string, o Options) Chance {
	if o.Judge == nil || len(row) > 2 && strings.HasPrefix(row[2], "{'") { // NetworkX names attributes on every line
		return Unlikely
	}
	return o.Judge(keys(row[:min(len(row), 1000)]))
}

func keys(row []string) []string {
	keys := make([]string, len(row))
	for i, cell := range row {
		keys[i] = Key(cell)
	}
	return keys
}

// count is the number of cells that hold something.
func count(row []string) int {
	n := 0
	for _, cell := range row {
		if cell != "" {
			n++
		}
	}
	return n
}

// usualCount is the commonest count among rows; of equals, the largest.
func usualCount(rows [][]string) int {
	times, usual := map[int]int{}, 0
	for _, row := range rows {
		n := count(row)
		if times[n]++; times[n] > times[usual] || times[n] == times[usual] && n > usual {
			usual = n
		}
	}
	return usual
}
