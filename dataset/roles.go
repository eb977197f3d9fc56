package dataset

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
)

const identifierLike = "looks like an identifier"

// enoughCells is how many cells it takes for a pattern in them not to be chance.
const enoughCells = 20

var identifierName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[\W_])(id|uuid|guid|index|idx|doi|isbn|issn|orcid|url|e-?mail|phone)$|^unnamed|(?-i:[a-z]I[dD])$`)
})

// drawingNames are the attributes in which Gephi saves a layout.
var drawingNames = []string{"r", "g", "b", "color", "x", "y", "z", "size"}

// guessRole chooses the role of a column from its name and its cells.
func guessRole(c *Column, d *Dataset, labelled bool) (role Role, reason string) {
	s := survey(&c.Cells)
	name := strings.ToLower(c.Name)
	labelled = labelled || slices.ContainsFunc(d.Columns, func(c Column) bool { return c.Role == Label })
	repeats := 2*s.distinct <= s.filled || name != "label" && s.distinct < s.filled || s.filled < d.Nodes()/2
	switch {
	case s.filled == 0:
		return Ignored, "empty"
	case slices.Equal(c.Cells.Ends, d.IDs.Ends) && slices.Equal(c.Cells.Bytes, d.IDs.Bytes):
		return Ignored, "a copy of the id"
	case s.distinct == 1 && s.filled == d.Nodes() && s.filled > 1:
		return Ignored, "constant"
	case slices.Contains(drawingNames, name) && d.Column("r") != nil && d.Column("g") != nil && d.Column("b") != nil:
		return Ignored, "part of a drawing"
	case name == "modularity class" || name == "modularity_class":
		return Ignored, "an earlier clustering"
	case repeats && slices.Contains([]string{"label", "class", "community"}, name):
		if labelled {
			return Ignored, "looks like another label"
		}
		return Label, "by its name; --label chooses another"
	case slices.Contains([]string{"name", "label", "display_name", "full_name", "full name"}, name) && !d.hasName():
		if c.Shown = s.isProse(); c.Shown {
			return Text, ""
		}
		return Name, ""
	case identifierName().MatchString(c.Name) && 2*s.distinct > s.filled:
		return Ignored, identifierLike
	case c.Numbers != nil && countsRows(c.Numbers, s):
		return Ignored, identifierLike
	case c.Numbers != nil:
		return Number, ""
	case s.dates == s.filled:
		return Ignored, "dates"
	case s.filled >= enoughCells && 20*s.distinct >= 19*s.filled && 10*s.words <= 11*s.filled:
		return Ignored, identifierLike
	}
	return Text, ""
}

// summary describes the cells of a column that are not empty.
type summary struct{ filled, distinct, words, dates int }

// isProse tells titles, which are worth learning from, from people's names.
func (s summary) isProse() bool { return s.words >= 4*s.filled && s.filled > 0 }

func survey(cells *Strings) summary {
	s := summary{distinct: distinct(cells)}
	for v := range cells.Len() {
		cell := cells.View(v)
		if cell == "" {
			continue
		}
		if s.dates == s.filled && isDate(cell) {
			s.dates++
		}
		s.filled++
		s.words++
		for _, r := range cell {
			// Chinese and Japanese have no spaces; each character is a word or most of one.
			if r == ' ' || r == ';' || r == ',' || r == '|' || r >= 0x3040 && unicode.In(r, unicode.Han, unicode.Hiragana) {
				s.words++
			}
		}
	}
	return s
}

// distinct counts the different cells that are not empty.
func distinct(cells *Strings) int {
	var seen Index
	for v := range cells.Len() {
		if cell := cells.View(v); cell != "" {
			seen.Add(cell)
		}
	}
	return seen.Len()
}

var dateLayouts = []string{"2006-1-2", "2006/1/2", "2/1/2006", "1/2/2006", "2.1.2006", "2 Jan 2006", "Jan 2, 2006", "2-Jan-2006"}

// isDate reports whether cell is a date, perhaps followed by a time.
func isDate(cell string) bool {
	if at := strings.IndexByte(cell, ':'); at > 0 {
		cell = cell[:max(strings.LastIndexAny(cell[:at], " T"), 0)]
	}
	return slices.ContainsFunc(dateLayouts, func(layout string) bool {
		_, err := time.Parse(layout, cell)
		return err == nil
	})
}

// countsRows reports whether the numbers are 0 or 1 to n, in some order.
func countsRows(numbers []float64, s summary) bool {
	return s.filled >= enoughCells && s.distinct == s.filled && !slices.ContainsFunc(numbers, func(x float64) bool {
		return !math.IsNaN(x) && (x < 0 || x > float64(s.filled) || x != math.Trunc(x))
	})
}

// ignoreCopiesOfLabel keeps the answer out of the features: a column is a copy
// if it spells the labels, or pairs off with them one to one.
func (b *Builder) ignoreCopiesOfLabel(d *Dataset) {
	known := cmp.Or(d.Labels, d.Train)
	nodes := known.Assigned()
	for i := range d.Columns {
		c := &d.Columns[i]
		if b.wasChosen(c) || c.Role != Text && c.Role != Number {
			continue
		}
		labelOf, cellOf := map[string]int32{}, map[int32]string{}
		var compared, spelt, unpaired int
		for _, v := range nodes {
			cell, labels := c.Cells.View(int(v)), known.Of(v)
			if cell == "" || len(labels) > 1 {
				continue
			}
			compared++
			cell, label := foldID(cell), labels[0]
			if cell == foldID(known.Names[label]) {
				spelt++
			}
			partner, seenCell := labelOf[cell]
			_, seenLabel := cellOf[label]
			if !seenCell && !seenLabel {
				labelOf[cell], cellOf[label] = label, cell
			} else if !seenCell || partner != label {
				unpaired++
			}
			if 50*unpaired > len(nodes) && 50*(compared-spelt) > len(nodes) {
				break
			}
		}
		// A few slips in a copy do not make it less of one.
		spells := compared > 1 && 50*(compared-spelt) <= compared
		pairs := compared >= max(enoughCells, 3*len(cellOf)) && len(cellOf) > 1 && 50*unpaired <= compared
		if spells || pairs {
			c.Role, c.Reason = Ignored, "a copy of the label"
		}
	}
}
