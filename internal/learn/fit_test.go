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

func plantedTask(t *testing.T) *Task {
	t.Helper()
	p, err := generate.Attributed(t.Context(), generate.AttributedOptions{Nodes: 300, Degree: 6, Topics: 3, Mixing: 0.4, Features: 8})
	if err != nil {
		t.Fatal(err)
	}
	d := p.Dataset()
	return &Task{Graph: d.Graph, Features: gnn.Features{Dense: d.Dense}, Seeds: generate.Seeds(d.Labels, 0.1, 1)}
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

func TestAFitThatKeepsBeingStoppedEndsTheSame(t *testing.T) {
	task, options := plantedTask(t), Options{Pins: Pins{Override: func(c gnn.Config) gnn.Config {
		c.Epochs = 20
		return c
	}}}
	wantRecipe, wantOutcome, err := Fit(t.Context(), task, options)
	if err != nil {
		t.Fatal(err)
	}
	store := &failingStore{saved: map[string]Snapshot{}, last: 37}
	options.Checkpoints = store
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
	task := plantedTask(t)
	folds, _ := task.folds(7)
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
