package kith_test

import (
	"flag"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith"
	"github.com/kith/kith/formats"
)

// The suites in bench/ run these benchmarks on their own inputs.
var (
	benchData    = flag.String("data", "internal/app/sample/data", "the data to benchmark Fit and Overlap on")
	benchModel   = flag.String("model", "testdata/version1.kith", "the model to benchmark Open and Search on")
	benchQueries = flag.String("queries", "", "a file with a query on each line (default: the blank query)")
)

func succeed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func BenchmarkOpen(b *testing.B) {
	best := math.Inf(1)
	for b.Loop() {
		start := time.Now()
		model := succeed(kith.Open(*benchModel))
		best = min(best, time.Since(start).Seconds())
		if err := model.Close(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(1000*best, "best-ms")
}

func BenchmarkSearch(b *testing.B) {
	model, queries := succeed(kith.Open(*benchModel)), ""
	defer model.Close()
	if *benchQueries != "" {
		queries = string(succeed(os.ReadFile(*benchQueries)))
	}
	for b.Loop() {
		for query := range strings.SplitSeq(queries, "\n") {
			succeed(model.Search(b.Context(), query, kith.SearchOptions{}))
		}
	}
}

func BenchmarkFit(b *testing.B) {
	data := succeed(formats.Read(b.Context(), *benchData, formats.Options{}))
	for b.Loop() {
		if err := succeed(kith.Fit(b.Context(), data, kith.FitOptions{IgnoreSeeds: true})).Close(); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkOverlap(b *testing.B) {
	data := succeed(formats.Read(b.Context(), *benchData, formats.Options{}))
	for b.Loop() {
		succeed(kith.Overlap(b.Context(), data, kith.OverlapOptions{}))
	}
}
