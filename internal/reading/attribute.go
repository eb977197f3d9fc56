package reading

import (
	"slices"
	"strings"
)

// Attribute is a named value of a node or a link.
type Attribute struct{ Name, Value string }

// Take removes the first attribute with one of the names, and gives its value.
// Another letter case will do only if none has the name as it stands.
func Take(attributes *[]Attribute, names ...string) (value string, found bool) {
	for _, equal := range [...]func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, name := range names {
			if at := slices.IndexFunc(*attributes, func(a Attribute) bool { return equal(a.Name, name) }); at >= 0 {
				value = (*attributes)[at].Value
				*attributes = slices.Delete(*attributes, at, at+1)
				return value, true
			}
		}
	}
	return "", false
}
