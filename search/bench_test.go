package search

import (
	"math"
	"testing"

	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/fixture"
)

func BenchmarkNewIndex(b *testing.B) {
	for _, name := range []string{"debian", "coauthor-physics", "com-dblp"} {
		b.Run(name, func(b *testing.B) {
			data := must(formats.Read(b.Context(), fixture.Data(b, name), formats.Options{}))
			for b.Loop() {
				must(NewIndex(b.Context(), data, nil, 0))
			}
		})
	}
}

func BenchmarkNonContainedCores(b *testing.B) {
	e := must(NewEngine(corpusOf(b, must(formats.Read(b.Context(), fixture.Data(b, "com-dblp"), formats.Options{})))))
	timeSearch(b, e, "", Options{Method: Core, Rank: Min, Top: 10})
}

func BenchmarkPlantedTopic(b *testing.B) {
	corpus, planted := plantedCorpus(b, 12000)
	e := must(NewEngine(corpus))
	for _, method := range Methods() {
		b.Run(string(method), func(b *testing.B) {
			timeSearch(b, e, planted.Truth.Names[0], Options{Method: method})
		})
	}
}

// timeSearch also reports the best run, which a busy machine disturbs least.
func timeSearch(b *testing.B, e *Engine, query string, options Options) {
	best := math.Inf(1)
	for b.Loop() {
		best = min(best, must(e.Search(b.Context(), query, options)).Seconds)
	}
	b.ReportMetric(1000*best, "best-ms")
}
