package formats_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/matrix"
)

// files are the names and contents of a folder's files.
type files map[string]string

// enter writes the files to a new folder and makes that the current one.
func (f files) enter(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range f {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// A readCase reads one file, or else the folder of all its files.
type readCase struct {
	name    string
	files   files
	path    string
	options formats.Options
	want    string // as describe gives it
	note    string // part of a note; with "", there must be none, and with "*", any
	err     string // part of the error
}

func runCases(t *testing.T, cases []readCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			c.files.enter(t)
			path := c.path
			for name := range c.files {
				if path = name; len(c.files) > 1 || strings.Contains(name, "/") {
					path = "."
				}
			}
			if c.path != "" {
				path = c.path
			}
			d, err := formats.Read(t.Context(), path, c.options)
			if c.err != "" || err != nil {
				if err == nil {
					t.Fatalf("read %s, want an error with %q", describe(t, d), c.err)
				} else if c.err == "" || !strings.Contains(err.Error(), c.err) {
					t.Fatalf("error %q, want %q", err, c.err)
				}
				return
			}
			defer d.Close()
			if got := describe(t, d); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if notes := strings.Join(d.Report.Notes, "\n"); c.note != "*" && (!strings.Contains(notes, c.note) || c.note == "" && notes != "") {
				t.Errorf("notes %q, want %q", notes, c.note)
			}
		})
	}
}

// describe spells out a dataset: its links as a-b or a-b:weight, nodes without
// any, and then whatever else it has.
func describe(t *testing.T, d *dataset.Dataset) string {
	t.Helper()
	var links []string
	for l := range d.Graph.All() {
		ends := []string{d.IDs.At(int(l.Source)), d.IDs.At(int(l.Target))}
		slices.Sort(ends)
		link := ends[0] + "-" + ends[1]
		if l.Weight != 1 {
			link += fmt.Sprint(":", l.Weight)
		}
		links = append(links, link)
	}
	slices.Sort(links)
	perNode := func(title string, of func(v int32) string) string {
		for v := range int32(d.Nodes()) {
			if value := of(v); value != "" {
				title += " " + d.IDs.At(int(v)) + "=" + value
			}
		}
		return title
	}
	for v := range int32(d.Nodes()) {
		if d.Graph.Degree(v) == 0 {
			links = append(links, d.IDs.At(int(v)))
		}
	}
	parts := []string{strings.Join(links, " ")}
	if d.Arcs != nil {
		var arcs []string
		for l := range d.Arcs.All() {
			arcs = append(arcs, strings.TrimSuffix(fmt.Sprint(d.IDs.At(int(l.Source)), ">", d.IDs.At(int(l.Target)), ":", l.Weight), ":1"))
		}
		slices.Sort(arcs)
		parts = append(parts, strings.Join(arcs, " "))
	}
	for i := 0; d.LinkDetails != nil && i < len(d.LinkDetails.Columns); i++ {
		c := &d.LinkDetails.Columns[i]
		part := c.Name + "/" + string(c.Role)
		for row, cell := range c.Cells.All() {
			if c.Role == dataset.Time {
				cell = fmt.Sprintf("%.2f", c.Numbers[row])
			}
			part += " " + d.IDs.At(int(d.LinkDetails.Sources[row])) + d.IDs.At(int(d.LinkDetails.Targets[row])) + "=" + cell
		}
		parts = append(parts, part)
	}
	for _, c := range d.Columns {
		parts = append(parts, perNode(fmt.Sprintf("%s/%s", c.Name, c.Role), func(v int32) string {
			switch c.Role {
			case dataset.Number, dataset.Time:
				return fmt.Sprint(c.Numbers[v])
			case dataset.Kept, dataset.Label:
				return ""
			}
			return c.Cells.At(int(v))
		}))
	}
	if d.Sparse != nil {
		parts = append(parts, perNode("sparse", func(v int32) string {
			var cells []string
			cols, values := d.Sparse.Row(int(v))
			for i, c := range cols {
				cells = append(cells, fmt.Sprint(d.SparseNames.At(int(c)), ":", values[i]))
			}
			return strings.Join(cells, ",")
		}))
	}
	if d.Dense != nil {
		m, err := matrix.Load(d.Dense)
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, perNode("dense", func(v int32) string { return fmt.Sprint(m.Row(int(v))) }))
	}
	for i, c := range []*cover.Cover{d.Labels, d.Train, d.Val, d.Test} {
		if c != nil {
			parts = append(parts, perNode([]string{"labels", "train", "val", "test"}[i], func(v int32) string {
				var names []string
				for _, k := range c.Of(v) {
					names = append(names, c.Names[k])
				}
				return strings.Join(names, "+")
			}))
		}
	}
	return strings.Join(parts, " | ")
}
