package kith_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/generate"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/fixture"
	"github.com/kith/kith/matrix"
)

func TestTheDefaultIsNeverMuchWorseThanAttributesOrLinksAlone(t *testing.T) {
	for name, o := range map[string]generate.AttributedOptions{
		"neighbours agree":  {Mixing: 0.5, Signal: 0.3},
		"neighbours differ": {Mixing: 0.3, Signal: 0.3, Heterophily: true},
		"links are noise":   {Mixing: 1, Signal: 0.5},
		"vectors are noise": {Mixing: 0.3, Signal: 0.001},
	} {
		t.Run(name, func(t *testing.T) {
			o.Nodes, o.Degree, o.Topics, o.TeamSize, o.Features = 800, 10, 4, 100, 16
			both := planted(t, o, 0.15)
			attributes, links := *both, *both
			attributes.Graph, _ = new(graph.Builder).Build(o.Nodes, 1)
			links.Dense = nil
			accuracy := func(d *dataset.Dataset) float64 { return fit(t, d, kith.FitOptions{}).Summary().Accuracy }
			if got, a, l := accuracy(both), accuracy(&attributes), accuracy(&links); got < max(a, l)-0.03 || got < 0.65 {
				t.Errorf("accuracy %.3f; attributes alone %.3f, links alone %.3f", got, a, l)
			}
		})
	}
}

func TestTwoSeedsOrOneForEachOfManyCommunities(t *testing.T) {
	for _, share := range []float64{0.1, 0.05} {
		d := planted(t, generate.AttributedOptions{Nodes: 1200, Topics: 60, TeamSize: 20, Degree: 10, Mixing: 0.2}, share)
		if s := fit(t, d, kith.FitOptions{}).Summary(); s.Accuracy < 0.9 || (s.HeldBack > 0) != (s.Seeds > 60) {
			t.Errorf("%d seeds, %d held back: accuracy %.3f", s.Seeds, s.HeldBack, s.Accuracy)
		}
	}
}

func TestWithoutSeedsCommunitiesAreNamedByKeywords(t *testing.T) {
	d := planted(t, generate.AttributedOptions{Nodes: 600, Topics: 3, Mixing: 0.2, Words: 8, Signal: 0.6}, 0.1)
	m := fit(t, d, kith.FitOptions{IgnoreSeeds: true})
	if s := m.Summary(); s.Seeds != 0 || s.NMI < 0.95 || s.ExpectedAccuracy != nil {
		t.Errorf("%+v %+v", s, s.Score)
	}
	name, _, _ := m.Community(d.IDs.At(0))
	if topic := d.Labels.Names[d.Labels.Of(0)[0]]; !strings.Contains(strings.ToLower(name), topic) {
		t.Errorf("a community on %q is named %q", topic, name)
	}
}

func TestExpectedAccuracyIsOfTheGraphAndNotOfTheSeeds(t *testing.T) {
	d := planted(t, generate.AttributedOptions{Nodes: 1000, Degree: 4, Topics: 3, Mixing: 1, Features: 16, Signal: 0.9}, 0.15)
	vectors, _ := matrix.Load(d.Dense)
	for v := range int32(d.Nodes()) { // half the nodes say nothing, but few of the seeds do
		if v%2 == 0 && (!d.Train.Has(v) || v%10 == 0) {
			clear(vectors.Row(int(v)))
		}
	}
	d.Dense = vectors
	s := fit(t, d, kith.FitOptions{}).Summary()
	held := *s.Sources[slices.IndexFunc(s.Sources, func(s kith.Source) bool { return s.Name == "attributes" })].Accuracy
	if math.Abs(*s.ExpectedAccuracy-s.Accuracy) > 0.7*(held-s.Accuracy) {
		t.Errorf("accuracy %.3f, expected %.3f, held back %.3f", s.Accuracy, *s.ExpectedAccuracy, held)
	}
}

func TestFewSeedsOnALargeGraphStillFindTheSourceThatKnows(t *testing.T) {
	for name, o := range map[string]generate.AttributedOptions{
		"neighbours differ": {Mixing: 0.3, Signal: 0.3, Heterophily: true, TeamSize: 100},
		"vectors are noise": {Mixing: 0.3, Signal: 0.001, TeamSize: 2000},
	} {
		o.Nodes, o.Degree, o.Topics, o.Features = 8000, 10, 4, 16
		if s := fit(t, planted(t, o, 0.01), kith.FitOptions{}).Summary(); s.Accuracy < 0.8 {
			t.Errorf("%s: accuracy %.3f", name, s.Accuracy)
		}
	}
}

func TestSeedsKeepEvenWrongLabels(t *testing.T) {
	d := small(t)
	labels, seed := d.Train.Labels(), d.Train.Assigned()[0]
	labels[seed] = (labels[seed] + 1) % 3
	d.Train = cover.FromLabels(labels, d.Train.Names)
	name, confidence, err := fit(t, d, quick).Community(d.IDs.At(int(seed)))
	if err != nil || name != d.Train.Names[labels[seed]] || confidence != 1 {
		t.Errorf("got %q, %g, %v", name, confidence, err)
	}
}

func TestValIsNeverLearnedFromAndTestNeverSeen(t *testing.T) {
	d, err := small(t).Split(0.1, 0.3, 0.3, 1)
	if err != nil {
		t.Fatal(err)
	}
	embeddings := func(o kith.FitOptions, val, test *cover.Cover) (values []float32) {
		changed := *d
		changed.Val, changed.Test, changed.Labels = val, test, test
		view(t, fit(t, &changed, o), func(c *kith.Contents) { values = slices.Clone(c.Embeddings.Data) })
		return values
	}
	one := kith.FitOptions{Settings: kith.Settings{Model: gnn.GCN, Epochs: 10}}
	if !slices.Equal(embeddings(one, d.Val, d.Test), embeddings(one, nil, d.Test)) {
		t.Error("val changed a network's weights")
	}
	if !slices.Equal(embeddings(quick, d.Val, d.Test), embeddings(quick, d.Val, nil)) {
		t.Error("test changed the model")
	}
}

func TestThreadsAndMemoryDoNotChangeTheBytes(t *testing.T) {
	d := small(t)
	for _, o := range []kith.FitOptions{quick, {Settings: kith.Settings{Paper: true, Epochs: 5}}, {IgnoreSeeds: true}} {
		o.Threads = 1
		_, one := saved(t, fit(t, d, o))
		o.Threads, o.Memory = 4, 1<<30
		if _, four := saved(t, fit(t, d, o)); !bytes.Equal(one, four) {
			t.Errorf("%+v gives other bytes", o)
		}
	}
}

func TestTooLittleMemoryIsRefusedWithWhatWouldDo(t *testing.T) {
	d, o := small(t), quick
	o.Memory = 1 << 20
	_, err := kith.Fit(t.Context(), d, o)
	var refusal *kith.MemoryError
	if !errors.As(err, &refusal) {
		t.Fatalf("got %v", err)
	}
	o.Memory = refusal.Need
	if s := fit(t, d, o).Summary(); s.Accuracy < 0.9 {
		t.Errorf("accuracy %.3f in the least memory", s.Accuracy)
	}
}

func TestACancelledFitStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	o := kith.FitOptions{Settings: kith.Settings{Epochs: gnn.MaxEpochs}}
	o.Progress = func(_ string, done, _ int) {
		if done > 10 {
			cancel()
		}
	}
	if _, err := kith.Fit(ctx, small(t), o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAccuracyAndCalibrationOnCora(t *testing.T) {
	d, err := formats.Read(t.Context(), fixture.Data(t, "cora"), formats.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if s := fit(t, d, kith.FitOptions{Settings: kith.Settings{Paper: true}}).Summary(); s.Accuracy < 0.79 {
		t.Errorf("the paper's preset: accuracy %.3f", s.Accuracy)
	}
	m := fit(t, d, kith.FitOptions{})
	if s := m.Summary(); s.Accuracy < 0.835 || s.Unseeded != nil || math.Abs(*s.ExpectedAccuracy-s.Accuracy) > 0.05 {
		t.Errorf("accuracy %.3f, expected %.3f", s.Accuracy, *s.ExpectedAccuracy)
	}
	view(t, m, func(c *kith.Contents) {
		var gaps [5]float64 // confidence less outcome, by fifths of confidence
		for _, v := range d.Test.Assigned() {
			bin := &gaps[min(4, int(5*c.Confidence[v]))]
			if *bin += float64(c.Confidence[v]); c.Communities.Of(v)[0] == d.Test.Of(v)[0] {
				*bin--
			}
		}
		var total float64
		for _, gap := range gaps {
			total += math.Abs(gap) / float64(len(d.Test.Communities))
		}
		if total > 0.06 {
			t.Errorf("calibration error %.3f", total)
		}
	})
}

func TestSeparateGroupsAreNotLumpedTogetherWithoutSeeds(t *testing.T) {
	const triangles = 1500
	d := planted(t, generate.AttributedOptions{Nodes: 3 * triangles, Topics: 4, Features: 16}, 0.1)
	var links graph.Builder
	for v := range int32(3 * triangles) {
		links.Add(v, v/3*3+(v+1)%3)
	}
	d.Graph, _ = links.Build(3*triangles, 1)
	m := fit(t, d, kith.FitOptions{IgnoreSeeds: true, Settings: kith.Settings{Epochs: 5}})
	if s := m.Summary(); s.Communities != triangles || s.Unassigned != 0 {
		t.Errorf("%d communities, and %d nodes unassigned", s.Communities, s.Unassigned)
	}
}
