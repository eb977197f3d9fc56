package formats

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/missing"
)

// quantity matches a number that loses nothing as a float64: it has no leading
// zero or plus, as postcodes and telephone numbers have, and no unit.
var quantity = regexp.MustCompile(`^-?(0|[1-9][\d.,]*|0?[.,]\d+)([eE][-+]?\d+)?$`)

// columnKind is the type in which every cell of a column comes back as it was typed.
func columnKind(c *dataset.Column) kind {
	const exactDigits = 15 // of a whole float64
	if c.Numbers == nil || c.Role != dataset.Number && c.Role != dataset.Kept {
		return textKind
	}
	whole, exact := true, true
	for v, cell := range c.Cells.All() {
		if missing.Is(cell) {
			continue
		}
		if math.IsNaN(c.Numbers[v]) || !quantity.MatchString(cell) {
			return textKind
		}
		_, err := strconv.ParseInt(cell, 10, 64)
		whole, exact = whole && err == nil, exact && (len(cell) <= exactDigits || strings.ContainsAny(cell, ".,eE"))
	}
	switch {
	case whole:
		return intKind
	case exact:
		return floatKind
	}
	return textKind
}

// cellOf gives a node's cell as the kind that columnKind found. It is for text
// formats: a number keeps its spelling where every reader takes that.
func cellOf(c *dataset.Column, v int, k kind) Value {
	cell := c.Cells.View(v)
	if k == textKind {
		return Text(cell)
	}
	if x, err := strconv.ParseFloat(cell, 64); err == nil && x == c.Numbers[v] {
		return Text(cell)
	}
	return Float(c.Numbers[v])
}
