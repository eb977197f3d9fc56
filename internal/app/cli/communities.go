package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/kith/kith"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
)

// readCommunities reads a node,community file, a model's communities or the
// labels of a data folder, as labelled gives them.
func (a *app) readCommunities(ctx context.Context, path string) (*dataset.Dataset, error) {
	if isModel(path) {
		return a.readModelCommunities(path)
	}
	options := formats.Options{Threads: a.threads, Progress: a.progress()}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		found, err := reading.ReadCommunities(ctx, path, a.threads)
		if err != nil {
			return nil, err
		}
		if found.IDs.Len() == 0 {
			return nil, fmt.Errorf("%s lists no nodes", path)
		}
		a.noteAll(found.Report.Notes)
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
	return labelled(d.IDs, d.Labels, nil), nil
}

func (a *app) readModelCommunities(path string) (found *dataset.Dataset, err error) {
	model, err := a.openModelAsSaved(path)
	if err != nil {
		return nil, err
	}
	defer model.Close()
	err = model.View(func(c *kith.Contents) error {
		// Copies, which outlive the mapped file.
		ids := dataset.Strings{Ends: slices.Clone(c.Data.IDs.Ends), Bytes: slices.Clone(c.Data.IDs.Bytes)}
		found = labelled(ids, cover.FromLabels(c.Communities.Labels(), c.Communities.Names), c.Seeds)
		return nil
	})
	return found, err
}

// labelled is nodes with their communities as Labels, and those of the seeds as Train.
func labelled(ids dataset.Strings, communities, seeds *cover.Cover) *dataset.Dataset {
	return &dataset.Dataset{IDs: ids, Labels: communities, Train: communities.Filter(seeds.Has)}
}

// renumber has found follow other ids. Unknown counts its nodes that are not among them.
func renumber(found *dataset.Dataset, ids dataset.Strings) (aligned *dataset.Dataset, unknown english.Tally) {
	if bytes.Equal(found.IDs.Bytes, ids.Bytes) && slices.Equal(found.IDs.Ends, ids.Ends) {
		return found, unknown
	}
	index, c, isSeed := dataset.NewIndex(ids), found.Labels, make([]bool, ids.Len())
	var memberships []cover.Membership
	for old, id := range found.IDs.All() {
		v, known := index.Find(id)
		if !known {
			unknown.Add(id)
			continue
		}
		isSeed[v] = found.Train.Has(int32(old))
		for at := c.Offsets[old]; at < c.Offsets[old+1]; at++ {
			memberships = append(memberships, cover.Membership{Node: v, Community: c.Communities[at], Strength: c.Strength(at)})
		}
	}
	c = cover.New(ids.Len(), c.Names, memberships)
	return &dataset.Dataset{IDs: ids, Labels: c, Train: c.Filter(func(v int32) bool { return isSeed[v] })}, unknown
}

// alignCommunities renumbers found, which was read from path, to follow d.
func (a *app) alignCommunities(found *dataset.Dataset, path string, d *dataset.Dataset, dataPath string) (*dataset.Dataset, error) {
	aligned, unknown := renumber(found, d.IDs)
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
