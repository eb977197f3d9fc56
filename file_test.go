package kith_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
)

// version1 was written by `kith fit testdata/club --hidden 4 --epochs 100`.
// Never write it again: it stands for the models that users have.
const version1 = "testdata/version1.kith"

func club(t testing.TB) *dataset.Dataset {
	t.Helper()
	d, err := formats.Read(t.Context(), "testdata/club", formats.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestAVersion1ModelOpensWhole(t *testing.T) {
	m, err := kith.Open(version1)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	want := club(t)
	again, err := m.Predict(t.Context(), want, kith.Resources{})
	if err != nil {
		t.Fatal(err)
	}
	view(t, m, func(c *kith.Contents) {
		text := func(d *dataset.Dataset) string {
			return fmt.Sprint(d.IDs, *d.Graph, d.Columns, *d.Sparse, d.SparseNames, *d.Labels)
		}
		if text(c.Data) != text(want) {
			t.Errorf("data:\n%s\nwant:\n%s", text(c.Data), text(want))
		}
		if !slices.Equal(c.Communities.Labels(), want.Labels.Labels()) || !slices.Equal(c.Seeds.Labels(), want.Train.Labels()) ||
			len(c.Summary.History) != 100 || c.Summary.Settings.Hidden != 4 {
			t.Errorf("communities %v, seeds %v, summary %+v", c.Communities, c.Seeds, c.Summary)
		}
		// Its weights and vocabulary still mean what they meant.
		view(t, again, func(rerun *kith.Contents) {
			if !slices.EqualFunc(rerun.Embeddings.Data, c.Embeddings.Data, near) || !slices.EqualFunc(rerun.Confidence, c.Confidence, near) {
				t.Errorf("confidence %v, stored as %v", rerun.Confidence, c.Confidence)
			}
		})
	})
	for query, matches := range map[string]int{"string": 3, `"major piece"`: 2, "diag*": 2, "size:>60": 4} {
		if r, err := m.Search(t.Context(), query, kith.SearchOptions{K: 2}); err != nil || r.Matches != matches {
			t.Errorf("%s: got %+v, %v", query, r, err)
		}
	}
}

func near(a, b float32) bool { return max(a-b, b-a) < 1e-3 }

func TestOpenSaysWhyItRefusesAFile(t *testing.T) {
	whole, err := os.ReadFile(version1)
	if err != nil {
		t.Fatal(err)
	}
	altered := slices.Clone(whole)
	altered[len(altered)-1000]++
	for _, c := range []struct {
		contents string
		want     error
	}{
		{"", kith.ErrNotAModel},
		{"source,target\na,b\n", kith.ErrNotAModel},
		{string(whole[:100]), kith.ErrDamaged},
		{string(whole[:len(whole)-1]), kith.ErrDamaged},
		{string(altered), kith.ErrDamaged},
		{strings.Replace(string(whole), `"version":"1"`, `"version":"9"`, 1), kith.ErrTooNew},
	} {
		path := filepath.Join(t.TempDir(), "m.kith")
		if err := os.WriteFile(path, []byte(c.contents), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := kith.Open(path); !errors.Is(err, c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%d bytes: got %v, want %v", len(c.contents), err, c.want)
		}
	}
}
