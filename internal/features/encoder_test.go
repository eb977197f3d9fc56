package features

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/matrix"
)

func described(ages []float64, texts ...string) *dataset.Dataset {
	return &dataset.Dataset{IDs: dataset.NewStrings(texts...), Columns: []dataset.Column{
		{Name: "about", Role: dataset.Text, Cells: dataset.NewStrings(texts...)},
		{Name: "age", Role: dataset.Number, Numbers: ages},
	}}
}

func encode(t *testing.T, learned, applied *dataset.Dataset, plain bool) (*matrix.Sparse, *matrix.Dense, error) {
	t.Helper()
	keywords, _ := learned.Keywords(t.Context(), 1)
	e, err := New(Choice{Options: Options{Plain: plain, Bare: true}, Data: learned, Keywords: keywords})
	if err != nil {
		t.Fatal(err)
	}
	keywords, _ = applied.Keywords(t.Context(), 1)
	in := &Input{Data: applied, Keywords: keywords, Budget: &memory.Budget{}}
	if err = e.Encode(t.Context(), in); in.Dense == nil {
		return in.Sparse, nil, err
	}
	dense, _ := matrix.Load(in.Dense)
	return in.Sparse, dense, err
}

func near(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }

func TestTextIsScikitLearnsTFIDF(t *testing.T) {
	d := described([]float64{1, 2, math.NaN(), 1e300}, "red red fox", "the red dog", "red fox and the dog", "unique")
	sparse, dense, _ := encode(t, d, d, false)
	// TfidfVectorizer(min_df=2, stop_words=["the", "and"]), with the root of its idf_; the columns are dog, fox, red.
	want := []float32{0.485738, 0.874105, 0.743379, 0.668870, 0.596594, 0.596594, 0.536797}
	if !slices.EqualFunc(sparse.Values, want, near) || !slices.Equal(sparse.Offsets, []int64{0, 2, 4, 7, 7}) {
		t.Errorf("got %+v", sparse)
	}
	if z := dense.Data; !(z[0] < z[1] && z[1] < 0 && z[2] == 0 && z[3] > 0 && near(z[0]+z[1]+z[3], 0)) {
		t.Errorf("numbers became %v", z)
	}
}

func TestLaterDataGetsTheSameColumns(t *testing.T) {
	table := func(names []string, values ...float32) *dataset.Dataset {
		m := &matrix.Sparse{Cols: len(names), Offsets: []int64{0, int64(len(values))}, Values: values}
		for col := range values {
			m.Indices = append(m.Indices, int32(col))
		}
		return &dataset.Dataset{IDs: dataset.NewStrings("a"), Sparse: m, SparseNames: dataset.NewStrings(names...)}
	}
	sparse, _, _ := encode(t, table([]string{"x", "y"}, 1, 1), table([]string{"y", "new", "x"}, 3, 9, 1), true)
	if !slices.Equal(sparse.Indices, []int32{0, 1}) || !slices.Equal(sparse.Values, []float32{0.25, 0.75}) {
		t.Errorf("got %+v", sparse)
	}

	learned := described([]float64{1, 2}, "red", "red")
	lacking := &dataset.Dataset{IDs: learned.IDs, Columns: learned.Columns[:1]}
	if _, _, err := encode(t, learned, lacking, false); err == nil || !strings.Contains(err.Error(), `"age"`) {
		t.Errorf("a missing column gave %v", err)
	}
}
