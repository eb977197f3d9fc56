package dbscan_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/dbscan"
	"github.com/kith/kith/matrix"
)

func allDistances(m *matrix.Dense) [][]float64 {
	distances := make([][]float64, m.Rows)
	for i := range distances {
		distances[i] = make([]float64, m.Rows)
		for j := range i {
			var sum float64
			for d, x := range m.Row(i) {
				apart := float64(x) - float64(m.Row(j)[d])
				sum += float64(apart * apart)
			}
			distances[i][j], distances[j][i] = math.Sqrt(sum), math.Sqrt(sum)
		}
	}
	return distances
}

// bruteForce follows the definition.
func bruteForce(distances [][]float64, kth []float64, radius float64) *dbscan.Result {
	n := len(distances)
	r := &dbscan.Result{Labels: slices.Repeat([]int32{dbscan.Outlier}, n), Core: make([]bool, n), Radius: radius}
	for i := range n {
		r.Core[i] = kth[i] <= radius
	}
	var spread func(i int)
	spread = func(i int) {
		r.Labels[i] = int32(r.Clusters)
		for j, d := range distances[i] {
			if d <= radius && r.Core[j] && r.Labels[j] == dbscan.Outlier {
				spread(j)
			}
		}
	}
	for i := range n {
		if r.Core[i] && r.Labels[i] == dbscan.Outlier {
			spread(i)
			r.Clusters++
		}
	}
	for i := range n {
		nearest := math.Inf(1)
		for j, d := range distances[i] {
			if !r.Core[i] && r.Core[j] && d <= radius && d < nearest {
				nearest, r.Labels[i] = d, r.Labels[j]
			}
		}
		if r.Labels[i] == dbscan.Outlier {
			r.Outliers++
		}
	}
	return r
}

// shapes give a value for a row and column.
var shapes = map[string]func(rng *rand.Rand, row, col int) float64{
	"uniform": func(rng *rand.Rand, _, _ int) float64 { return rng.Float64() },
	"blobs": func(rng *rand.Rand, row, col int) float64 {
		return 9*math.Sin(float64(row%7*(col+1))) + rng.NormFloat64()
	},
	"lattice":     func(rng *rand.Rand, _, _ int) float64 { return float64(rng.IntN(4)) },
	"copies":      func(_ *rand.Rand, row, col int) float64 { return math.Sin(float64(row * row % 401 / 3 * (col + 1))) },
	"curve":       func(_ *rand.Rand, row, col int) float64 { return math.Sin(math.Sqrt(float64(row)) / float64(col+1)) },
	"far away":    func(rng *rand.Rand, row, _ int) float64 { return 1e4*float64(row%3) + rng.NormFloat64()/100 },
	"every scale": func(rng *rand.Rand, row, _ int) float64 { return math.Pow(10, float64(row%56-41)) * rng.Float64() },
}

func generate(shape string, rng *rand.Rand, rows, cols int) *matrix.Dense {
	m := matrix.NewDense(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(shapes[shape](rng, i/cols, i%cols))
	}
	return m
}

func TestAgainstBruteForce(t *testing.T) {
	for shape := range shapes {
		for _, width := range []int{1, 2, 3, 7, 17, 64, 301} {
			t.Run(fmt.Sprint(shape, "/", width), func(t *testing.T) {
				rng := rand.New(rand.NewPCG(uint64(width), uint64(len(shape))))
				points := generate(shape, rng, 300+rng.IntN(min(600, 60000/width)), width)
				distances := allDistances(points)
				for _, k := range []int{1 + rng.IntN(2), 5, 6 + rng.IntN(100)} {
					compare(t, points, distances, dbscan.Options{K: k, Threads: 1 + rng.IntN(4)})
				}
			})
		}
	}
}

// compare tries radii at which some pair is exactly on the edge, both with and
// without the k-th distances known.
func compare(t *testing.T, points *matrix.Dense, distances [][]float64, opts dbscan.Options) {
	t.Helper()
	kth := make([]float64, points.Rows)
	for i, row := range distances {
		kth[i] = slices.Sorted(slices.Values(row))[opts.K-1]
	}
	fresh, err1 := dbscan.NewIndex(t.Context(), points, opts)
	measured, err2 := dbscan.NewIndex(t.Context(), points, opts)
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	if got, err := measured.KthDistances(t.Context()); !slices.Equal(got, kth) {
		t.Fatalf("k %d: wrong k-th distances, error %v", opts.K, err)
	}
	sorted := slices.Sorted(slices.Values(kth))
	half, most := sorted[len(kth)/2], sorted[int(math.Ceil(float64(9*len(kth))/10))-1]
	for _, radius := range []float64{0, sorted[len(kth)/10], half, math.Nextafter(half, 0), 3 * most, distances[0][1], 1e300} {
		want := bruteForce(distances, kth, radius)
		for _, ix := range []*dbscan.Index{fresh, measured} {
			if got, err := ix.Cluster(t.Context(), radius); !reflect.DeepEqual(got, want) {
				t.Fatalf("k %d, radius %v, error %v:\ngot  %v\nwant %v", opts.K, radius, err, got, want)
			}
		}
		if given := opts; points.Cols <= 3 && radius > 0 { // which may go by a grid
			given.Radius = radius
			if got, err := dbscan.Cluster(t.Context(), points, given); !reflect.DeepEqual(got, want) {
				t.Fatalf("k %d, radius %v given at once, error %v:\ngot  %v\nwant %v", opts.K, radius, err, got, want)
			}
		}
	}
	if got, err := dbscan.Cluster(t.Context(), points, opts); !reflect.DeepEqual(got, bruteForce(distances, kth, most)) {
		t.Fatalf("k %d: wrong result at the default radius, error %v", opts.K, err)
	}
}

func TestTheGridAndTheTreeAgreeOnManyPoints(t *testing.T) {
	for width, radius := range map[int]float64{1: 0.001, 2: 0.05, 3: 0.25} {
		points, opts := generate("blobs", rand.New(rand.NewPCG(9, 9)), 30000, width), dbscan.Options{Radius: radius, Threads: 4}
		ix, _ := dbscan.NewIndex(t.Context(), points, opts)
		want, _ := ix.Cluster(t.Context(), radius)
		if got, err := dbscan.Cluster(t.Context(), points, opts); !reflect.DeepEqual(got, want) || want.Clusters < 5 || want.Outliers < 100 {
			t.Errorf("width %d: %d clusters and %d outliers, want %d and %d; error %v", width, got.Clusters, got.Outliers, want.Clusters, want.Outliers, err)
		}
	}
}

func TestSpanningTreeGivesTheClusters(t *testing.T) {
	for _, shape := range []string{"uniform", "blobs", "lattice", "copies"} {
		for _, size := range []struct{ width, k int }{{4, 4}, {40, 4}, {4, 1}, {40, 2}, {4, 12}} {
			points := generate(shape, rand.New(rand.NewPCG(3, 4)), 600, size.width)
			ix, _ := dbscan.NewIndex(t.Context(), points, dbscan.Options{K: size.k})
			merges, err := ix.SpanningTree(t.Context())
			if err != nil || len(merges) != points.Rows-1 {
				t.Fatalf("%s: %d merges, error %v", shape, len(merges), err)
			}
			for i, merge := range merges[:len(merges)-1] {
				next := merges[i+1].Radius
				if next < merge.Radius {
					t.Fatalf("%s: merges are out of order", shape)
				}
				if next-merge.Radius < 1e-3 || i%5 != 0 && i < 580 {
					continue
				}
				r, _ := ix.Cluster(t.Context(), (merge.Radius+next)/2)
				apart := slices.ContainsFunc(merges[:i+1], func(m dbscan.Merge) bool {
					return !r.Core[m.A] || !r.Core[m.B] || r.Labels[m.A] != r.Labels[m.B]
				})
				cores := len(slices.DeleteFunc(r.Core, func(core bool) bool { return !core }))
				if apart || cores-(i+1) != r.Clusters {
					t.Fatalf("%s: the first %d merges do not give the clusters at %v", shape, i+1, r.Radius)
				}
			}
		}
	}
}

func TestClusterChosenAgreesWithCluster(t *testing.T) {
	for _, shape := range []string{"uniform", "blobs", "copies"} {
		for _, size := range []struct{ rows, width, k int }{{1, 3, 1}, {5, 3, 5}, {3, 3, 5}, {300, 4, 1}, {700, 40, 5}, {301, 70, 8}, {300, 4, 9}} {
			points := generate(shape, rand.New(rand.NewPCG(7, 8)), size.rows, size.width)
			for _, share := range []float64{0.2, 0.6, 0.95} {
				got, err := dbscan.ClusterChosen(t.Context(), points, dbscan.Options{K: size.k}, func(merges []dbscan.Merge) float64 {
					for i := int(share * float64(len(merges))); i+1 < len(merges); i++ {
						if merges[i+1].Radius > merges[i].Radius+1e-2 {
							return (merges[i].Radius + merges[i+1].Radius) / 2
						}
					}
					return 1e6
				})
				if err != nil {
					t.Fatal(err)
				}
				want, _ := dbscan.Cluster(t.Context(), points, dbscan.Options{K: size.k, Radius: got.Radius})
				if !reflect.DeepEqual(got, want) {
					t.Errorf("%s %v at radius %g: %d clusters and %d outliers, not %d and %d",
						shape, size, got.Radius, got.Clusters, got.Outliers, want.Clusters, want.Outliers)
				}
			}
		}
	}
}

func TestAssignFindsTheNearestCore(t *testing.T) {
	const known = 500
	for shape := range shapes {
		for _, width := range []int{2, 33} {
			all := generate(shape, rand.New(rand.NewPCG(5, 6)), known+300, width)
			points := &matrix.Dense{Rows: known, Cols: width, Data: all.Data[:known*width]}
			ix, _ := dbscan.NewIndex(t.Context(), points, dbscan.Options{})
			kth, _ := ix.KthDistances(t.Context())
			r, _ := ix.Cluster(t.Context(), slices.Sorted(slices.Values(kth))[known/2])
			got, err := ix.Assign(t.Context(), r, all)
			if err != nil {
				t.Fatal(err)
			}
			for i, distances := range allDistances(all) {
				want, nearest := int32(dbscan.Outlier), math.Inf(1)
				for j, d := range distances[:known] {
					if r.Core[j] && d <= r.Radius && d < nearest {
						want, nearest = r.Labels[j], d
					}
				}
				if got[i] != want {
					t.Fatalf("%s, width %d: row %d has label %d, want %d", shape, width, i, got[i], want)
				}
			}
		}
	}
}

func TestFewerPointsThanK(t *testing.T) {
	for rows := range 5 {
		r, err := dbscan.Cluster(t.Context(), matrix.NewDense(rows, 3), dbscan.Options{})
		if err != nil || r.Clusters != 0 || r.Outliers != rows {
			t.Errorf("%d points: got %v, error %v", rows, r, err)
		}
	}
}

// TestDensePoints would not finish if the work followed the pairs in range.
func TestDensePoints(t *testing.T) {
	for _, shape := range []string{"uniform", "copies"} {
		points := generate(shape, rand.New(rand.NewPCG(1, 2)), 200000, 3)
		r, err := dbscan.Cluster(t.Context(), points, dbscan.Options{Radius: 1.5})
		if err != nil || r.Clusters != 1 || r.Outliers != 0 {
			t.Errorf("%s: %d clusters, %d outliers, error %v", shape, r.Clusters, r.Outliers, err)
		}
	}
}

func TestBadInput(t *testing.T) {
	points := func(x float64) *matrix.Dense {
		return &matrix.Dense{Rows: 2, Cols: 2, Data: []float32{0, 0, float32(x), 0}}
	}
	for _, c := range []struct {
		points *matrix.Dense
		opts   dbscan.Options
		want   string
	}{
		{points(math.NaN()), dbscan.Options{}, "row 1, column 0"},
		{points(math.Inf(-1)), dbscan.Options{}, "row 1, column 0"},
		{points(1), dbscan.Options{K: -1}, "k is -1"},
		{points(1), dbscan.Options{Radius: math.NaN()}, "radius is NaN"},
		{matrix.NewDense(3, 0), dbscan.Options{}, "0 columns"},
	} {
		if _, err := dbscan.Cluster(t.Context(), c.points, c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("error %v, want %q", err, c.want)
		}
	}
}

func TestCancel(t *testing.T) {
	points := generate("uniform", rand.New(rand.NewPCG(1, 2)), 5000, 8)
	for _, radius := range []float64{0, 0.3} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := dbscan.Cluster(ctx, points, dbscan.Options{Radius: radius, Progress: func(string, int, int) { cancel() }})
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("radius %v: error %v", radius, err)
		}
	}
}

func ExampleCluster() {
	points := &matrix.Dense{Rows: 4, Cols: 1, Data: []float32{0, 1, 2, 9}}
	result, err := dbscan.Cluster(context.Background(), points, dbscan.Options{Radius: 1.5, K: 3})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Labels, result.Core)
	// Output: [0 0 0 -1] [false true false false]
}
