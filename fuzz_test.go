package kith

import (
	"io"
	"os"
	"slices"
	"testing"

	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/search"
)

// FuzzModel overwrites part of a model, and uses it as if its checksums had
// been made to fit: it must be refused or work.
func FuzzModel(f *testing.F) {
	whole, err := os.ReadFile("testdata/version1.kith")
	if err != nil {
		f.Fatal(err)
	}
	data, err := formats.Read(f.Context(), "testdata/club", formats.Options{})
	if err != nil {
		f.Fatal(err)
	}
	for at := 0; at < len(whole); at += 61 {
		f.Add(uint16(at), []byte{byte(at), 0xff, 0x7f}[:1+at%3])
	}
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		contents := slices.Clone(whole)
		copy(contents[int(at)%len(contents):], patch)
		container, err := modelfile.Parse(contents)
		if err != nil {
			return
		}
		m, err := assemble(container)
		if err != nil {
			return
		}
		for _, o := range []SearchOptions{{K: 2}, {K: 2, Paper: true}, {K: 2, Method: search.Groups}, {K: 2, Rank: search.KICQ}, {Around: "rook", Weight: "size"}} {
			for _, query := range []string{"", `strings OR "major piece" OR diag* OR size:>60 OR wodd`} {
				_, _ = m.Search(t.Context(), query, o)
			}
		}
		_, _ = m.Predict(t.Context(), data, Resources{Threads: 1})
		if err := m.encode(io.Discard, m.bindAll); err != nil {
			t.Errorf("an accepted model cannot be saved: %v", err)
		}
	})
}
