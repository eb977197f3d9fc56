package features

import (
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/matrix"
)

// An attribute that only seeds have is often their label by another name. A
// network learns that and nothing else, and held-back seeds, which have it too,
// show no fault: on cora one such column takes accuracy from 71% to 54%.

// leastExpected is how many of the other nodes should have had an attribute, going
// by the seeds, before their lack of it is more than chance.
const leastExpected = 10

// WithoutTelltales is data with the columns that say something of seeds but of
// hardly any other node kept from learning, and the names of those.
func WithoutTelltales(data *dataset.Dataset, seeds *cover.Cover) (*dataset.Dataset, []string) {
	var names []string
	same := *data
	same.Columns = slices.Clone(data.Columns)
	for i := range same.Columns {
		if c := &same.Columns[i]; (c.Role == dataset.Text || c.Role == dataset.Number) && isTelltale(&c.Cells, seeds, data.Val) {
			c.Role, c.Reason, names = dataset.Kept, "only seeds have it", append(names, c.Name)
		}
	}
	if names == nil {
		return data, nil
	}
	return &same, names
}

func isTelltale(cells *dataset.Strings, seeds, val *cover.Cover) bool {
	isOther := func(v int) bool { return !seeds.Has(int32(v)) && !val.Has(int32(v)) }
	// What stands for no value is whatever most others have: nothing, 0 or "unknown".
	usual, lead := 0, 0
	for v, cell := range cells.All() {
		switch {
		case !isOther(v):
		case lead == 0:
			usual, lead = v, 1
		case cell == cells.View(usual):
			lead++
		default:
			lead--
		}
	}
	var others, othersFilled, given, givenFilled float64
	blank, filled := cells.At(usual), make([]int, len(seeds.Names))
	for v, cell := range cells.All() {
		has := 0.0
		if cell != blank && cell != "" {
			has = 1
		}
		if isOther(v) {
			others, othersFilled = others+1, othersFilled+has
		} else if seeds.Has(int32(v)) {
			given, givenFilled = given+1, givenFilled+has
			filled[seeds.Of(int32(v))[0]] += int(has)
		}
	}
	// A mark of one rare community is also far commoner among seeds, and is worth learning.
	marked := 0
	for c, size := range seeds.Sizes() {
		marked += min(1, 2*filled[c]/(size+1))
	}
	expected := others * givenFilled / given
	return givenFilled > 1 && expected >= leastExpected && (othersFilled == 0 || marked > 1 && 4*othersFilled < expected)
}

// fairColumns tells whether a column of m, which so many nodes have, may be learned
// from: not if they are all seeds, and too many for that to befall any column by chance.
func (c *Choice) fairColumns(m *matrix.Sparse, names *dataset.Strings) func(col, nodes int) bool {
	seeds, amongSeeds := c.Seeds.Assigned(), make([]int32, m.Cols)
	for _, v := range seeds {
		cols, _ := m.Row(int(v))
		for _, col := range cols {
			amongSeeds[col]++
		}
	}
	const odds, fewest = 1000, 4
	most := max(fewest, math.Log(odds*float64(m.Cols))/math.Log(float64(m.Rows())/float64(len(seeds))))
	return func(col, nodes int) bool {
		if int(amongSeeds[col]) < nodes || float64(nodes) <= most {
			return true
		}
		*c.Telltales = append(*c.Telltales, names.At(col))
		return false
	}
}
