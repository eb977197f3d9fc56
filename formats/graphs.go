package formats

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kith/kith/formats/internal/biblio"
	"github.com/kith/kith/formats/internal/codec"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/formats/internal/text"
)

// textFormats read a graph from one text file.
var textFormats = map[string]func(*reader, *text.Scanner) error{
	"gml":     (*reader).readGML,
	"graphml": (*reader).readXML,
	"gexf":    (*reader).readXML,
	"xml":     (*reader).readXML,
	"json":    (*reader).readJSON,
	"cyjs":    (*reader).readJSON,
	"net":     (*reader).readPajek,
	"paj":     (*reader).readPajek,
	"pajek":   (*reader).readPajek,
	"mtx":     (*reader).readMatrixMarket,
	"mm":      (*reader).readMatrixMarket,
	"graph":   (*reader).readMETIS,
	"metis":   (*reader).readMETIS,
	"adjlist": (*reader).readAdjacencyList,
	"cites":   (*reader).readCitations,
}

// bundles are formats that may bring features and labels as well.
var bundles = map[string]func(*reader, sources) error{
	"npy":     (*reader).readNPY,
	"npz":     (*reader).readNPZ,
	"content": (*reader).readLINQS,
	"ogb":     (*reader).readOGB,
}

func isReadable(extension string) bool { return slices.Contains(readableExtensions(), extension) }

func readableExtensions() []string {
	all := slices.Concat(tableExtensions, biblio.Extensions, slices.Collect(maps.Keys(textFormats)), slices.Collect(maps.Keys(bundles)))
	slices.Sort(all)
	return slices.Compact(all)
}

// mainReader reads the main file, in whatever format it proves to have.
type mainReader struct {
	*reader
	exports exports
}

func (r *mainReader) readGraph(files sources) error {
	if read, ok := bundles[files.format]; ok {
		if err := r.refuseGraph(files.graph); err != nil {
			return err
		}
		return read(r.reader, files)
	}
	if _, needed, _ := codec.For(files.format); needed {
		return r.readGraphTable(r.openTable(files.graph, files.format, r.mainTable(linkTable)))
	}
	s, err := r.scan(files.graph)
	if err != nil {
		return err
	}
	defer s.Close()
	if found, err := r.readExport(s); found {
		return err
	}
	format := files.format
	if format == "jsonl" || format == "ndjson" {
		return r.readGraphTable(r.openJSON(s, r.mainTable(linkTable)))
	}
	if r.Format == "" {
		head, _ := s.Head(1 << 12)
		if evident := sniff(head[:min(len(head), 1<<16)]); evident != "" {
			format = evident
		} else if name := foreignFormat(head[:min(len(head), 1<<16)]); name != "" {
			return fmt.Errorf("%s is a %s file, which kith does not read; save its links as CSV or GraphML", files.graph, name)
		}
	}
	if head, _ := s.Head(1 << 12); format == "json" && strings.HasPrefix(strings.TrimSpace(head), "[") {
		return r.readGraphTable(r.openJSON(s, r.mainTable(linkTable)))
	}
	if read, ok := textFormats[format]; ok {
		if err := r.refuseGraph(s.Name); err != nil {
			return err
		}
		return read(r.reader, s)
	}
	t, err := r.openText(s, r.mainTable(linkTable))
	if err == nil && slices.Contains(biblio.Extensions, format) && !r.isExport(t) {
		return r.finish(t, biblio.ErrMislabelled(s.Name, format))
	}
	return r.readGraphTable(t, err)
}

// readGraphTable reads a table of links, of papers, or that is a matrix.
func (r *mainReader) readGraphTable(t *table.Table, err error) error {
	switch {
	case err != nil:
		return err
	case r.isExport(t):
		return r.finish(t, r.readExportTable(t))
	case r.exports.need != "":
		return r.finish(t, r.refuseGraph(t.Name))
	case r.Source == "" && r.Target == "" && isAdjacencyMatrix(t):
		return r.finish(t, r.readAdjacencyMatrix(t))
	}
	return r.finish(t, r.readLinks(t))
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
	if isMultiline(head) {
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
