package tables

import (
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/formats/options"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/table"
)

// chooseWeights sets where the weights come from, and gives the columns that are left.
func (l *linkRows) chooseWeights(columns []int) (rest []int, err error) {
	t, column := l.t, -1
	switch t.Loose = hasDictionaries(t); {
	case t.Loose:
		return nil, nil
	case l.EdgeWeight == options.None:
		column = t.Find("weight")
	case l.EdgeWeight != "":
		if column, err = t.Named("--edge-weight", l.EdgeWeight); err != nil {
			return nil, err
		}
	default:
		column = l.guessWeights(slices.DeleteFunc(slices.Clone(columns), func(c int) bool {
			return l.Ignores(l.title(c)) || l.Details.UsualRole(l.title(c)) != "" || l.Time != "" && table.Key(l.title(c)) == table.Key(l.Time)
		}))
	}
	if column >= 0 && l.EdgeWeight != options.None {
		l.Numbers, l.Expected = t.Numbers(column), true
		l.weightOf = func(row []string) string { return row[column] }
	}
	if column >= 0 {
		l.Found.LinkColumns.Include(l.title(column))
	}
	return slices.DeleteFunc(columns, func(c int) bool { return c == column }), nil
}

// guessWeights picks the column of weights from those that are not ends, or -1.
func (l *linkRows) guessWeights(rest []int) int {
	t := l.t
	if at := t.Find("weight"); slices.Contains(rest, at) {
		return at
	}
	if t.Header == nil {
		rest = rest[:min(len(rest), 1)]
	}
	numeric := slices.DeleteFunc(slices.Clone(rest), func(c int) bool { return !t.Numeric(c) })
	for _, key := range reading.WeightKeys {
		if at := slices.IndexFunc(t.Keys, func(k string) bool { return k == key || key == "weight" && strings.Contains(k, key) }); slices.Contains(numeric, at) {
			return at
		}
	}
	if len(numeric) == 0 {
		return -1
	}
	c := numeric[0]
	title := t.Title(c)
	if t.Header != nil {
		title = english.Quote(title)
	}
	switch {
	case holdsTimes(t, c):
		t.Notef("%s looks like years or times, so it is not taken for weights; --edge-weight %d takes it as that, and --time %[2]d as times.", title, c+1)
	case len(rest) > 1 || t.Header != nil && isNoWeight(t.Keys[c]):
		t.Notef("every link weighs 1; --edge-weight names a column of weights, such as %s.", title)
	case t.Header == nil:
		return c
	default:
		t.Notef("%s gives the weights; --edge-weight none ignores it.", title)
		return c
	}
	l.Details.Quiet = append(l.Details.Quiet, l.title(c))
	return -1
}

// notWeights are parts of the names of numbers that do not say how strong a link is.
var notWeights = strings.Fields("year month day date time stamp type kind class label layer key index sign rank dist cost length pval")

func isNoWeight(key string) bool {
	if strings.HasPrefix(key, "times") && !strings.HasPrefix(key, "timest") { // "times met" is a count
		return false
	}
	return strings.HasSuffix(key, "id") || slices.ContainsFunc(notWeights, func(word string) bool { return strings.Contains(key, word) })
}

// holdsTimes reports whether every number in a column is a year, a date such as
// 20240131, or a Unix time from 1973 on, in seconds or finer.
func holdsTimes(t *table.Table, column int) bool {
	numbers := number.Parser{Hint: '.'}
	for _, row := range t.Sample {
		x, err := numbers.Parse(row[column])
		year, date := x >= 1800 && x <= 2100, x >= 1800_01_01 && x <= 2100_12_31
		if err == nil && x < 1e8 && (x != math.Trunc(x) || !year && !date) {
			return false
		}
	}
	return true
}

// hasDictionaries reports lines as NetworkX writes them by default: a b {'weight': 3}.
func hasDictionaries(t *table.Table) bool {
	return t.Header == nil && t.Width > 2 && slices.ContainsFunc(t.Sample, func(row []string) bool { return strings.HasPrefix(row[2], "{") })
}
