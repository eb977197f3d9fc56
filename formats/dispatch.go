package formats

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kith/kith/formats/internal/arrays"
	"github.com/kith/kith/formats/internal/biblio"
	"github.com/kith/kith/formats/internal/graphs"
	"github.com/kith/kith/formats/internal/tables"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/codec"
	"github.com/kith/kith/internal/reading/table"
	"github.com/kith/kith/internal/reading/text"
)

// textFormats read a graph from one text file.
var textFormats = map[string]func(*reading.Reader, *text.Scanner) error{
	"gml":     graphs.ReadGML,
	"graphml": graphs.ReadXML,
	"gexf":    graphs.ReadXML,
	"xml":     graphs.ReadXML,
	"json":    graphs.ReadJSON,
	"cyjs":    graphs.ReadJSON,
	"net":     graphs.ReadPajek,
	"paj":     graphs.ReadPajek,
	"pajek":   graphs.ReadPajek,
	"mtx":     arrays.ReadMatrixMarket,
	"mm":      arrays.ReadMatrixMarket,
	"graph":   graphs.ReadMETIS,
	"metis":   graphs.ReadMETIS,
	"adjlist": graphs.ReadAdjacencyList,
	"cites":   graphs.ReadCitations,
}

// bundles are formats that may bring features and labels as well.
var bundles = map[string]func(*reading.Reader, reading.Sources) error{
	"npy":     arrays.ReadNPY,
	"npz":     arrays.ReadNPZ,
	"content": graphs.ReadLINQS,
	"ogb":     arrays.ReadOGB,
}

func isReadable(extension string) bool { return slices.Contains(readableExtensions(), extension) }

func readableExtensions() []string {
	all := slices.Concat(reading.TableFormats, biblio.Extensions, slices.Collect(maps.Keys(textFormats)), slices.Collect(maps.Keys(bundles)))
	slices.Sort(all)
	return slices.Compact(all)
}

// mainReader reads the main file, in whatever format it proves to have.
type mainReader struct {
	*reading.Reader
	exports exports
}

func (r *mainReader) readGraph(files reading.Sources) error {
	if read, ok := bundles[files.Format]; ok {
		if err := r.refuseGraph(files.Graph); err != nil {
			return err
		}
		return read(r.Reader, files)
	}
	if c, needed, _ := codec.For(files.Format); needed {
		if c.OpenBook != nil {
			r.Found.Meet(reading.Workbook | reading.MaybeHeaded)
		}
		return r.readGraphTable(r.OpenTable(files.Graph, files.Format, r.tableKind()))
	}
	s, err := r.Scan(files.Graph)
	if err != nil {
		return err
	}
	defer s.Close()
	if found, err := r.readExport(s); found {
		return err
	}
	format := files.Format
	if format == "jsonl" || format == "ndjson" {
		return r.readGraphTable(r.OpenJSON(s, r.tableKind()))
	}
	if r.Format == "" {
		head, _ := s.Head(1 << 12)
		if evident := sniff(head[:min(len(head), 1<<16)]); evident != "" {
			format = evident
		} else if name := foreignFormat(head[:min(len(head), 1<<16)]); name != "" {
			return fmt.Errorf("%s is a %s file, which kith does not read; save its links as CSV or GraphML", files.Graph, name)
		}
	}
	if head, _ := s.Head(1 << 12); format == "json" && strings.HasPrefix(strings.TrimSpace(head), "[") {
		return r.readGraphTable(r.OpenJSON(s, r.tableKind()))
	}
	if read, ok := textFormats[format]; ok {
		if err := r.refuseGraph(s.Name); err != nil {
			return err
		}
		r.Found.Meet(map[string]reading.Trait{"adjlist": reading.Separated, "json": reading.NamedEnds, "cyjs": reading.NamedEnds}[format])
		return read(r.Reader, s)
	}
	r.Found.Meet(reading.Separated | reading.MaybeHeaded)
	t, err := r.OpenText(s, r.tableKind())
	if err == nil && slices.Contains(biblio.Extensions, format) && !r.isExport(t) {
		return r.CloseTable(t, biblio.ErrMislabelled(s.Name, format))
	}
	return r.readGraphTable(t, err)
}

// tableKind expects the header of links or of an export.
func (r *mainReader) tableKind() reading.TableKind {
	kind := r.MainTable(reading.LinkTable)
	ofLinks := kind.Judge
	kind.Judge = func(keys []string) table.Chance {
		if biblio.IsHeader(keys) {
			return table.Certain
		}
		return ofLinks(keys)
	}
	return kind
}

// readGraphTable reads a table of links, of papers, or that is a matrix.
func (r *mainReader) readGraphTable(t *table.Table, err error) error {
	switch r.Found.Meet(reading.Tabular); {
	case err != nil:
		return err
	case r.isExport(t):
		return r.CloseTable(t, r.readExportTable(t))
	case r.exports.need != "":
		return r.CloseTable(t, r.refuseGraph(t.Name))
	case r.Source == "" && r.Target == "" && tables.IsAdjacencyMatrix(t):
		return r.CloseTable(t, tables.ReadAdjacencyMatrix(r.Reader, t))
	}
	r.Found.Meet(reading.LinkRows)
	return r.CloseTable(t, tables.ReadLinks(r.Reader, t))
}

var signatures = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		"xml":   regexp.MustCompile(`\A\s*<(\?xml|graphml|gexf|!--|!DOCTYPE)`),
		"json":  regexp.MustCompile(`\A\s*(\[\s*)?\{\s*"[^"\n]*"\s*:`),
		"mtx":   regexp.MustCompile(`(?i)\A%%?MatrixMarket`),
		"net":   regexp.MustCompile(`(?i)\A(\s*(%|\*network)[^\r\n]*[\r\n])*\s*\*vertices\s+\d`),
		"gml":   regexp.MustCompile(`\A(\s*(#|Creator\s|Version\s)[^\r\n]*[\r\n])*\s*graph\s*\[`),
		"cites": regexp.MustCompile(`\A(UN)?DIRECTED\t\S+\s+NO_FEATURES`),
	}
})

// sniff names the format that text declares itself to be, whatever its file is called.
func sniff(head string) string {
	if graphs.IsMultiline(head) {
		return "adjlist"
	}
	if start := strings.TrimSpace(head); start == "" || !strings.ContainsAny(start[:1], "<[{%*#CVgUD") {
		return ""
	}
	for format, signature := range signatures() {
		if signature.MatchString(head) {
			return format
		}
	}
	return ""
}

// foreignFormat names a graph format that kith does not read, and whose lines
// could pass for a table of links.
func foreignFormat(head string) string {
	switch {
	case dimacsStart().MatchString(head):
		return "DIMACS"
	case dotStart().MatchString(head):
		return "Graphviz"
	}
	return ""
}

var (
	dimacsStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\A(\s*c( [^\r\n]*)?[\r\n])*\s*p +(edges?|col|sp|max|min|tw) +\d+ +\d+\s`)
	})
	dotStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\A(\s*(//|#)[^\r\n]*[\r\n])*\s*(strict\s+)?(di)?graph(\s+(\w+|"[^"]*"))?\s*\{`)
	})
)
