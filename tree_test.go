package kith_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/community"
	"github.com/kith/kith/generate"
)

func TestOneTreeServesFitOverlapAndTheFile(t *testing.T) {
	d := planted(t, generate.AttributedOptions{Nodes: 360, Topics: 3, TeamSize: 30, Degree: 10, Mixing: 0.2, Words: 8, Signal: 0.6}, 0.1)
	options := kith.FitOptions{IgnoreSeeds: true, Settings: kith.Settings{Epochs: 2}}
	tree, err := kith.FindCommunities(t.Context(), d, options)
	if err != nil || tree.Levels() < 2 {
		t.Fatalf("%+v, %v", tree, err)
	}
	same := func(what string, other *community.Tree) {
		if !slices.Equal(tree.Deepest, other.Deepest) || !reflect.DeepEqual(tree.Communities, other.Communities) || !reflect.DeepEqual(tree.Confidence, other.Confidence) {
			t.Errorf("%s has another tree", what)
		}
	}
	path, _ := saved(t, fit(t, d, options))
	stored := open(t, path)
	view(t, stored, func(c *kith.Contents) { same("the model", c.Tree) })
	view(t, predict(t, stored, d), func(c *kith.Contents) { same("a prediction", c.Tree) })
	r, err := kith.Overlap(t.Context(), d, kith.OverlapOptions{IgnoreSeeds: true})
	if err != nil {
		t.Fatal(err)
	}
	if same("overlap", r.Tree); r.Summary.Level != 2 || !slices.Equal(r.Cover.Names, tree.Level(2).IDs()) {
		t.Errorf("overlap took level %d, with %v", r.Summary.Level, r.Cover.Names)
	}

	view(t, fit(t, d, quick), func(c *kith.Contents) {
		if top := c.Tree.Level(1); !slices.Equal(top.Names, d.Labels.Names) || len(c.Tree.Level(2).Names) != 12 {
			t.Errorf("with seeds, %v divide into %d", top.Names, len(c.Tree.Level(2).Names))
		}
	})
}
