package links

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/formats/options"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/reading"
)

// TakeWeight removes and gives a link's weight: the attribute that the user
// named, else "weight", else "value" if that is a number.
func (w *Weigher) TakeWeight(attributes *[]reading.Attribute) string {
	name := w.EdgeWeight
	if name == "" || name == options.None {
		name = "weight"
		if !slices.ContainsFunc(*attributes, func(a reading.Attribute) bool { return strings.EqualFold(a.Name, "weight") }) &&
			slices.ContainsFunc(*attributes, func(a reading.Attribute) bool { return strings.EqualFold(a.Name, "value") && number.Is(a.Value) }) {
			name = "value"
		}
	}
	cell, found := reading.Take(attributes, name)
	if !found || w.Ignores(name) {
		return ""
	}
	w.named = true
	return strings.TrimSpace(cell)
}

// CheckNamedWeight fails if --edge-weight names an attribute that takeWeight never met.
func (w *Weigher) CheckNamedWeight() error {
	if w.Found.Meet(reading.Attributed); w.named || w.absent == 0 || w.EdgeWeight == "" {
		return nil
	}
	return fmt.Errorf("%s: no link has the attribute %s, which --edge-weight names", w.File, english.Quote(w.EdgeWeight))
}

// AppendDictionary adds the items of a dictionary as Python prints it: {'weight': 3, 'kind': 'x'}.
func AppendDictionary(attributes []reading.Attribute, s string) []reading.Attribute {
	for {
		_, rest, _ := strings.Cut(s, "'")
		name, rest, found := strings.Cut(rest, "':")
		if rest = strings.TrimLeft(rest, " "); !found || rest == "" {
			return attributes
		}
		var value string
		if quote := rest[:1]; quote == "'" || quote == `"` {
			value, s, _ = strings.Cut(rest[1:], quote)
		} else if quote == "[" || quote == "(" {
			value, s, _ = strings.Cut(rest[1:], map[string]string{"[": "]", "(": ")"}[quote])
		} else {
			end := strings.IndexAny(rest+"}", ", }")
			value, s = rest[:end], rest[end:]
			if _, inner, wrapped := strings.Cut(value, "("); wrapped { // np.float64(0.5)
				value = strings.Trim(inner, "')")
			}
		}
		attributes = append(attributes, reading.Attribute{Name: name, Value: value})
	}
}
