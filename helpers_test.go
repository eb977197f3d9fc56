package kith_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/generate"
)

// planted is a graph with known communities, of which a share are seeds.
func planted(t testing.TB, o generate.AttributedOptions, labelled float64) *dataset.Dataset {
	t.Helper()
	p, err := generate.Attributed(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	d := p.Dataset()
	d.Train = generate.Seeds(d.Labels, labelled, 1)
	return d
}

// small has text and vectors, and fits in a few milliseconds with quick.
func small(t testing.TB) *dataset.Dataset {
	return planted(t, generate.AttributedOptions{Nodes: 300, Degree: 8, Topics: 3, Mixing: 0.2, Words: 6, Features: 20, Signal: 0.5}, 0.1)
}

var quick = kith.FitOptions{Settings: kith.Settings{Epochs: 30}}

func fit(t testing.TB, d *dataset.Dataset, o kith.FitOptions) *kith.Model {
	t.Helper()
	m, err := kith.Fit(t.Context(), d, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { m.Close() })
	return m
}

func saved(t testing.TB, m *kith.Model) (path string, contents []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "m.kith")
	if err := m.Save(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, contents
}

func view(t testing.TB, m *kith.Model, read func(*kith.Contents)) {
	t.Helper()
	if err := m.View(func(c *kith.Contents) error { read(c); return nil }); err != nil {
		t.Fatal(err)
	}
}
