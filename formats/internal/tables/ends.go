package tables

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/table"
)

// endColumns chooses the columns of a link's source and target.
func endColumns(r *reading.Reader, t *table.Table) (source, target int, err error) {
	source, target, found := reading.FindEnds(t.Keys)
	if !found {
		source, target, found = reading.FindTwins(t.Keys)
	}
	if !found {
		source, target = -1, -1
	}
	if r.Source != "" {
		if source, err = t.Named("--source", r.Source); err != nil {
			return 0, 0, err
		}
	}
	if r.Target != "" {
		if target, err = t.Named("--target", r.Target); err != nil {
			return 0, 0, err
		}
	}
	if source >= 0 && source == target {
		return 0, 0, fmt.Errorf("%s: both ends of a link would come from %s; name each with --source and --target", t.Name, english.Quote(t.Title(source)))
	}
	if source >= 0 && target >= 0 {
		return source, target, nil
	}
	free := reading.WithoutIndex(t, t.Used(source, target), 2)
	if t.Header != nil {
		free = slices.DeleteFunc(free, func(c int) bool {
			return t.Keys[c] == "weight" || len(free) > 2 && slices.Contains([]string{"id", "edgeid", "index"}, t.Keys[c])
		})
	}
	if source < 0 && target < 0 && isTriples(t, free) {
		t.Notef("links run from %s to %s, since what is between them names no nodes; --source and --target choose others.", t.Title(free[0]), t.Title(free[2]))
		return free[0], free[2], nil
	}
	ends := []*int{&source, &target}
	for _, end := range ends {
		if *end < 0 && len(free) > 0 {
			*end, free = free[0], free[1:]
		}
	}
	switch {
	case source < 0 || target < 0:
		return 0, 0, fmt.Errorf("%s: a link needs two nodes, and %s; --separator names the separator, and --members reads lists of people", t.Name, t.Describe())
	case t.Header != nil && r.Source == "" && r.Target == "" && !r.TwoMode && isDoubtful(t, source, target, free):
		return 0, 0, fmt.Errorf("%s: cannot tell which columns are a link's ends; %s; name them with --source and --target, or a list of people with --members", t.Name, t.Describe())
	case t.Header != nil || len(free) > 0 && !t.Numeric(free[0]) && !hasDictionaries(t):
		hint := ""
		if t.Numeric(source) && sharesValues(t, source, target) && kindsOf(r, t, source, target) == nil {
			hint = ", and --two-mode makes them two kinds of node"
		}
		t.Notef("links run from %s to %s; --source and --target choose others%s.", english.Quote(t.Title(source)), english.Quote(t.Title(target)), hint)
	}
	return source, target, nil
}

// isRagged reports rows so long, or of so many lengths, that they are not links with attributes.
func isRagged(t *table.Table) bool {
	lengths := map[int]bool{}
	for _, row := range t.Sample {
		lengths[slices.Index(row, "")] = true
	}
	return (len(lengths) > 2 && t.Width > 3 || t.Width > 6) && !hasDictionaries(t)
}

// isTriples reports rows such as `a knows b` and `a -> b`.
func isTriples(t *table.Table, columns []int) bool {
	return len(columns) > 2 && !t.Numeric(columns[1]) && !t.Numeric(columns[2]) && !sharesValues(t, columns[0], columns[1]) && sharesValues(t, columns[0], columns[2]) &&
		(t.Header == nil || len(columns) == 3)
}

// sharesValues reports whether two columns name some of the same things.
func sharesValues(t *table.Table, a, b int) bool {
	seen := map[string]bool{}
	for _, row := range t.Sample {
		seen[row[a]] = true
	}
	return slices.ContainsFunc(t.Sample, func(row []string) bool { return !missing.Is(row[b]) && seen[row[b]] })
}

// isDoubtful reports whether two columns, taken for a link's ends only because
// they come first, may belong to a table of something else.
func isDoubtful(t *table.Table, source, target int, others []int) bool {
	sources := map[string]bool{}
	for _, row := range t.Sample {
		sources[row[source]] = true
	}
	flags := len(others) > 0 && len(t.Sample) > 3 && !slices.ContainsFunc(t.Sample, func(row []string) bool {
		return row[target] != "" && row[target] != "0" && row[target] != "1"
	})
	nodes := len(t.Sample) > 2 && len(sources) == len(t.Sample) && slices.Contains(reading.NodeKeys, t.Keys[source])
	twoKinds := reading.AreTwoKinds(t.Keys[source], t.Keys[target]) && len(sources) < len(t.Sample)
	return flags || !twoKinds && !sharesValues(t, source, target) && (nodes || len(others) > 1 || len(others) == 1 && !t.Numeric(others[0]))
}

// firstLink watches whether the first row of a table without a header could
// have been one after all.
type firstLink struct {
	source, target string
	watching       bool
	seen           int
}

func newFirstLink(t *table.Table, source, target int) *firstLink {
	if t.Sure || len(t.Sample) == 0 {
		return &firstLink{}
	}
	f := &firstLink{source: t.Sample[0][source], target: t.Sample[0][target]}
	f.watching = strings.Trim(f.source, "0123456789") != ""
	return f
}

func (f *firstLink) see(u, v string) {
	if f.seen++; f.watching && f.seen > 1 && (u == f.source || u == f.target || v == f.source || v == f.target) {
		f.watching = false
	}
}

func (f *firstLink) isOdd() bool { return f.watching && f.seen > 3 }
