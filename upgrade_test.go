package kith_test

import (
	"encoding/csv"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
)

// The first release fitted each NAME.kith here to generated data, and wrote
// NAME.export.csv from it and NAME.predicted.csv for the graph in grown/. Never
// write them again: they stand for the models that users have.
const (
	version1Folder = "testdata/version1/"
	grownFolder    = version1Folder + "grown/"
)

func TestEveryKindOfVersion1ModelAnswersAsItDid(t *testing.T) {
	text, vectors := formats.Options{Nodes: grownFolder + "nodes.csv"}, formats.Options{Features: grownFolder + "vectors.csv"}
	for name, grown := range map[string]struct {
		links string
		with  formats.Options
	}{
		"topics": {"alike.csv", text}, "unseeded": {"alike.csv", text},
		"structure": {links: "alike.csv"}, "alternate": {links: "unlike.csv"},
		"vectors": {"alike.csv", vectors}, "sage": {"alike.csv", vectors}, "gat": {"alike.csv", vectors}, "gcnii": {"alike.csv", vectors},
		"paper":   {"alike.csv", formats.Options{Nodes: text.Nodes, Features: vectors.Features}},
		"members": {},
	} {
		t.Run(name, func(t *testing.T) {
			stored := open(t, version1Folder+name+".kith")
			path, _ := saved(t, stored)
			for _, m := range []*kith.Model{stored, open(t, path)} {
				wantCommunities(t, m, version1Folder+name+".export.csv")
				view(t, m, func(c *kith.Contents) {
					view(t, predict(t, m, c.Data), func(again *kith.Contents) {
						if !slices.EqualFunc(again.Embeddings.Data, c.Embeddings.Data, near) {
							t.Error("its weights give other embeddings than it stored")
						}
					})
				})
				if _, err := m.Search(t.Context(), "", kith.SearchOptions{}); err != nil {
					t.Error(err)
				}
				if grown.links == "" {
					continue
				}
				data, err := formats.Read(t.Context(), grownFolder+grown.links, grown.with)
				if err != nil {
					t.Fatal(err)
				}
				wantCommunities(t, predict(t, m, data), version1Folder+name+".predicted.csv")
			}
		})
	}
}

func open(t *testing.T, path string) *kith.Model {
	t.Helper()
	m, err := kith.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { m.Close() })
	return m
}

func predict(t *testing.T, m *kith.Model, data *dataset.Dataset) *kith.Model {
	t.Helper()
	next, err := m.Predict(t.Context(), data, kith.Resources{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { next.Close() })
	return next
}

func wantCommunities(t *testing.T, m *kith.Model, path string) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		want, _ := strconv.ParseFloat(row[2], 32)
		if name, confidence, err := m.Community(row[0]); err != nil || name != row[1] || !near(confidence, float32(want)) {
			t.Errorf("%s has %q; got %q at %g, %v", path, row, name, confidence, err)
		}
	}
}
