package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/reading"
)

// takeNames lets a file's communities be shown as the command that wrote it showed
// them. The files of overlap have an id and a community_name, and those of export a name and
// a community_id. It makes the ids found's Names, and adds to names those that it lacks.
func takeNames(ctx context.Context, path string, found *dataset.Dataset, names map[string]string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !reading.ListsCommunities(ctx, path) {
		return nil //nolint:nilerr // a pipe or a folder has been read already
	}
	type identity struct{ id, name string }
	known, plain := map[string]identity{}, errors.New("the file has neither column")
	err := reading.EachRow(ctx, path, func(header, row []string) error {
		cell := func(column string) string {
			if at := slices.Index(header, column); 0 <= at && at < len(row) {
				return row[at]
			}
			return ""
		}
		if !slices.Contains(header, "community_id") && !slices.Contains(header, "community_name") {
			return plain
		}
		if own := cell("community"); known[own].id == "" {
			known[strings.Clone(own)] = identity{strings.Clone(cmp.Or(cell("community_id"), own)), strings.Clone(cmp.Or(cell("community_name"), own))}
		}
		return nil
	})
	if err != nil && !errors.Is(err, plain) {
		return err
	}
	ids := slices.Clone(found.Labels.Names)
	for i, own := range ids {
		ids[i] = cmp.Or(known[own].id, own)
	}
	if len(slices.Compact(slices.Sorted(slices.Values(ids)))) < len(ids) {
		return nil // somebody has moved nodes to new communities, and left their ids
	}
	for i, own := range found.Labels.Names {
		if name := known[own].name; name != "" && name != ids[i] {
			names[ids[i]] = cmp.Or(names[ids[i]], name)
		}
	}
	found.Labels.Names = ids
	return nil
}
