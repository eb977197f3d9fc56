package kith_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/generate"
)

// firstNodes is what d was before its later nodes joined. It leaves out vectors.
func firstNodes(d *dataset.Dataset, n int32) *dataset.Dataset {
	early := &dataset.Dataset{Columns: slices.Clone(d.Columns)}
	var nodes []int32
	for v := range n {
		nodes = append(nodes, v)
		early.IDs.Append(d.IDs.View(int(v)))
	}
	early.Graph = d.Graph.Induced(nodes)
	for i, c := range early.Columns {
		early.Columns[i].Cells = dataset.Strings{Ends: c.Cells.Ends[:n], Bytes: c.Cells.Bytes[:c.Cells.Ends[n-1]]}
	}
	train := *d.Train
	train.Offsets, train.Communities = train.Offsets[:n+1], train.Communities[:train.Offsets[n]]
	early.Train = &train
	return early
}

func TestPredictPlacesTheNodesThatJoined(t *testing.T) {
	for name, words := range map[string]int{"with text": 6, "links alone": 0} {
		for _, ignoreSeeds := range []bool{false, true} {
			grown := planted(t, generate.AttributedOptions{Nodes: 600, Topics: 3, Mixing: 0.2, Words: words, Signal: 0.4}, 0.1)
			m := fit(t, firstNodes(grown, 450), kith.FitOptions{IgnoreSeeds: ignoreSeeds, Settings: quick.Settings})
			before, _, _ := m.Community(grown.IDs.At(7))
			grown.Train = nil
			next, err := m.Predict(t.Context(), grown, kith.Resources{})
			if err != nil {
				t.Fatal(err)
			}
			m.Close()
			after, _, _ := next.Community(grown.IDs.At(7))
			if s := next.Summary(); s.Accuracy < 0.95 || s.Seeds != m.Summary().Seeds || after != before {
				t.Errorf("%s: accuracy %.3f, %d seeds, node 7 in %q after %q", name, s.Accuracy, s.Seeds, after, before)
			}
		}
	}
}

func TestSeedsDoNotCarryOverToAnUnrelatedGraphWithTheSameIDs(t *testing.T) {
	o := generate.AttributedOptions{Nodes: 600, Topics: 3, Mixing: 0.2}
	m := fit(t, planted(t, o, 0.1), quick)
	o.Seed++
	other := planted(t, o, 0.1)
	other.Train = nil
	if _, err := m.Predict(t.Context(), other, kith.Resources{}); err == nil || !strings.Contains(err.Error(), "has not grown") {
		t.Errorf("got %v", err)
	}
}

func TestPredictReadsAsWordsWhatTheModelLearnedAsWords(t *testing.T) {
	rooms := func(last string) *dataset.Dataset {
		var b dataset.Builder
		for v := range 40 {
			id, room := fmt.Sprint("n", v), []string{"101", "202"}[v%2]
			if v < 10 {
				b.Train.Add(id, "room "+room)
			} else if v == 39 {
				room = last
			}
			b.SetAttribute(b.AddNode(id), "room", room)
		}
		d, err := b.Build(1)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	numbered := rooms("202")
	next, err := fit(t, rooms("attic"), kith.FitOptions{}).Predict(t.Context(), numbered, kith.Resources{})
	if err != nil {
		t.Fatal(err)
	}
	if name, _, _ := next.Community("n39"); name != "room 202" || numbered.Columns[0].Role != dataset.Number {
		t.Errorf("n39 is in %q, and the caller's column is %s", name, numbered.Columns[0].Role)
	}
}
