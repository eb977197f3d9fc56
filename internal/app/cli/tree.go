package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
)

func communitiesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "communities MODEL",
		Short: "List a model's communities, or rename them",
		Long: `List the tree of communities: a row for each, with its size, keywords, leaders and
stability, which is the share of its members expected to stay if the fit is repeated.
An id is a path: 3.2 is part of 3.

To rename some, write the table to a file, change its names, and give it to --names
with -o NEW.kith. Only the columns id and name are read.`,
		Example: `  kith communities model.kith --level 1
  kith communities model.kith -o communities.csv
  kith communities model.kith --names communities.csv -o renamed.kith`,
		Args: cobra.ExactArgs(1),
	}
	level := cmd.Flags().Int("level", 0, "list only level `N`, with the branches that end above it (default: every level)")
	namesPath := cmd.Flags().String("names", "", "`FILE` of id,name rows that renames communities")
	out := addOutputFlag(cmd, "the table or, with --names, the renamed model", append(reading.TableExtensions(), modelExtension)...)
	a.addColumnFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if err := out.check(args[0], *namesPath); err != nil {
			return err
		}
		names, err := a.readNames(ctx, *namesPath)
		if err != nil {
			return err
		}
		if isModel(out.path) {
			return a.rename(ctx, args[0], *namesPath, names, out.path)
		}
		return a.viewModel(ctx, args[0], func(c *kith.Contents) error {
			tree, err := a.describedTree(ctx, c)
			if err != nil {
				return err
			}
			if err := tree.Rename(names); err != nil {
				return fmt.Errorf("%s: %w", *namesPath, err)
			}
			places := tree.Outline(tree.Levels())
			if cmd.Flags().Changed("level") {
				if err := checkLevel(*level, tree); err != nil {
					return err
				}
				places = tree.Level(*level).Places
			}
			return a.listCommunities(ctx, out, tree, listTree(c.Data, tree, places), *level)
		})
	}
	return cmd
}

// checkLevel refuses a --level that the tree lacks.
func checkLevel(level int, tree *community.Tree) error {
	if level < 1 || level > tree.Levels() {
		return usagef("there is no level %d; the communities have %s", level, english.Count(tree.Levels(), "level"))
	}
	return nil
}

// describedTree is a copy of a model's tree, with the keywords and leaders that format 1 does not store.
func (a *app) describedTree(ctx context.Context, c *kith.Contents) (*community.Tree, error) {
	tree := *c.Tree
	if slices.ContainsFunc(tree.Communities, func(c community.Community) bool { return len(c.Leaders) > 0 }) {
		return &tree, nil
	}
	tree.Communities = slices.Clone(tree.Communities)
	return &tree, c.Describer.Describe(ctx, &tree, tree.Levels()+1, a.threads)
}

func (a *app) listCommunities(ctx context.Context, out *outputFlag, tree *community.Tree, rows []communityRow, level int) error {
	if out.path != "" {
		if err := a.writeTable(ctx, out, communityTable(rows)); err != nil {
			return err
		}
	}
	switch {
	case a.json:
		return a.printJSON(struct {
			Levels      int            `json:"levels"`
			Communities []communityRow `json:"communities"`
		}{tree.Levels(), rows})
	case out.path == "":
		if level == 0 {
			a.printf("%s in %s, with %d at the top.\n", english.Count(len(rows), "community"), english.Count(tree.Levels(), "level"), len(tree.Children(cover.None)))
		} else {
			a.printf("%s at level %d of %d.\n", english.Count(len(rows), "community"), level, tree.Levels())
		}
		a.printCommunities(rows, true)
	}
	return nil
}

func (a *app) rename(ctx context.Context, path, namesPath string, names map[string]string, outPath string) error {
	if namesPath == "" {
		return usagef("-o %s writes a renamed model, which needs --names FILE", outPath)
	}
	if err := a.unused("applies only to the table, and -o names a model", "level"); err != nil {
		return err
	}
	ignore, keep := a.chosenColumns()
	model, err := kith.OpenWith(ctx, path, kith.OpenOptions{Ignore: ignore, Keep: keep, Threads: a.threads}) // not a shared one, since it changes
	if err != nil {
		return err
	}
	defer model.Close()
	if err := model.Rename(names); err != nil {
		return fmt.Errorf("%s: %w", namesPath, err)
	}
	if err := model.Save(ctx, outPath); err != nil {
		return err
	}
	if a.statusf("Wrote %s, with %s from %s.", outPath, english.Count(len(names), "name"), namesPath); !a.json {
		return nil
	}
	return model.View(func(c *kith.Contents) error {
		return a.listCommunities(ctx, &outputFlag{}, c.Tree, listTree(c.Data, c.Tree, c.Tree.Outline(c.Tree.Levels())), 0)
	})
}
