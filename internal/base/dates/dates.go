// Package dates reads years, dates and timestamps as years with a fraction.
package dates

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Parser reads the times of one column. Show it every cell with Learn first.
type Parser struct {
	least, most          float64 // of the numbers, but for 0
	dayFirst, monthFirst bool    // whether a cell could be read only so
	layout               string  // the last that fitted
	doubt                string
}

// Day and month come either way round in the first two lists.
var (
	monthFirst = []string{"1/2/2006", "1-2-2006", "1/2/06"}
	dayFirst   = []string{"2/1/2006", "2-1-2006", "2/1/06"}
	plain      = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2.1.06", "2006-01", "2006/01", "01/2006", "2006年1月2日",
		"2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "2-Jan-2006", "2-Jan-06", "2006 Jan 2",
		"Mon, 2 Jan 2006", "Monday, January 2, 2006", "Monday, 2 January 2006", "Jan 2006", "January 2006", "2006 Jan", "Jan-06",
	}
)

// Is reports whether cell is a date, perhaps followed by a time of day.
func Is(cell string) bool {
	_, _, ok := parseDate(cell, plain, monthFirst, dayFirst)
	return ok
}

func parseDate(cell string, layouts ...[]string) (date time.Time, layout string, ok bool) {
	if at := strings.IndexByte(cell, ':'); at > 0 {
		cell = strings.TrimRight(cell[:max(strings.LastIndexAny(cell[:at], " T"), 0)], ", ")
	}
	for _, list := range layouts {
		for _, layout := range list {
			if date, err := time.Parse(layout, cell); err == nil {
				return date, layout, true
			}
		}
	}
	return date, "", false
}

// Learn takes note of what a cell says about the whole column.
func (p *Parser) Learn(cell string) {
	if x, ok := parseNumber(cell); ok {
		if x != 0 {
			p.least, p.most = min(cmp.Or(p.least, x), x), max(cmp.Or(p.most, x), x)
		}
	} else if !p.dayFirst && !p.monthFirst && strings.ContainsAny(cell[:min(len(cell), 3)], "/-") {
		_, _, day := parseDate(cell, dayFirst)
		_, _, month := parseDate(cell, monthFirst)
		p.dayFirst, p.monthFirst = day && !month, month && !day
	}
}

func parseNumber(cell string) (float64, bool) {
	if strings.ContainsAny(cell, " /:") || strings.LastIndexByte(cell, '-') > 0 { // spares strconv's error
		return 0, false
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil && x-x == 0
}

// Parse gives a cell as a year with its fraction, to the day.
func (p *Parser) Parse(cell string) (year float64, ok bool) {
	if x, ok := parseNumber(cell); ok {
		return p.fromNumber(x)
	}
	order := monthFirst
	if p.dayFirst {
		order = dayFirst
	}
	date, layout, ok := parseDate(cell, []string{cmp.Or(p.layout, plain[0])}, plain, order)
	if !ok {
		return 0, false
	}
	if p.layout = layout; !p.dayFirst && !p.monthFirst && slices.Contains(order, layout) && date.Day() != int(date.Month()) {
		p.doubt = cmp.Or(p.doubt, strconv.Quote(cell)+" was read with the month first; dates such as 2020-01-31 leave no doubt")
	}
	return inYears(date), true
}

// fromNumber reads a number as what all the column's numbers could be.
func (p *Parser) fromNumber(x float64) (year float64, ok bool) {
	within := func(least, most float64) bool { return p.least >= least && p.most <= most }
	digits := func(layout string) (float64, bool) {
		date, err := time.Parse(layout, strconv.FormatFloat(x, 'f', -1, 64))
		return inYears(date), err == nil
	}
	switch {
	case x == 0 && p.least >= 1000:
		return 0, false
	case within(1000, 3000):
		return x, true
	case within(20_000, 60_000):
		p.doubt = "its numbers were read as a spreadsheet's days since 1900"
		return inYears(time.Date(1899, 12, 30+int(x), 0, 0, 0, 0, time.UTC)), true
	case within(1800_01, 2100_12):
		return digits("200601")
	case within(1800_01_01, 2100_12_31):
		return digits("20060102")
	case within(1800e10, 2101e10):
		return digits("20060102150405")
	case within(1e7, 1e19) && p.most >= 1e8: // Unix time, in seconds or a thousandth of the unit before
		for most := p.most; most > 1e11; most /= 1000 {
			x /= 1000
		}
		return inYears(time.Unix(int64(x), 0).UTC()), true
	}
	p.doubt = "its numbers are not years or dates, and are used as they stand"
	return x, true
}

// Doubt says what had to be assumed, if anything.
func (p *Parser) Doubt() string { return p.doubt }

func inYears(date time.Time) float64 {
	days := time.Date(date.Year(), 12, 31, 0, 0, 0, 0, time.UTC).YearDay()
	return math.FMA(float64(date.YearDay()-1), 1/float64(days), float64(date.Year()))
}
