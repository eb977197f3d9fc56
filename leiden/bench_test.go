package leiden_test

import (
	"flag"
	"testing"

	"github.com/kith/kith/formats"
	"github.com/kith/kith/leiden"
)

// bench/suites/leiden.py runs the benchmark on its own graphs.
var benchData = flag.String("data", "../internal/app/sample/data", "the graph to benchmark on")

func BenchmarkFind(b *testing.B) {
	d, err := formats.Read(b.Context(), *benchData, formats.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer d.Close()
	var found [][]int32
	for b.Loop() {
		labels, _, err := leiden.Find(b.Context(), d.Graph, leiden.Options{Seed: uint64(len(found))})
		if err != nil {
			b.Fatal(err)
		}
		found = append(found, labels)
	}
	var sum float64
	for _, labels := range found {
		sum += modularity(d.Graph, labels)
	}
	b.ReportMetric(100*sum/float64(len(found)), "modularity-%")
}
