package dataset

import (
	"cmp"
	"hash/maphash"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/dates"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/missing"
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
	name, filled := strings.ToLower(c.Name), countFilled(&c.Cells)
	labelled = labelled || slices.ContainsFunc(d.Columns, func(c Column) bool { return c.Role == Label })
	// Most columns are settled without it, and it costs more than all the rest.
	different := sync.OnceValue(func() int { return distinct(&c.Cells) })
	repeats := func() bool {
		return 2*different() <= filled || name != "label" && different() < filled || filled < d.Nodes()/2
	}
	switch {
	case filled == 0:
		return Kept, "empty"
	case everyCell(&c.Cells, func(v int, cell string) bool { return cell == d.IDs.View(v) }):
		return Kept, "a copy of the id"
	case filled > 1 && everyCell(&c.Cells, func(_ int, cell string) bool { return cell == c.Cells.View(0) }):
		return Kept, "constant"
	case slices.Contains(drawingNames, name) && d.Column("r") != nil && d.Column("g") != nil && d.Column("b") != nil:
		return Kept, "part of a drawing"
	case name == "modularity class" || name == "modularity_class":
		return Kept, "an earlier clustering"
	case slices.Contains([]string{"label", "class", "community"}, name) && repeats():
		if labelled {
			return Kept, "looks like another label"
		}
		return Label, "by its name; --label chooses another"
	case slices.Contains([]string{"name", "label", "display_name", "full_name", "full name"}, name) && !d.hasName():
		if c.Shown = isProse(&c.Cells); c.Shown {
			return Text, ""
		}
		return Name, ""
	case identifierName().MatchString(c.Name) && 2*different() > filled:
		return Kept, identifierLike
	case c.Numbers != nil && filled >= enoughCells && areCounts(c.Numbers, filled) && different() == filled: // they number the rows
		return Kept, identifierLike
	case c.Numbers != nil:
		return Number, ""
	case everyCell(&c.Cells, func(_ int, cell string) bool { return missing.Is(cell) || dates.Is(cell) }):
		return Kept, "dates"
	case everyCell(&c.Cells, func(_ int, cell string) bool { return missing.Is(cell) || timeOfDay().MatchString(cell) }):
		return Kept, "times of day"
	case filled >= enoughCells && !hasWords(&c.Cells, 11*filled/10+1) && 20*different() >= 19*filled:
		return Kept, identifierLike
	}
	if kind := opaque(c, &d.IDs); kind != "" {
		return Kept, kind
	}
	return Text, ""
}

func everyCell(cells *Strings, holds func(v int, cell string) bool) bool {
	for v, cell := range cells.All() {
		if !holds(v, cell) {
			return false
		}
	}
	return true
}

func countFilled(cells *Strings) (filled int) {
	for _, cell := range cells.All() {
		filled += min(len(cell), 1)
	}
	return filled
}

// isProse tells titles, which are worth learning from, from people's names.
func isProse(cells *Strings) bool { return hasWords(cells, max(4*countFilled(cells), 1)) }

// hasWords reports whether the cells have at least so many words in all.
func hasWords(cells *Strings, words int) bool {
	return !everyCell(cells, func(_ int, cell string) bool {
		words -= min(len(cell), 1)
		for _, r := range cell {
			// Chinese and Japanese have no spaces; each character is a word or most of one.
			if r == ' ' || r == ';' || r == ',' || r == '|' || r >= 0x3040 && unicode.In(r, unicode.Han, unicode.Hiragana) {
				words--
			}
		}
		return words > 0
	})
}

// distinct counts the different cells that are not empty, by their hashes.
func distinct(cells *Strings) int {
	seen := map[uint64]struct{}{}
	for _, cell := range cells.All() {
		if cell != "" {
			seen[maphash.String(longSalt, cell)] = struct{}{}
		}
	}
	return len(seen)
}

var timeOfDay = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?$`) })

// areCounts reports whether the numbers are whole, and from 0 to most.
func areCounts(numbers []float64, most int) bool {
	for chunk := range mapped.Chunks(numbers) {
		if slices.ContainsFunc(chunk, func(x float64) bool { return !math.IsNaN(x) && (x < 0 || x > float64(most) || x != math.Trunc(x)) }) {
			return false
		}
	}
	return true
}

// setAsideCopiesOfLabel keeps the answer out of the features.
func (b *Builder) setAsideCopiesOfLabel(d *Dataset) {
	known := cmp.Or(d.Labels, d.Train)
	labelled := len(known.Assigned())
	for i := range d.Columns {
		if c := &d.Columns[i]; labelled > 0 && !b.wasChosen(c) && (c.Role == Text || c.Role == Number) && copiesLabels(&c.Cells, known, labelled) {
			c.Role, c.Reason = Kept, "a copy of the label"
		}
	}
}

// copiesLabels reports whether cells spell the labels, or pair off with them one to one.
func copiesLabels(cells *Strings, known *cover.Cover, labelled int) bool {
	const slipsIn = 50 // one slip in so many does not make it less of a copy
	labelOf, paired := map[string]int32{}, map[int32]bool{}
	var compared, misspelt, unpaired int
	for v, cell := range cells.All() {
		labels := known.Of(int32(v))
		if cell == "" || len(labels) != 1 {
			continue
		}
		compared++
		cell, label := foldID(cell), labels[0]
		if cell != foldID(known.Names[label]) {
			misspelt++
		}
		if partner, seen := labelOf[cell]; !seen && !paired[label] {
			labelOf[cell], paired[label] = label, true
		} else if !seen || partner != label {
			unpaired++
		}
		if slipsIn*min(unpaired, misspelt) > labelled {
			return false
		}
	}
	spells := compared > 1 && slipsIn*misspelt <= compared
	pairs := compared >= max(enoughCells, 3*len(paired)) && len(paired) > 1 && slipsIn*unpaired <= compared
	return spells || pairs
}
