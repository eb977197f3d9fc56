package explorer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/kith/kith/search"
)

// refusal is an error that the client caused, with the status that says so.
type refusal struct {
	status int
	reason string
}

func (r *refusal) Error() string { return r.reason }

func refusef(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

const (
	mostCommunities = 1000   // that one search may ask for
	mostPerPage     = 10_000 // items in one answer
)

// params reads a request's parameters, and remembers the first fault.
type params struct {
	unread url.Values
	err    error
}

func paramsOf(r *http.Request) *params {
	values, err := url.ParseQuery(r.URL.RawQuery)
	p := &params{unread: values}
	if err != nil {
		p.failf("the URL's parameters cannot be read: %v", err)
	}
	return p
}

func (p *params) failf(format string, args ...any) {
	p.err = cmp.Or(p.err, refusef(http.StatusBadRequest, format, args...))
}

// done reports a fault, or a parameter that nothing read, which is likely mistyped.
func (p *params) done() error {
	for _, name := range slices.Sorted(maps.Keys(p.unread)) {
		p.failf("there is no parameter %q here", name)
	}
	return p.err
}

func (p *params) text(name string) string {
	defer p.unread.Del(name)
	return p.unread.Get(name)
}

func (p *params) whole(name string, fallback, least, most int) int {
	text := p.text(name)
	n, err := strconv.Atoi(cmp.Or(text, strconv.Itoa(fallback)))
	if err != nil || text != "" && (n < least || n > most) {
		p.failf("%s must be a whole number from %d to %d, not %q", name, least, most, text)
	}
	return n
}

func (p *params) number(name string) float64 {
	text := p.text(name)
	x, err := strconv.ParseFloat(cmp.Or(text, "0"), 64)
	if err != nil || !(x >= 0) || math.IsInf(x, 0) {
		p.failf("%s must be a positive number, not %q", name, text)
	}
	return x
}

func (p *params) offset() int { return p.whole("offset", 0, 0, math.MaxInt32) }

func (p *params) page(length int) page {
	return page{p.offset(), p.whole("limit", length, 1, mostPerPage)}
}

func (p *params) question() question {
	return question{isSearch: true, query: p.text("q"), from: p.whole("from", 0, 1, lastYear), to: p.whole("to", 0, 1, lastYear), options: search.Options{
		Top:        p.whole("r", 0, 1, mostCommunities),
		K:          p.whole("k", 0, 1, math.MaxInt32),
		Radius:     p.number("radius"),
		Resolution: p.number("resolution"),
		Method:     search.Method(p.text("method")),
		Rank:       search.Rank(p.text("rank")),
		Weight:     p.text("weight"),
		Open:       p.text("open"),
		Fields:     p.whole("fields", 0, 0, 1) == 1,
		WordsOnly:  p.whole("words_only", 0, 0, 1) == 1,
		Around:     p.text("around"),
	}}
}
