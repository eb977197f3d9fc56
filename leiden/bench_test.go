package leiden_test

import (
	"testing"

	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/fixture"
	"github.com/kith/kith/leiden"
)

// BenchmarkDBLP is the counterpart of bench/peers/leiden_igraph.py.
func BenchmarkDBLP(b *testing.B) {
	d, err := formats.Read(b.Context(), fixture.Data(b, "com-dblp"), formats.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer d.Close()
	var labels []int32
	for b.Loop() {
		if labels, _, err = leiden.Find(b.Context(), d.Graph, leiden.Options{}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(modularity(d.Graph, labels), "modularity")
}
