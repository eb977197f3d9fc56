package formats

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
)

// weigher applies the rules for weights that all formats share.
type weigher struct {
	*reader
	numbers *number.Parser
	dropped int
}

func (r *reader) newWeigher() *weigher {
	return &weigher{reader: r, numbers: &number.Parser{Mark: '.'}}
}

// link adds a link whose weight is still text. An empty weight is 1.
func (w *weigher) link(source, target, cell string) error {
	weight, keep, err := w.parse(cell)
	switch {
	case err != nil:
		return err
	case !keep:
		w.b.Mention(source)
		w.b.Mention(target)
	case weight == 0:
		w.b.AddLink(source, target)
	default:
		w.b.AddWeightedLink(source, target, weight)
	}
	return nil
}

// parse gives a weight as dataset.Builder.Connect takes it, and whether to keep the link.
func (w *weigher) parse(cell string) (weight float32, keep bool, err error) {
	if cell == "" || w.EdgeWeight == None {
		return 0, true, nil
	}
	x, err := w.numbers.Parse(cell)
	if err != nil {
		return 0, false, fmt.Errorf("weight %s %w; --edge-weight names another column, or none", english.Quote(cell), err)
	}
	return w.check(x)
}

func (w *weigher) check(x float64) (weight float32, keep bool, err error) {
	switch {
	case w.EdgeWeight == None:
		return 0, true, nil
	case x > 0 && x <= math.MaxFloat32:
		return max(float32(x), 0x1p-126), true, nil
	case !(x <= 0):
		return 0, false, fmt.Errorf("weight %v is not a number below 3e38; fix it, or use --edge-weight none", x)
	case w.DropNonPositive:
		w.dropped++
		return 0, false, nil
	}
	return 0, false, fmt.Errorf("weight %v is not positive; --drop-nonpositive leaves such links out, and --edge-weight none counts every link as 1", x)
}

// finish notes what became of unusual weights. A nil weigher has seen none.
func (w *weigher) finish(name string) {
	if w != nil && w.dropped > 0 {
		w.notef("%s: links that weigh zero or less, left out: %d.", name, w.dropped)
	}
}

// weightColumn chooses where a table's weights come from; nil means nowhere.
func (r *reader) weightColumn(t *table.Table, source, target int) (func(row []string) string, *weigher, error) {
	rest := withoutIndex(t, t.Used(source, target), 0)
	column := -1
	t.Loose = hasDictionaries(t)
	switch {
	case r.EdgeWeight == None:
	case t.Loose:
		return dictionaryValue(r.EdgeWeight), r.newWeigher(), nil
	case r.EdgeWeight != "":
		var err error
		if column, err = t.Named("--edge-weight", r.EdgeWeight); err != nil {
			return nil, nil, err
		}
	default:
		column = guessWeights(t, rest)
	}
	if column < 0 {
		return nil, nil, nil
	}
	w := r.newWeigher()
	w.numbers = t.Numbers(column)
	noted := false
	return func(row []string) string {
		if row[column] == "" && !noted {
			noted = true
			t.Notef("links without a weight, such as that on line %d, weigh 1.", t.Line())
		}
		return row[column]
	}, w, nil
}

// guessWeights picks the column of weights from those that are not ends, or -1.
func guessWeights(t *table.Table, rest []int) int {
	if at := t.Find("weight"); slices.Contains(rest, at) {
		return at
	}
	if t.Header == nil {
		rest = rest[:min(len(rest), 1)]
	}
	numeric := slices.DeleteFunc(slices.Clone(rest), func(c int) bool { return !t.Numeric(c) })
	for _, key := range weightKeys {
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
		t.Notef("%s looks like years or times, so it is not taken for weights; --edge-weight %d takes it.", title, c+1)
	case len(rest) > 1 || t.Header != nil && isNoWeight(t.Keys[c]):
		t.Notef("every link weighs 1; --edge-weight names a column of weights, such as %s.", title)
	case t.Header == nil:
		return c
	default:
		t.Notef("%s gives the weights; --edge-weight none ignores it.", title)
		return c
	}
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
	numbers := t.Numbers(column)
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

// dictionaryValue reads the weight from such lines.
func dictionaryValue(key string) func(row []string) string {
	if key == "" {
		key = "weight"
	}
	return func(row []string) string {
		_, value, _ := strings.Cut(strings.Join(row[2:], ","), "'"+key+"':")
		value = strings.TrimLeft(value, ", ")
		value = value[:max(strings.IndexAny(value, ",}"), 0)]
		if _, inner, wrapped := strings.Cut(value, "("); wrapped { // np.float64(0.5)
			return strings.TrimSuffix(inner, ")")
		}
		return value
	}
}
