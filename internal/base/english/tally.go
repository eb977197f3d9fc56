package english

import (
	"strconv"
	"strings"
)

// Tally counts values of some kind and keeps the first few, for a note.
type Tally struct {
	Count int
	first []string
}

const tallyShown = 3

// Add counts one value.
func (t *Tally) Add(value string) {
	if t.Count++; t.Count <= tallyShown {
		t.first = append(t.first, Quote(value))
	}
}

// String gives the count and the examples, as in `5 ("a", "b", "c", …)`.
func (t Tally) String() string {
	more := ""
	if t.Count > tallyShown {
		more = ", …"
	}
	return Sprintf("%d (%s%s)", t.Count, strings.Join(t.first, ", "), more)
}

// Quote quotes a user's value for a message, shortened if it is long.
func Quote(value string) string {
	const longest = 60
	if len(value) > longest {
		value = strings.ToValidUTF8(value[:longest], "") + "…"
	}
	return strconv.Quote(value)
}
