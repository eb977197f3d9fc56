package formats

import (
	"slices"
	"strings"
)

// attribute is a named value of a node or a link.
type attribute struct{ name, value string }

// take removes the first attribute with one of the names, and gives its value.
// Another letter case will do only if none has the name as it stands.
func take(attributes *[]attribute, names ...string) (value string, found bool) {
	for _, equal := range [...]func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, name := range names {
			if at := slices.IndexFunc(*attributes, func(a attribute) bool { return equal(a.name, name) }); at >= 0 {
				value = (*attributes)[at].value
				*attributes = slices.Delete(*attributes, at, at+1)
				return value, true
			}
		}
	}
	return "", false
}
