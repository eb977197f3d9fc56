package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
)

// takeWeight removes and gives a link's weight: the attribute that the user
// named, else "weight", else "value" if that is a number.
func (w *weigher) takeWeight(attributes *[]attribute) string {
	name := w.EdgeWeight
	if name == "" || name == None {
		name = "weight"
		if !slices.ContainsFunc(*attributes, func(a attribute) bool { return strings.EqualFold(a.name, "weight") }) &&
			slices.ContainsFunc(*attributes, func(a attribute) bool { return strings.EqualFold(a.name, "value") && number.Is(a.value) }) {
			name = "value"
		}
	}
	cell, found := take(attributes, name)
	if !found || w.ignores(name) {
		return ""
	}
	w.named = true
	return strings.TrimSpace(cell)
}

// checkNamedWeight fails if --edge-weight names an attribute that takeWeight never met.
func (w *weigher) checkNamedWeight() error {
	if w.named || w.absent == 0 || w.EdgeWeight == "" {
		return nil
	}
	return fmt.Errorf("%s: no link has the attribute %s, which --edge-weight names", w.name, english.Quote(w.EdgeWeight))
}

// appendDictionary adds the items of a dictionary as Python prints it: {'weight': 3, 'kind': 'x'}.
func appendDictionary(attributes []attribute, s string) []attribute {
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
		attributes = append(attributes, attribute{name: name, value: value})
	}
}
