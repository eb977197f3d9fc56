package learn

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/kith/kith/generate"
	"github.com/kith/kith/gnn"
)

func plantedTask(t *testing.T, nodes int, labelled float64) *Task {
	t.Helper()
	p, err := generate.Attributed(t.Context(), generate.AttributedOptions{Nodes: nodes, Degree: 6, Topics: 3, Mixing: 0.4, Features: 8})
	if err != nil {
		t.Fatal(err)
	}
	d := p.Dataset()
	return &Task{Graph: d.Graph, Features: gnn.Features{Dense: d.Dense}, Seeds: generate.Seeds(d.Labels, labelled, 1)}
}

// failingStore stops a fit after a number of saves.
type failingStore struct {
	mu          sync.Mutex
	saved       map[string]Snapshot
	saves, last int
}

var errStopped = errors.New("stopped")

func (s *failingStore) Load(key string) (Snapshot, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.saved[key], nil
}

func (s *failingStore) Save(_ context.Context, key string, snapshot Snapshot) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.saves++; s.saves > s.last {
		return errStopped
	}
	s.saved[key] = Snapshot{snapshot.State, slices.Clone(snapshot.History)}
	return nil
}

func epochs(count int) Pins {
	return Pins{FixedEpochs: true, Override: func(c gnn.Config) gnn.Config {
		c.Epochs = count
		return c
	}}
}

func TestAFitThatKeepsBeingStoppedEndsTheSame(t *testing.T) {
	t.Run("on the whole graph", func(t *testing.T) { checkResuming(t, plantedTask(t, 300, 0.1), epochs(20), 37) })
	t.Run("on a miniature", func(t *testing.T) {
		task := plantedTask(t, 12_000, 0.002)
		if newPlan(task.Size(1), Pins{}, 0).miniature == 0 {
			t.Fatal("there is no miniature")
		}
		checkResuming(t, task, epochs(3), 8)
	})
}

// checkResuming stops a fit after every so many saves, and also changes its threads.
func checkResuming(t *testing.T, task *Task, pins Pins, saves int) {
	options := Options{Pins: pins, Options: gnn.Options{Threads: 1}}
	wantRecipe, wantOutcome, err := Fit(t.Context(), task, options)
	if err != nil {
		t.Fatal(err)
	}
	store := &failingStore{saved: map[string]Snapshot{}, last: saves}
	options.Checkpoints, options.Threads = store, 3
	for attempt := 1; attempt < 100; attempt++ {
		store.saves = 0
		recipe, outcome, err := Fit(t.Context(), task, options)
		if errors.Is(err, errStopped) {
			continue
		}
		if err != nil || attempt < 3 {
			t.Fatalf("attempt %d: %v", attempt, err)
		}
		outcome.EpochSeconds, outcome.PartitionSeconds = wantOutcome.EpochSeconds, wantOutcome.PartitionSeconds
		if !reflect.DeepEqual(recipe, wantRecipe) || !reflect.DeepEqual(outcome, wantOutcome) {
			t.Errorf("resumed fit differs:\n%+v\n%+v", outcome, wantOutcome)
		}
		return
	}
	t.Fatal("the attempts made no headway")
}

func TestFoldsHoldEachSeedOnceAndKeepEveryCommunity(t *testing.T) {
	task := plantedTask(t, 300, 0.1)
	folds, _ := task.folds(7, foldCount, mostHeld)
	var held []int32
	for _, f := range folds {
		if slices.ContainsFunc(f.held, f.train.Has) || slices.ContainsFunc(f.train.Members(), func(m []int32) bool { return m == nil }) {
			t.Errorf("fold %v trains on %v", f.held, f.train.Members())
		}
		held = append(held, f.held...)
	}
	if slices.Sort(held); !slices.Equal(held, task.Seeds.Assigned()) {
		t.Errorf("held %v of %v", held, task.Seeds.Assigned())
	}
}

func TestPlansAreValidAndFitTheirLeastMemory(t *testing.T) {
	for _, nodes := range []int{1, 6, 3000, 70_000, 2_400_000} {
		for _, seeds := range []int{1, 4, 1000, 100_000} {
			for _, pins := range []Pins{{}, {Paper: true, Only: new(gnn.Default(gnn.GCN))}, {Only: new(gnn.Default(gnn.GCNII))}, {Parts: 7}} {
				size := Size{Size: gnn.Size{Nodes: nodes, Links: 5 * (nodes - 1), DenseCols: 100}, Seeds: min(seeds, nodes)}
				size.Classes = min(size.Seeds, 500)
				least := pins.LeastMemory(size)
				p := newPlan(size, pins, least)
				if p.parts < 1 || p.parts > nodes || p.trainingBytes(size) > least {
					t.Errorf("%+v %+v: %d parts in %d of %d bytes", size, pins, p.parts, p.trainingBytes(size), least)
				}
				for _, network := range p.networks {
					if err := network.config.Validate(); err != nil {
						t.Errorf("%+v: %s: %v", size, network.name, err)
					}
				}
			}
		}
	}
}

func TestFewerSeedsDoNotAskForFarMoreMemory(t *testing.T) {
	least := func(seeds int) int64 {
		return Pins{}.LeastMemory(Size{Size: gnn.Size{Nodes: 30_000, Links: 90_000, Classes: 2, SparseCols: 30_000, SparseEntries: 300_000}, Seeds: seeds})
	}
	if few, many := least(3), least(200); few > 2*many {
		t.Errorf("3 seeds need %d bytes, and 200 need %d", few, many)
	}
}
