package formats

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/biblio"
	"github.com/kith/kith/formats/internal/biblio/corpus"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/table"
	"github.com/kith/kith/internal/reading/text"
)

// Networks lists the values of Options.Network, the default first.
func Networks() []string {
	var names []string
	for _, kind := range corpus.Kinds {
		names = append(names, string(kind))
	}
	return names
}

// OptionError reports options that do not suit each other, or the kind of file.
type OptionError struct{ error }

func optionErrorf(format string, args ...any) error { return OptionError{fmt.Errorf(format, args...)} }

// exports is the state of reading papers, which may come from several files.
type exports struct {
	papers *corpus.Collection // nil until a file proves to be an export
	report dataset.Report
	need   string // if set, why a file must be one
	probe  bool   // only to learn whether it is
}

var errIsExport = errors.New("it is an export")

// readGraphs reads the main file and, if it is an export, those to merge with it.
func (r *mainReader) readGraphs(files reading.Sources) error {
	if r.Network != "" && !slices.Contains(Networks(), r.Network) {
		return optionErrorf("--network %q is unknown; there are %s", r.Network, strings.Join(Networks(), ", "))
	}
	for need, given := range []bool{r.Thesaurus != "", r.MinCount != 0, r.Network != "", len(files.More) > 0} {
		if given {
			r.exports.need = [...]string{"--thesaurus", "--min-count", "--network", "reading several files"}[need]
		}
	}
	if err := r.readGraph(files); err != nil || r.exports.papers == nil {
		return err
	}
	for _, path := range files.More {
		r.Main = path
		if err := r.readGraph(reading.Sources{Graph: path, Format: reading.TableFormat(path)}); err != nil {
			return err
		}
	}
	if len(files.Skipped) > 0 {
		r.Notef("Files in the folder that are not exports, skipped: %s.", strings.Join(files.Skipped, ", "))
	}
	report, err := r.exports.papers.Build(r.Ctx, r.Builder)
	if err == nil {
		r.Notes, r.Found.Timed, r.exports.report = append(r.Notes, report.Notes...), true, *report
	}
	return err
}

// refuseGraph fails if a file that is no export had to be one.
func (r *mainReader) refuseGraph(name string) error {
	if r.exports.need == "" {
		return nil
	}
	return optionErrorf("%s is not an export or a table of papers, and %s is only for those; --members names a column of people, and --nodes a table of nodes", name, r.exports.need)
}

// readExport reads text if it declares itself an export.
func (r *mainReader) readExport(s *text.Scanner) (found bool, err error) {
	f, err := biblio.Open(s, r.biblioOptions())
	if f == nil || err != nil {
		return err != nil, err
	}
	return true, r.addExport(f)
}

// isExport reports whether a table is to be read as one of papers.
func (r *mainReader) isExport(t *table.Table) bool {
	_, _, hasEnds := reading.FindEnds(t.Keys)
	if r.Members != "" || hasEnds || r.Source != "" || r.Target != "" || r.TwoMode {
		return r.Members != ""
	}
	return biblio.IsExport(t) || !r.exports.probe && r.exports.need != "" && biblio.HasLists(t)
}

func (r *mainReader) readExportTable(t *table.Table) error {
	f, err := biblio.FromTable(t, r.biblioOptions())
	if err != nil {
		return err
	}
	return r.addExport(f)
}

func (r *mainReader) askedColumns() []string {
	return slices.DeleteFunc(slices.Concat(r.Keep, []string{r.Label, r.Name}), func(name string) bool { return name == "" })
}

func (r *mainReader) biblioOptions() biblio.Options {
	return biblio.Options{
		Members: r.Members, Separator: r.MembersSeparator, Group: r.Group, Time: r.Time,
		Ignores: r.Ignores, Ignored: r.Ignore, Asked: r.askedColumns(), Missing: r.Missing,
	}
}

func (r *mainReader) addExport(f *biblio.File) error {
	if r.exports.probe {
		return errIsExport
	}
	if r.Found.Meet(reading.PaperRows); r.exports.papers == nil {
		if err := r.checkExportOptions(f.Name); err != nil {
			return err
		}
		thesaurus, err := r.readThesaurus()
		if err != nil {
			return err
		}
		r.exports.papers = corpus.New(corpus.Options{
			Kind: corpus.Kind(r.Network), MinCount: r.MinCount, MaxMembers: r.MaxMembers, Thesaurus: thesaurus,
			MergeIDs: r.MergeIDs, Unweighted: r.EdgeWeight == None, Undirected: r.Undirected, LinksOnly: r.LinksOnly,
			Asked: r.askedColumns(), Label: r.Label, Named: r.Name != "",
			Decimal: r.Decimal, Threads: r.Threads, Space: r.Space, Afford: r.Afford,
		})
	}
	return r.exports.papers.Add(r.Ctx, f)
}

func (r *mainReader) checkExportOptions(name string) error {
	switch {
	case r.Directed && r.Network != string(corpus.Citations):
		return optionErrorf("--directed does not apply to %s: of the networks of papers, only --network citations has a direction", name)
	case r.Source != "" || r.Target != "" || r.TwoMode || r.ListSeparator != "" || r.EdgeWeight != "" && r.EdgeWeight != None:
		return optionErrorf("%s is read as papers, which --network links; --source, --target, --two-mode, --list-separator and a column for --edge-weight are for tables of links", name)
	}
	return nil
}

// readThesaurus reads VOSviewer's columns "label" and "replace by".
func (r *mainReader) readThesaurus() (*corpus.Thesaurus, error) {
	if r.Thesaurus == "" {
		return nil, nil
	}
	t, err := r.OpenTable(r.Thesaurus, reading.TableFormat(r.Thesaurus), reading.TableKind{Options: table.Options{Judge: func(keys []string) table.Chance {
		if slices.Contains(keys, "label") && slices.Contains(keys, "replaceby") {
			return table.Certain
		}
		return table.Unlikely
	}}})
	if err != nil {
		return nil, err
	}
	label, by, thesaurus := t.Find("label"), t.Find("replaceby"), &corpus.Thesaurus{}
	if label < 0 || by < 0 {
		return nil, r.CloseTable(t, fmt.Errorf(`%s is not a thesaurus, which has the columns "label" and "replace by"; %s`, t.Name, t.Describe()))
	}
	return thesaurus, r.CloseTable(t, t.Each(func(row []string) error {
		if row[label] == "" {
			return t.Errorf("%s replaces no label", english.Quote(row[by]))
		}
		thesaurus.Add(row[label], row[by])
		return nil
	}))
}

// findExports makes the exports among a folder's files its data. A file that
// cannot be opened beside them counts as one, so that its fault is reported.
func findExports(s *reading.Sources, dir string, names []string, o Options) {
	var paths, others []string
	found := false
	for _, name := range names {
		path := filepath.Join(dir, name)
		if slices.Contains(s.All(), path) || path == filepath.Clean(o.Thesaurus) || bundles[reading.Suffix(name)] != nil {
			continue
		}
		probe := &mainReader{Reader: &reading.Reader{Options: &o, Ctx: context.Background()}, exports: exports{need: "a folder", probe: true}}
		err := probe.readGraph(reading.Sources{Graph: path, Format: reading.TableFormat(path)})
		if found = found || errors.Is(err, errIsExport); errors.As(err, new(OptionError)) {
			others = append(others, name)
		} else {
			paths = append(paths, path)
		}
	}
	if found {
		s.Graph, s.More, s.Skipped = paths[0], paths[1:], others
	}
}
