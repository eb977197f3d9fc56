package gnn

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/kith/kith/matrix"
)

func allocated(work func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

// The estimates must cover all that is allocated, garbage too, without being
// so high that a job that fits is refused.
func TestMemoryEstimates(t *testing.T) {
	r := recipe{nodes: 20_000, degree: 8, classes: 7, parts: 2, sparseCols: 20, denseCols: 48, seedEvery: 2}
	p := r.make()
	p.features.Dense = onDisk{p.features.Dense}
	size := Size{r.nodes, p.graph.Links(), r.classes, r.parts, r.sparseCols, len(p.features.Sparse.Indices), r.denseCols, false, 2}
	file, err := os.Create(filepath.Join(t.TempDir(), "scratch"))
	check(t, err)
	defer file.Close()
	opts, discard := Options{Threads: 2, Scratch: file}, func(int, *matrix.Dense) error { return nil }
	for _, model := range Models {
		c := small(model, 3)
		c.Hidden, c.Batch = 48, 1
		var trainer *Trainer
		training := allocated(func() {
			trainer = p.trainer(t, c, opts)
			train(t, trainer, 1)
		})
		network := trainer.Network()
		inference := allocated(func() { check(t, network.Infer(t.Context(), p.graph, p.features, Output{discard, discard}, opts)) })
		for i, estimate := range []int64{c.TrainingBytes(size), c.InferenceBytes(size)} {
			if used := []int64{training, inference}[i]; estimate < used || estimate > 3*used {
				t.Errorf("%s: %s took %d bytes, against an estimate of %d", model, []string{"training", "inference"}[i], used, estimate)
			}
		}
	}
}

// Here the parts are the components, so that batches cut no link.
func TestLargeGraphsAreEvaluatedByBatches(t *testing.T) {
	p := recipe{nodes: 6000, degree: 4, classes: 3, denseCols: 4, seedEvery: 500}.make()
	links := map[[2]int32]float32{}
	for v := range int32(6000) {
		p.part = append(p.part, v%30)
		if v >= 30 {
			links[[2]int32{v - 30, v}] = 1
		}
	}
	p.graph = graphOf(6000, links)
	c := Default(GCNII)
	c.Layers = 48
	trainer := p.trainer(t, c, Options{})
	if trainer.learner.plan.evaluatesUncut(6000, 0) {
		t.Fatal("the graph counts as small")
	}
	nodes := []int32{5999, 0, 31, 3007}
	got, err := trainer.Evaluator(nodes).Logits(t.Context())
	check(t, err)
	_, all := p.infer(t, trainer.Network(), Options{})
	checkNear(t, "logits", got, newGrid(len(nodes), 3, func(i, j int) float64 { return float64(all.Row(int(nodes[i]))[j]) }))
	if slices.Max(got.Data) == 0 {
		t.Error("the logits are empty")
	}
}
