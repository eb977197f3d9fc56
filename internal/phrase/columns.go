package phrase

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kith/kith/dataset"
)

// form is how a column's cells hold their phrases.
type form uint8

const (
	prose    form = iota
	keywords      // a list of what a document is about
	items         // a list of other things, each of which counts only whole
	category      // one such thing
	names         // of people or of the nodes themselves, which describe nothing
)

type column struct {
	cells     *dataset.Strings
	form      form
	separator string
}

var keywordsTitle = regexp.MustCompile(`(?i)key.?word|tag|topic|subject|term|mesh|genre|interest|skill|concept|theme|schlagw|mots|palabras|^(de|kw)$`)

// newColumn tells the form from a sample of the cells.
func newColumn(c *dataset.Column) column {
	const sample = 500
	var cells, words, capitalised, initials, lists, parts int
	distinct, separator := map[string]bool{}, ","
	step := c.Cells.Len()/sample + 1
	for row := 0; row < c.Cells.Len(); row += step {
		if at := strings.IndexAny(c.Cells.View(row), ";|"); at >= 0 {
			if lists++; 10*lists*step > c.Cells.Len() {
				separator = c.Cells.View(row)[at : at+1]
			}
		}
	}
	lists = 0
	for row := 0; row < c.Cells.Len(); row += step {
		cell := c.Cells.View(row)
		if cell == "" {
			continue
		}
		count := strings.Count(cell, separator)
		cells, lists, parts, distinct[cell] = cells+1, lists+min(count, 1), parts+count+1, true
		for word := range strings.FieldsSeq(strings.ReplaceAll(cell, separator, " ")) {
			first, _ := utf8.DecodeRuneInString(word)
			if words++; unicode.IsUpper(first) {
				capitalised++
			} else if scriptOf(first) != spaced {
				words += len(word) / len("机器") // about two characters to a word
			}
			if IsInitials(word) {
				initials++
			}
		}
	}
	result := column{&c.Cells, prose, separator}
	short, proper := words <= 4*cells, 5*capitalised >= 4*words
	switch listed := 5*lists >= cells && words <= 4*parts; {
	case keywordsTitle.MatchString(c.Name) && words <= 4*parts:
		result.form = keywords
	case c.Shown && short && proper || proper && 4*initials > words && 3*len(distinct) > cells:
		result.form = names
	case c.Shown:
	case listed:
		result.form = items
	case short && (proper || 3*len(distinct) <= cells):
		result.form = category
	}
	return result
}

var initialsPattern = regexp.MustCompile(`^(\p{Lu}{1,2}|(-?\p{Lu}\.)+|\p{Lu}(-\p{Lu})+\.?)$`)

// IsInitials reports whether a word could be a person's initials.
func IsInitials(word string) bool { return len(word) < 12 && initialsPattern.MatchString(word) }

// tokens is as the function of that name, for any form.
func (c *column) tokens(row int, use func(string)) {
	cell := c.cells.View(row)
	switch c.form {
	case prose:
		tokens(cell, use)
	case category:
		whole(cell, use)
	case keywords, items:
		for item := range strings.SplitSeq(cell, c.separator) {
			if c.form == items {
				whole(item, use)
			} else {
				use(itemEnd)
				tokens(strings.Trim(item, " .*"), use)
				use(itemEnd)
			}
		}
	}
	use(pause)
}

// whole makes one word of an item, so that Papua New Guinea is not in Guinea.
func whole(item string, use func(string)) {
	if item = strings.TrimSpace(item); item != "" && !strings.Contains(item, "://") && !strings.Contains(item, "@") {
		use(item)
		use(pause)
	}
}

// hasWordsForFeatures reports whether named features are words, and not f1, f2 and so on.
func hasWordsForFeatures(names *dataset.Strings) bool {
	numbered := 0
	for _, name := range names.All() {
		if strings.TrimRight(name, "0123456789") != name {
			numbered++
		}
	}
	return 2*numbered < names.Len()
}
