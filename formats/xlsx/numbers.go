package xlsx

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/kith/kith/formats/internal/markup"
)

// numberFormat is what a cell's format says that its number is.
type numberFormat struct {
	date, clock bool
	digits      int // that a code is padded to with zeros, as a postcode is
}

func (b *book) readStyles(part string) error {
	if b.parts[strings.ToLower(part)] == nil {
		return nil
	}
	custom, within := map[int]numberFormat{}, ""
	return b.each(part, func(t *markup.Token) error {
		id, _ := strconv.Atoi(t.Get("numFmtId"))
		switch name := opens(t); {
		case name == "numFmts" || name == "cellXfs" || name == "cellStyleXfs" || name == "dxfs":
			within = strings.Clone(name)
		case name == "numFmt" && within == "numFmts":
			custom[id] = parseFormat(t.Get("formatCode"))
		case name == "xf" && within == "cellXfs":
			format, defined := custom[id]
			if !defined {
				format = builtInFormat(id)
			}
			b.formats = append(b.formats, format)
		}
		return nil
	})
}

// builtInFormat follows ECMA-376 part 1, 18.8.30, with its East Asian and Thai formats.
func builtInFormat(id int) numberFormat {
	in := func(lo, hi int) bool { return id >= lo && id <= hi }
	clock := in(18, 21) || in(32, 33) || in(45, 47) || in(75, 76) || in(78, 80)
	return numberFormat{clock: clock, date: !clock && (in(14, 22) || in(27, 36) || in(50, 58) || in(71, 81))}
}

// literals are the parts of a format that stand for no part of the number:
// quoted and escaped text, padding, colours, locales and conditions.
var literals = regexp.MustCompile(`(?i)"[^"]*"|[\\_*].|\[[^]]*[^]hms][^]]*]|general`)

func parseFormat(code string) numberFormat {
	if len(code) > 1 && strings.Trim(code, "0") == "" {
		return numberFormat{digits: min(len(code), 30)}
	}
	code, _, _ = strings.Cut(strings.ToLower(literals.ReplaceAllString(code, "")), ";")
	clock := strings.ContainsAny(code, "hs")
	return numberFormat{clock: clock, date: strings.ContainsAny(code, "dy") || !clock && strings.Contains(code, "m")}
}

// spell gives a number as stored, not as shown, which may be rounded. A date
// is stored as a count of days, which would pass for a weight or a feature.
func (b *book) spell(stored string, style int) string {
	var format numberFormat
	if style >= 0 && style < len(b.formats) {
		format = b.formats[style]
	}
	if format == (numberFormat{}) && !strings.ContainsAny(stored, ".eE") {
		return stored
	}
	x, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return stored
	case format.date && x >= 0 && x < lastDay:
		at, _ := excelize.ExcelDateToTime(x, b.from1904) // fails only below 0
		return strings.TrimSuffix(at.Format(time.DateTime), " 00:00:00")
	case format.clock && x >= 0 && x < 1:
		return time.Unix(int64(math.Round(x*24*60*60)), 0).UTC().Format(time.TimeOnly)
	}
	spelt := string(b.file.AppendFloat(nil, x, 64))
	if x >= 0 && x == math.Trunc(x) {
		return strings.Repeat("0", max(format.digits-len(spelt), 0)) + spelt
	}
	return spelt
}

// lastDay follows 9999-12-31, the last that Excel shows.
const lastDay = 2_958_466
