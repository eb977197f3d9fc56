package trends

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
)

func nodes(n int) *dataset.Dataset {
	return &dataset.Dataset{IDs: dataset.NewStrings(make([]string, n)...)}
}

func dated(times ...float64) *dataset.Dataset {
	d := nodes(len(times))
	d.Columns = []dataset.Column{{Role: dataset.Time, Numbers: times}}
	return d
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestAPaperCountsOnce(t *testing.T) {
	d := nodes(5)
	d.Papers = &dataset.Papers{
		Years:   []int32{2001, 2003, 2005, 0, 2005},
		Offsets: []int64{0, 3, 5, 6, 7, 8},
		Nodes:   []int32{2, 0, 1, 2, 0, 3, 0, 4},
	}
	teams := cover.FromLabels([]int32{0, 0, 1, 1, cover.None}, []string{"a", "b"})
	line := Of(d)
	r := line.Count(teams, Options{Period: 2})
	expect(t, "periods", r.Periods, []string{"2001", "2002-2003", "2004-2005"})
	expect(t, "the majority's", r.Communities[0].Counts, []int{1, 0, 0})
	expect(t, "the first author's", r.Communities[1].Counts, []int{0, 1, 1})
	expect(t, "totals", r.Totals, []int{1, 1, 2})
	expect(t, "counted, outside, undated", []int{r.Counted, r.Outside, r.Undated}, []int{3, 1, 1})
	expect(t, "mean year", r.Communities[1].MeanYear, 2004.0)
	expect(t, "active", line.ActiveYears()[0], []int32{2001, 2003})
	expect(t, "mean years", line.MeanYears(), []float64{2002, 2001, 2002, 2005, 2005})

	r = line.Count(teams, Options{Only: &Selection{Nodes: []int32{0, 2}, Rows: []int32{1}}})
	expect(t, "selected", r.Periods, []string{"2003"})
	r = line.Count(teams, Options{Only: &Selection{}})
	expect(t, "nothing selected", r.Periods, []string{})
}

func TestALinkCountsForBothEnds(t *testing.T) {
	d := nodes(3)
	if Of(d) != nil || Of(dated(math.NaN(), 1e12)) != nil {
		t.Fatal("a timeline without dates")
	}
	d.LinkDetails = &dataset.LinkDetails{Sources: []int32{0, 1}, Targets: []int32{1, 2}, Columns: dated(2020.9, 2021.1).Columns}
	teams := cover.FromLabels([]int32{0, 0, 1}, []string{"a", "b"})
	r := Of(d).Count(teams, Options{})
	expect(t, "counts", [][]int{r.Communities[0].Counts, r.Communities[1].Counts, r.Totals}, [][]int{{1, 1}, {0, 1}, {1, 1}})
	r = Of(d).Count(teams, Options{Only: &Selection{Nodes: []int32{2}}})
	expect(t, "of one node", r.Periods, []string{"2021"})
}

// The field grows throughout. Community 0 comes late, 1 early, and the rest keep their shares.
func TestOnlyRealChangesAreNamed(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var times []float64
	var labels []int32
	for range 4000 {
		when, label := math.Sqrt(rng.Float64()), 2+rng.Int32N(30)
		if rng.IntN(10) == 0 {
			if label = 1; rng.Float64() < when*when {
				label = 0
			}
		}
		times, labels = append(times, 1990+26*when), append(labels, label)
	}
	r := Of(dated(times...)).Count(cover.FromLabels(labels, make([]string, 32)), Options{})
	var named []string
	for _, c := range slices.Concat(r.Moving(Rising), r.Moving(Falling)) {
		named = append(named, c.ID+" "+string(c.Trend))
	}
	expect(t, "named", named, []string{"1 rising", "2 falling"})
	expect(t, "period", r.Period, 2)
}

// Fisher's lady tasting tea: 1 way in 70 to get four of four, and 17 to get three or more.
func TestChanceOf(t *testing.T) {
	for recent, want := range []float64{2.0 / 70, 34.0 / 70, 1, 34.0 / 70, 2.0 / 70} {
		if got := chanceOf(recent, 4, 4, 4); math.Abs(got-want) > 1e-12 {
			t.Errorf("%d of 4: got %v, want %v", recent, got, want)
		}
	}
}
