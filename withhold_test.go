package kith_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
)

// ignored1.kith is of format 1, which stored the cells of its ignored column "ailment".
const ignored1 = "testdata/ignored1.kith"

func tellsAilment(t *testing.T, m *kith.Model) bool {
	t.Helper()
	path := filepath.Join(t.TempDir(), "m.kith")
	if err := m.Save(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(path)
	return bytes.Contains(saved, []byte("eczema"))
}

func TestAStoredIgnoredColumnShowsOnlyIfKept(t *testing.T) {
	for _, keep := range [][]string{nil, {"Ailment"}} {
		m, err := kith.OpenWith(t.Context(), ignored1, kith.OpenOptions{Keep: keep})
		if err != nil {
			t.Fatal(err)
		}
		defer m.Close()
		_, err = m.Search(t.Context(), "ailment:eczema", kith.SearchOptions{})
		if kept := keep != nil; tellsAilment(t, m) != kept || (err == nil) != kept {
			t.Errorf("keeping %q: the search gave %v, and the saved model tells: %t", keep, err, tellsAilment(t, m))
		}
	}
}

func TestPredictWithholdsWhatTheModelDoes(t *testing.T) {
	m, err := kith.Open(ignored1)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	var b dataset.Builder
	for id, ailment := range map[string]string{"ann": "eczema", "bo": "eczema", "cy": "gout"} {
		b.SetAttribute(b.AddNode(id), "hobby", "rowing with "+id)
		b.SetAttribute(b.AddNode(id), "AILMENT", ailment)
		b.AddLink(id, "di")
	}
	data, err := b.Build(1)
	if err != nil {
		t.Fatal(err)
	}
	next, err := m.Predict(t.Context(), data, kith.Resources{})
	if err != nil {
		t.Fatal(err)
	}
	defer next.Close()
	if tellsAilment(t, next) {
		t.Error("the new model has the ignored column")
	}
}
