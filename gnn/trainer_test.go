package gnn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/matrix"
)

// Restoring a state restores its dropout and samples too, so the loss is a
// function of the weights alone; and one step from a zero mean leaves a tenth
// of the gradient there.
func TestGradientsMatchFiniteDifferences(t *testing.T) {
	eachNetwork(t, recipe{nodes: 1000, degree: 3, classes: 3, seedEvery: 31}, func(t *testing.T, p problem, c Config) {
		c.Decay, c.Epochs, c.Dropout = 0, 2, 0.25
		trainer := p.trainer(t, c, Options{Threads: 1})
		train(t, trainer, 3)
		start := trainer.State()
		clear(start.Mean)
		lossAt := func(direction []float32, distance float32) float64 {
			moved := start.clone()
			for i, d := range direction {
				moved.Weights[i] += distance * d
			}
			check(t, trainer.Restore(moved))
			return train(t, trainer, 1)
		}
		here := lossAt(nil, 0)
		tenths := trainer.State().Mean
		rng := rand.New(rand.NewPCG(1, 1))
		for _, w := range trainer.learner.plan.params {
			// The direction is half random, and half the gradient's own so that
			// the slope stands out from the rounding of the loss.
			gradient, direction := w.in(tenths).Data, make([]float32, len(tenths))
			var length, want float64
			for _, tenth := range gradient {
				length = math.Hypot(length, 10*float64(tenth))
			}
			for i, tenth := range gradient {
				direction[w.at+i] = float32(10*float64(tenth)/max(length, 1e-30) + rng.NormFloat64()/math.Sqrt(float64(len(gradient))))
			}
			w.mask(w.in(direction), 0)
			for i, tenth := range gradient {
				want += 10 * float64(tenth*direction[w.at+i])
			}
			best := math.Inf(1) // of several steps and both sides, since one may cross a kink of ReLU
			for _, h := range []float32{1e-2, 3e-3, 1e-3, 3e-4, 1e-4} {
				ahead, behind := (lossAt(direction, h)-here)/float64(h)-want, (here-lossAt(direction, -h))/float64(h)-want
				best = min(best, math.Abs(ahead), math.Abs(behind), math.Abs(ahead+behind)/2)
			}
			if !(best <= 0.01*length+1e-5) {
				t.Errorf("matrix %d: the slope %g of a gradient of length %g is off by %g", w.id, want, length, best)
			}
		}
	})
}

var large = recipe{nodes: 7000, degree: 8, classes: 5, parts: 4, sparseCols: 30, denseCols: 9, seedEvery: 3, weighted: true}

func TestThreadsAndMemoryChangeNoBits(t *testing.T) {
	denseOnly := large
	denseOnly.sparseCols = 0
	for _, p := range []problem{large.make(), denseOnly.make()} {
		for _, model := range Models {
			run := func(p problem, opts Options) []any {
				trainer := p.trainer(t, small(model, 3), opts)
				loss := train(t, trainer, 2)
				embeddings, logits := p.infer(t, trainer.Network(), opts)
				return []any{loss, trainer.State(), embeddings, logits}
			}
			want := run(p, Options{Threads: 1})
			hidden, scratch := p, &memoryScratch{}
			hidden.features.Dense = onDisk{p.features.Dense}
			if !reflect.DeepEqual(run(hidden, Options{Threads: 4}), want) {
				t.Errorf("%s: 4 threads differ from 1", model)
			}
			if !reflect.DeepEqual(run(hidden, Options{Threads: 2, Scratch: scratch}), want) || len(scratch.data) == 0 {
				t.Errorf("%s: streaming through %d bytes of scratch differs from memory", model, len(scratch.data))
			}
		}
	}
}

func TestResumingAndEvaluatingChangeNoBits(t *testing.T) {
	p := recipe{nodes: 600, degree: 6, classes: 4, parts: 5, sparseCols: 20, seedEvery: 7}.make()
	for _, model := range Models {
		c, opts := small(model, 2), Options{Seed: 9}
		straight, first, second := p.trainer(t, c, opts), p.trainer(t, c, opts), p.trainer(t, c, opts)
		train(t, straight, 5)
		train(t, first, 2)
		check(t, second.Restore(first.State()))
		for range 3 {
			_, err := second.Evaluator([]int32{1, 2, 3}).Logits(t.Context())
			check(t, err)
			train(t, second, 1)
		}
		if !reflect.DeepEqual(second.State(), straight.State()) {
			t.Errorf("%s: the resumed state differs", model)
		}
		other := p.trainer(t, c, Options{Seed: 10})
		if train(t, other, 5); slices.Equal(other.State().Weights, straight.State().Weights) {
			t.Errorf("%s: the seed changes nothing", model)
		}
	}
}

func TestTrainersShareData(t *testing.T) {
	p := large.make()
	data, err := Prepare(t.Context(), p.graph, p.features, p.part, Options{})
	check(t, err)
	var losses [3]float64
	var all sync.WaitGroup
	for i := range losses {
		trainer, err := NewTrainer(data, p.seeds, small(GCN, 2), Options{})
		check(t, err)
		all.Go(func() { losses[i], _ = trainer.Epoch(t.Context()) })
	}
	all.Wait()
	if losses[0] == 0 || losses[0] != losses[1] || losses[0] != losses[2] {
		t.Errorf("losses %v", losses)
	}
}

func TestEveryModelLearns(t *testing.T) {
	p := recipe{nodes: 1500, degree: 10, classes: 4, parts: 3, sparseCols: 24, denseCols: 4, seedEvery: 9}.make()
	for _, model := range Models {
		c := Default(model)
		c.Hidden, c.Epochs = 32, 40
		trainer := p.trainer(t, c, Options{})
		train(t, trainer, c.Epochs)
		_, logits := p.infer(t, trainer.Network(), Options{})
		right := 0
		for v := range logits.Rows {
			if logits.Row(v)[v%4] == slices.Max(logits.Row(v)) {
				right++
			}
		}
		if right < logits.Rows*9/10 {
			t.Errorf("%s: %d of %d right", model, right, logits.Rows)
		}
	}
}

func TestStepsAllocateNothing(t *testing.T) {
	p, ctx := large.make(), t.Context()
	for _, model := range Models {
		trainer := p.trainer(t, small(model, 2), Options{Threads: 2})
		train(t, trainer, 3)
		if n := testing.AllocsPerRun(5, func() { _, _ = trainer.Epoch(ctx) }); n > 0 {
			t.Errorf("%s: %g allocations an epoch", model, n)
		}
	}
}

func TestAverage(t *testing.T) {
	a := &State{Weights: []float32{1}, Mean: []float32{2}, Square: []float32{4}, Beliefs: []float32{1}, Steps: 7, Epochs: 2}
	b := &State{Weights: []float32{5}, Mean: []float32{6}, Square: []float32{0}, Steps: 9, Epochs: 2}
	got, err := Average([]*State{a, b}, []float64{3, 1})
	check(t, err)
	if want := (&State{Weights: []float32{2}, Mean: []float32{3}, Square: []float32{3}, Steps: 9, Epochs: 2}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, err := Average([]*State{a, {}}, []float64{1, 1}); err == nil {
		t.Error("states of different sizes were averaged")
	}
	if _, err := Average(nil, nil); err == nil {
		t.Error("no states were averaged")
	}
}

func TestDegenerateGraphsStayFinite(t *testing.T) {
	barbell := map[[2]int32]float32{{0, 1}: 1e30, {1, 2}: 1e-30, {0, 2}: 1, {2, 3}: 1, {3, 4}: 1, {4, 5}: 1, {3, 5}: 3e38}
	for _, links := range []map[[2]int32]float32{barbell, nil} {
		for _, features := range []Features{
			{Sparse: &matrix.Sparse{Cols: 2, Offsets: make([]int64, 7)}},
			{Dense: &matrix.Dense{Rows: 6, Cols: 1, Data: []float32{1, 0, 0, 0, 0, -1}}},
		} {
			// Part 1 has no seed and part 2 no node.
			p := problem{graphOf(6, links), features, cover.FromLabels([]int32{0, -1, -1, -1, -1, 1}, nil), []int32{0, 0, 1, 1, 3, 3}}
			for _, model := range Models {
				c := small(model, 2)
				c.Batch = 1
				trainer := p.trainer(t, c, Options{})
				train(t, trainer, 5)
				embeddings, logits := p.infer(t, trainer.Network(), Options{})
				if total := float64(sum(slices.Concat(embeddings.Data, logits.Data))); math.IsNaN(total) || math.IsInf(total, 0) {
					t.Errorf("%s: outputs sum to %g", model, total)
				}
			}
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*problem, *Config, *Options){
		"unknown model":        func(_ *problem, c *Config, _ *Options) { c.Model = "cnn" },
		"layers is 0":          func(_ *problem, c *Config, _ *Options) { c.Layers = 0 },
		"dropout is NaN":       func(_ *problem, c *Config, _ *Options) { c.Dropout = math.NaN() },
		"must divide hidden":   func(_ *problem, c *Config, _ *Options) { c.Model, c.Heads = GAT, 5 },
		"the limit is":         func(_ *problem, c *Config, _ *Options) { c.Layers, c.Hidden = MaxLayers, MaxHidden },
		"at least one feature": func(p *problem, _ *Config, _ *Options) { p.features = Features{} },
		"have 3 rows":          func(p *problem, _ *Config, _ *Options) { p.features.Dense = matrix.NewDense(3, 2) },
		"columns out of range": func(p *problem, _ *Config, _ *Options) { p.features.Sparse.Indices[0] = 99 },
		"needs a part":         func(p *problem, _ *Config, _ *Options) { p.part[0] = -1 },
		"at least one seed":    func(p *problem, _ *Config, _ *Options) { p.seeds = nil },
		"1001 communities":     func(p *problem, _ *Config, _ *Options) { p.seeds.Names = make([]string, 1001) },
		"diverged": func(p *problem, _ *Config, _ *Options) {
			p.features.Dense = &matrix.Dense{Rows: 30, Cols: 1, Data: slices.Repeat([]float32{float32(math.NaN())}, 30)}
		},
		errFull.Error(): func(p *problem, _ *Config, o *Options) {
			p.features.Dense, o.Scratch = onDisk{p.features.Dense}, &memoryScratch{limit: 8}
		},
	} {
		p, c, opts := recipe{nodes: 30, degree: 4, classes: 2, parts: 2, sparseCols: 4, denseCols: 2, seedEvery: 3}.make(), Default(GCN), Options{}
		spoil(&p, &c, &opts)
		data, err := Prepare(t.Context(), p.graph, p.features, p.part, opts)
		var trainer *Trainer
		if err == nil {
			trainer, err = NewTrainer(data, p.seeds, c, opts)
		}
		if err == nil {
			_, err = trainer.Epoch(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestCancelling(t *testing.T) {
	p := large.make()
	trainer := p.trainer(t, small(GCN, 2), Options{})
	before := trainer.State()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := trainer.Epoch(ctx); !errors.Is(err, context.Canceled) || !reflect.DeepEqual(trainer.State(), before) {
		t.Errorf("Epoch: %v", err)
	}
	ctx, cancel = context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	err := trainer.Network().Infer(ctx, p.graph, p.features, Output{Logits: func(int, *matrix.Dense) error {
		calls++
		cancel()
		return nil
	}}, Options{Threads: 2})
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("Infer: %v after %d calls", err, calls)
	}
}

func TestTheRateFallsOverTheCooldown(t *testing.T) {
	c := Config{LR: 1, Epochs: 16, Cooldown: 0.25}
	for epochs, want := range map[int64]float64{0: 1, 12: 1, 13: 0.75, 15: 0.25, 99: 0.25} {
		if got := c.rate(epochs); got != want {
			t.Errorf("after %d epochs the rate is %g, want %g", epochs, got, want)
		}
	}
}
