package dbscan_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/kith/kith/dbscan"
)

func BenchmarkCluster(b *testing.B) {
	for _, c := range []struct {
		shape      string
		rows, cols int
		radius     float64
	}{
		{"blobs", 500, 128, 0},
		{"blobs", 4000, 128, 0},
		{"uniform", 4000, 128, 0},
		{"blobs", 50000, 128, 14},
		{"uniform", 20000, 128, 3},
		{"uniform", 20000, 128, 3.85},
		{"uniform", 20000, 128, 4.1},
		{"uniform", 1000000, 3, 0},
		{"uniform", 1000000, 3, 0.3},
		{"uniform", 300000, 7, 0.16},
	} {
		b.Run(fmt.Sprintf("%s/%dx%d/%v", c.shape, c.rows, c.cols, c.radius), func(b *testing.B) {
			points := generate(c.shape, rand.New(rand.NewPCG(1, 2)), c.rows, c.cols)
			for b.Loop() {
				r, err := dbscan.Cluster(b.Context(), points, dbscan.Options{Radius: c.radius})
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(r.Outliers), "outliers")
			}
		})
	}
}
