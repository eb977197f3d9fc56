package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/generate"
	"github.com/kith/kith/internal/base/english"
)

// recipeFile holds the command that made a folder, and so marks its data as
// safe to replace.
const recipeFile = "generated.md"

var generatedFiles = []string{"edges.csv", "nodes.csv", "labels.csv", "teams.csv", "train.csv", "features.npy"}

// checkGenerated refuses a folder that holds someone's own data.
func checkGenerated(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == recipeFile }) {
		return nil
	}
	for _, entry := range entries {
		stem, _, _ := strings.Cut(strings.ToLower(entry.Name()), ".")
		if slices.Contains([]string{"edges", "links", "nodes", "labels", "teams", "train", "val", "test", "features"}, stem) && !entry.IsDir() {
			return fmt.Errorf("%s already has %s, which kith did not generate; choose another folder", dir, entry.Name())
		}
	}
	return err
}

// generated is what came out, as measured while it was written.
type generated struct {
	Nodes       int      `json:"nodes"`
	Edges       int      `json:"edges"`
	Communities int      `json:"communities"`
	Teams       int      `json:"teams,omitempty"`
	Overlapping int      `json:"overlapping"`
	Degree      float64  `json:"degree"`
	Mixing      float64  `json:"mixing"`
	Train       int      `json:"train"`
	Files       []string `json:"files"`
}

func (a *app) writeGenerated(ctx context.Context, dir, recipe string, p *generate.Planted, labelled float64) (*generated, error) {
	if err := clearGenerated(dir, recipe); err != nil {
		return nil, err
	}
	truth := describeFound(p.Truth)
	made := &generated{Nodes: truth.Nodes, Communities: truth.Communities, Overlapping: truth.Overlapping}
	var err error
	write := func(name string, t formats.Table) {
		if err == nil {
			made.Files, err = append(made.Files, name), formats.Write(ctx, filepath.Join(dir, name), t)
		}
	}
	write("nodes.csv", generatedNodes(p))
	write("labels.csv", labelTable(p.Truth))
	groups := p.Truth
	if p.Teams != nil {
		groups, made.Teams = p.Teams, len(p.Teams.Names)
		write("teams.csv", labelTable(p.Teams))
	}
	if labelled > 0 {
		seeds := generate.Seeds(p.Truth, labelled, a.seed)
		made.Train = len(seeds.Assigned())
		write("train.csv", labelTable(seeds))
	}
	if p.Features != nil && err == nil {
		a.progress().Report("writing features", 0, 0)
		made.Files, err = append(made.Files, "features.npy"), formats.WriteMatrix(ctx, filepath.Join(dir, "features.npy"), p.Features, nil)
	}
	write("edges.csv", a.generatedLinks(p, groups, made)) // last, so that an interrupted run leaves no readable data
	return made, err
}

func clearGenerated(dir, recipe string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, name := range generatedFiles {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	text := "Made by\n\n    " + recipe + "\n\nWhile this file is here, `kith generate` may replace the data beside it.\n"
	return os.WriteFile(filepath.Join(dir, recipeFile), []byte(text), 0o666)
}

func generatedNodes(p *generate.Planted) formats.Table {
	fields := []formats.Field{formats.IntField("id")}
	if p.Text != nil {
		fields = append(fields, formats.TextField("text"))
	}
	return formats.Table{Fields: fields, Rows: func(yield func([]formats.Value) bool) {
		row := make([]formats.Value, len(fields))
		for v := range int32(p.Truth.Nodes()) {
			if row[0] = formats.Int(v); p.Text != nil {
				row[1] = formats.Text(p.Text(v))
			}
			if !yield(row) {
				return
			}
		}
	}}
}

// labelTable has node,label rows for the members of c.
func labelTable(c *cover.Cover) formats.Table {
	return formats.Table{Fields: []formats.Field{formats.TextField("node"), formats.TextField("label")}, Rows: func(yield func([]formats.Value) bool) {
		for row := range formats.CoverTable(nil, c, "").Rows {
			if row[1] != (formats.Value{}) && !yield(row) {
				return
			}
		}
	}}
}

// generatedLinks streams the links, and measures them into made.
func (a *app) generatedLinks(p *generate.Planted, groups *cover.Cover, made *generated) formats.Table {
	report, labels := a.progress(), groups.Labels()
	return formats.Table{Fields: []formats.Field{formats.IntField("source"), formats.IntField("target")}, Rows: func(yield func([]formats.Value) bool) {
		row, links, between := make([]formats.Value, 2), 0, 0
		for u, v := range p.Links {
			if labels[u] != labels[v] && (made.Overlapping == 0 || groups.Common(u, v) == cover.None) {
				between++
			}
			if links++; links%(1<<18) == 0 {
				report.Report("writing links", int(u), made.Nodes)
			}
			if row[0], row[1] = formats.Int(u), formats.Int(v); !yield(row) {
				return
			}
		}
		made.Edges, made.Degree, made.Mixing = links, 2*float64(links)/float64(made.Nodes), float64(between)/float64(max(links, 1))
	}}
}

func (a *app) printGenerated(dir string, made *generated) {
	groups := english.Count(made.Communities, "community")
	if made.Teams > 0 {
		groups = english.Sprintf("%d teams on %d topics", made.Teams, made.Communities)
	}
	if made.Overlapping > 0 {
		groups += english.Sprintf(" (%s in several)", english.Count(made.Overlapping, "node"))
	}
	a.printf("%s and %s in %s; mean degree %.1f, mixing %.3f.", english.Count(made.Nodes, "node"), english.Count(made.Edges, "link"), groups, made.Degree, made.Mixing)
	a.printf("Wrote %s to %s.", strings.Join(made.Files, ", "), dir)
}
