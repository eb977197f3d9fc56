package biblio_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
)

// files are the names and contents of a folder's files.
type files map[string]string

// read reads the only file, or else the folder.
func (f files) read(t *testing.T, o formats.Options) (*dataset.Dataset, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	path := "."
	for name, content := range f {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if len(f) == 1 {
			path = name
		}
	}
	return formats.Read(t.Context(), path, o)
}

func (f files) mustRead(t *testing.T, o formats.Options) *dataset.Dataset {
	t.Helper()
	d, err := f.read(t, o)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// links spells out a network as "a-b:0.5 | c>d | e", where e has no link.
func links(d *dataset.Dataset) string {
	var all []string
	if d.Arcs != nil {
		for l := range d.Arcs.All() {
			all = append(all, d.IDs.At(int(l.Source))+">"+d.IDs.At(int(l.Target)))
		}
	}
	for l := range d.Graph.All() {
		ends := []string{d.IDs.At(int(l.Source)), d.IDs.At(int(l.Target))}
		if slices.Sort(ends); d.Arcs == nil {
			all = append(all, strings.TrimSuffix(fmt.Sprintf("%s-%s:%.3g", ends[0], ends[1], l.Weight), ":1"))
		}
	}
	for v := range int32(d.Nodes()) {
		if d.Graph.Degree(v) == 0 {
			all = append(all, d.IDs.At(int(v)))
		}
	}
	slices.Sort(all)
	return strings.Join(all, " | ")
}

func expectLinks(t *testing.T, d *dataset.Dataset, want string) {
	t.Helper()
	if got := links(d); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func expectNote(t *testing.T, d *dataset.Dataset, want string) {
	t.Helper()
	if notes := strings.Join(d.Report.Notes, "\n"); !strings.Contains(notes, want) {
		t.Errorf("no note has %q:\n%s", want, notes)
	}
}
