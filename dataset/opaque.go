package dataset

import (
	"regexp"
	"strings"
	"sync"
)

// opaqueKinds are items that name something and say nothing about it.
var opaqueKinds = sync.OnceValue(func() []opaqueKind {
	return []opaqueKind{
		{"DOIs", regexp.MustCompile(`(?i)^(doi:|https?://(dx\.)?doi\.org/)?10\.\d{4,9}/`)},
		{"URLs", regexp.MustCompile(`(?i)^([a-z][a-z0-9+.-]*://|www\.|urn:|mailto:)`)},
		{"addresses", regexp.MustCompile(`^[^@]+@[^@]+\.\pL+$`)},
		{"hashes", regexp.MustCompile(`(?i)^(\w+:|0x)?([0-9a-f]{12,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d[0-9a-f]{6,}|[a-f]+\d[0-9a-f]{5,})$`)},
		{"ids", regexp.MustCompile(`^[\w.:/-]{0,12}\d{6,}[\dXx-]*$|^(\d{4}-){3}\d{3}[\dX]$`)}, // W2741809807, 2-s2.0-85012345678, an ORCID
	}
})

type opaqueKind struct {
	name    string
	pattern *regexp.Regexp
}

// listedID is an item that is an id only as one of several: alone, 12 is a
// number and P1001 may be a category.
var listedID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(-?[\d.]+|\pL{1,8}[-_:]?\d{3,})$`) })

var idListName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[\W_])(id|uuid|guid|doi|url|hashe)\(?s\)?$|(?-i:[a-z]I[dD]s)$`)
})

// opaque says what a column holds if that is hashes, URLs, DOIs or lists of
// ids, and else gives "". Such cells repeat as words do, but are no text.
func opaque(c *Column, ids *Strings) string {
	if idListName().MatchString(c.Name) {
		return "lists of ids"
	}
	items, cells := sampleItems(&c.Cells)
	isList, nodes := len(items) > cells+cells/10, map[string]bool{}
	if isList {
		nodes = among(ids, items)
	}
	counts, commonest, total := map[string]int{}, "", 0
	for _, item := range items {
		kind := kindOf(item)
		if isList && (kind == "ids" || kind == "" && (nodes[item] || listedID().MatchString(item))) {
			kind = "lists of ids"
		}
		if kind == "" {
			continue
		}
		total++
		if counts[kind]++; counts[kind] > counts[commonest] {
			commonest = kind
		}
	}
	if 10*total < 9*len(items) {
		return ""
	}
	return commonest
}

// kindOf names the kind of an item's first word, if all its words have one.
func kindOf(item string) (first string) {
	for word := range strings.FieldsSeq(item) {
		kind := ""
		if word = strings.Trim(word, `'"<>`); isToken(word) {
			kind = "hashes"
		}
		for _, k := range opaqueKinds() {
			if k.pattern.MatchString(word) {
				kind = k.name
				break
			}
		}
		if kind == "" {
			return ""
		} else if first == "" {
			first = kind
		}
	}
	return first
}

// isToken recognises base 64 and its like by how often they switch between
// small letters, capitals and digits, which words do once or twice.
func isToken(word string) bool {
	const shortest = 16
	switches, last := 0, 0
	for _, c := range []byte(word) {
		class := last
		switch {
		case c >= 'a' && c <= 'z':
			class = 1
		case c >= 'A' && c <= 'Z':
			class = 2
		case c >= '0' && c <= '9':
			class = 3
		case !strings.ContainsRune("+/=_-", rune(c)):
			return false
		}
		if class != last {
			switches, last = switches+1, class
		}
	}
	return len(word) >= shortest && 3*switches >= len(word) && strings.ContainsAny(word, "0123456789+=")
}

// sampleItems splits some cells, from all over a column, into the items that they list.
func sampleItems(column *Strings) (items []string, cells int) {
	const mostCells, mostItems, longestItem = 200, 20, 300
	stride, next := max(countFilled(column)/mostCells, 1), 0
	for _, cell := range column.All() {
		if cell == "" {
			continue
		}
		if next--; next > 0 {
			continue
		}
		next, cells = stride, cells+1
		separators := ";,|\n"
		if strings.Contains(cell[:min(len(cell), longestItem)], "://") || strings.HasPrefix(cell, "10.") {
			separators = " \n" // the others may be part of a URL or a DOI
		}
		most := len(items) + mostItems
		for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			if item = strings.Trim(item[:min(len(item), longestItem)], ` []{}()'";,|`); item != "" {
				items = append(items, item)
			}
			if len(items) == most {
				break
			}
		}
	}
	return items, cells
}

// among finds the items that are ids.
func among(ids *Strings, items []string) map[string]bool {
	found := make(map[string]bool, len(items))
	for _, item := range items {
		found[item] = false
	}
	for _, id := range ids.All() {
		if _, listed := found[id]; listed {
			found[id] = true
		}
	}
	return found
}
