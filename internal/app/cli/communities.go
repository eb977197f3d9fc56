package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/kith/kith"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/english"
)

// readCommunities reads a node,community file, a model's communities or the
// labels of a data folder.
func (a *app) readCommunities(ctx context.Context, path string) (*formats.Assignment, error) {
	if isModel(path) {
		return a.readModelCommunities(path)
	}
	options := formats.Options{Threads: a.threads, Progress: a.progress()}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		found, err := formats.ReadAssignment(ctx, path, options)
		if err != nil {
			return nil, err
		}
		if found.IDs.Len() == 0 {
			return nil, fmt.Errorf("%s lists no nodes", path)
		}
		a.noteAll(found.Notes)
		return found, nil
	}
	d, err := formats.Read(ctx, path, options)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	if d.Labels == nil {
		return nil, fmt.Errorf("%s has no labels; name a node,community file", path)
	}
	return newAssignment(d.IDs, d.Labels, nil), nil
}

func (a *app) readModelCommunities(path string) (found *formats.Assignment, err error) {
	model, err := a.openModelAsSaved(path)
	if err != nil {
		return nil, err
	}
	defer model.Close()
	err = model.View(func(c *kith.Contents) error {
		// Copies, which outlive the mapped file.
		ids := dataset.Strings{Ends: slices.Clone(c.Data.IDs.Ends), Bytes: slices.Clone(c.Data.IDs.Bytes)}
		found = newAssignment(ids, cover.FromLabels(c.Communities.Labels(), c.Communities.Names), c.Seeds)
		return nil
	})
	return found, err
}

func newAssignment(ids dataset.Strings, communities, seeds *cover.Cover) *formats.Assignment {
	found := &formats.Assignment{IDs: ids, Cover: communities, Listed: slices.Repeat([]bool{true}, ids.Len()), Seeds: make([]bool, ids.Len())}
	for _, v := range seeds.Assigned() {
		found.Seeds[v] = true
	}
	return found
}

// alignCommunities renumbers found, which was read from path, to follow d.
func (a *app) alignCommunities(found *formats.Assignment, path string, d *dataset.Dataset, dataPath string) (*formats.Assignment, error) {
	aligned, unknown := found.On(d.IDs)
	if unknown.Count == found.IDs.Len() {
		return nil, noNodeInCommon(path, &found.IDs, dataPath, &d.IDs)
	}
	if unknown.Count > 0 {
		a.notef("Nodes of %s that are not in %s, left out: %s.", path, dataPath, unknown)
	}
	return aligned, nil
}

func noNodeInCommon(path string, ids *dataset.Strings, otherPath string, others *dataset.Strings) error {
	if ids.Len() == 0 || others.Len() == 0 {
		return fmt.Errorf("%s and %s have no node in common", path, otherPath)
	}
	return fmt.Errorf("%s and %s have no node in common: one has ids like %s, the other like %s",
		path, otherPath, english.Quote(ids.At(0)), english.Quote(others.At(0)))
}
