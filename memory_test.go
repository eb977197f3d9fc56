package kith_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/scratch"
)

const attributedNodes = 1500

// attributedFolder has text and a number for most nodes, in another order than
// the links', and features whose rows the given function writes.
func attributedFolder(t *testing.T, header string, features func(v int, rng *rand.Rand) string) string {
	rng := rand.New(rand.NewPCG(1, 1))
	files := map[string]*strings.Builder{"edges": {}, "nodes": {}, "features": {}, "train": {}}
	files["nodes"].WriteString("id,about,age\n")
	files["features"].WriteString(header + "\n")
	for _, v := range rng.Perm(attributedNodes) {
		fmt.Fprintf(files["edges"], "n%d,n%d\nn%[1]d,n%[3]d\n", v, (v+3)%attributedNodes, rng.IntN(attributedNodes))
		if v%50 > 0 {
			fmt.Fprintf(files["nodes"], "n%d,w%d w%d the w%d w%d,%d.5\n", v, v%3, rng.IntN(90), rng.IntN(90), rng.IntN(400), rng.IntN(70))
		}
		if v%7 == 0 {
			fmt.Fprintf(files["train"], "n%d,c%d\n", v, v%3)
		}
	}
	for _, v := range rng.Perm(attributedNodes)[9:] {
		files["features"].WriteString(features(v, rng))
	}
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name+".csv"), []byte(content.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestDataOnDiskGivesTheSameModel(t *testing.T) {
	const width = 40
	for name, dir := range map[string]string{
		"named features": attributedFolder(t, "node,feature,value", func(v int, rng *rand.Rand) string {
			return fmt.Sprintf("n%d,f%d,2\nn%[1]d,f%[3]d,1\nn%[1]d,f%[4]d,1\n", v, v%3, rng.IntN(50), rng.IntN(50))
		}),
		"vectors": attributedFolder(t, "node"+strings.Repeat(",x", width), func(v int, rng *rand.Rand) string {
			row := fmt.Sprint("n", v)
			for range width {
				row += fmt.Sprintf(",%.2f", rng.NormFloat64())
			}
			return row + "\n"
		}),
	} {
		var models [2][]byte
		for limit := range models {
			d, err := formats.Read(t.Context(), dir, formats.Options{Memory: int64(limit), TempDir: t.TempDir()})
			if err != nil {
				t.Fatal(err)
			}
			if onDisk := scratch.SpaceOf(d.Column("about").Cells.Bytes) != nil; onDisk != (limit > 0) {
				t.Errorf("%s: under the limit %d, whether the text is on disk is %v", name, limit, onDisk)
			}
			_, models[limit] = saved(t, fit(t, d, kith.FitOptions{Settings: kith.Settings{Epochs: 3, Parts: 4}}))
			if err := d.Close(); err != nil {
				t.Error(err)
			}
		}
		if !bytes.Equal(models[0], models[1]) {
			t.Errorf("%s on disk give another model", name)
		}
	}
}

func TestTheEstimateFromASizeIsEnough(t *testing.T) {
	d := small(t)
	for _, o := range []kith.FitOptions{quick, {IgnoreSeeds: true}, {Settings: kith.Settings{Paper: true}}} {
		o.Memory = 1
		_, err := kith.Fit(t.Context(), d, o)
		var refusal *kith.MemoryError
		if estimate := o.EstimateMemory(d.Size()); !errors.As(err, &refusal) || estimate < refusal.Need || estimate > 2*refusal.Need {
			t.Errorf("%+v: the estimate is %d MiB, and the fit says: %v", o, estimate>>20, err)
		}
	}
	if need := quick.EstimateMemory(dataset.Size{}); need <= 0 {
		t.Errorf("nothing at all needs %d bytes", need)
	}
}

func TestTuningIsRefusedForItsLargestChoice(t *testing.T) {
	o := kith.FitOptions{Resources: kith.Resources{Memory: 128 << 20}}
	_, err := kith.Tune(t.Context(), small(t), []kith.Settings{{Epochs: 1}, {Epochs: 1, Layers: 8, Hidden: 2048}}, o)
	if refusal := new(kith.MemoryError); !errors.As(err, &refusal) {
		t.Errorf("got %v", err)
	}
}
