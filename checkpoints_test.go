package kith

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/kith/kith/formats"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/learn"
)

func TestCheckpointsServeOnlyTheFitThatSavedThem(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "checkpoints")
	// attempt saves after every epoch, and says whether it had to train.
	attempt := func(read formats.Options) (recipe *learn.Recipe, history []gnn.Epoch, trained bool) {
		data, err := formats.Read(t.Context(), "testdata/club", read)
		if err != nil {
			t.Fatal(err)
		}
		options := FitOptions{Settings: Settings{Paper: true, Epochs: 3}}
		f, err := newFitting(data, options, options.pins().LeastMemory)
		if err == nil {
			err = f.follow(t.Context(), f.countWords, f.chooseInputs, f.reserve, f.encode)
		}
		if err != nil {
			t.Fatal(err)
		}
		recipe, summary, err := learn.Fit(t.Context(), f.task, learn.Options{Pins: options.pins(), Checkpoints: newCheckpointFolder(dir, f.task)})
		if err != nil {
			t.Fatal(err)
		}
		return recipe, summary.History, summary.EpochSeconds > 0
	}
	want, wantHistory, _ := attempt(formats.Options{})
	if got, history, trained := attempt(formats.Options{}); trained || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(history, wantHistory) {
		t.Errorf("the same fit again: trained %v, history %v after %v", trained, history, wantHistory)
	}
	if _, _, trained := attempt(formats.Options{EdgeWeight: formats.None}); !trained {
		t.Error("a fit of other links took the checkpoint")
	}
	RemoveCheckpoints(dir)
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder is still there")
	}
}
