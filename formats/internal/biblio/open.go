package biblio

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"github.com/kith/kith/internal/reading/table"
	"github.com/kith/kith/internal/reading/text"
)

// Extensions are those of the exports that are neither tables nor JSON.
var Extensions = []string{"ris", "bib", "bibtex", "nbib", "medline", "ciw", "isi"}

const webOfScience = "Web of Science"

var errCutShort = errors.New("the export may have been cut short, so download it again")

// A format is known by how it starts, whatever its file is called.
type format struct {
	start *regexp.Regexp
	open  func(*text.Scanner, Options) (*File, error)
}

var formats = sync.OnceValue(func() []format {
	const lines = `\A(?:[^\r\n]*[\r\n]+){0,12}?` // of a service's greeting, or a user's title
	known := func(start string, open func(*text.Scanner, Options) (*File, error)) format {
		return format{regexp.MustCompile(start), open}
	}
	foreign := func(start, what string) format {
		return known(start, func(s *text.Scanner, _ Options) (*File, error) { return nil, fmt.Errorf("%s is %s", s.Name, what) })
	}
	return []format{
		known(lines+`"?PT"?\t[^\r\n]*\bTI\b`, openTabbed),
		known(`\A\s*(FN [^\r\n]*\s+VR |PT [A-Z]\s+[A-Z][A-Z0-9] )`, wosPlain.open),
		known(`\A\s*PMID- ?\d`, medline.open),
		known(lines+`TY {1,2}- `, ris.open),
		known(`(?m)^[ \t]*@(?i:article|book|inbook|incollection|inproceedings|conference|proceedings|misc|online|string|comment|preamble|techreport|report|unpublished|\w*thesis)\s*[{(]`, openBibTeX),
		known(`(?s)\A\s*\{.*?"nodes"\s*:\s*\[\s*\{`, func(*text.Scanner, Options) (*File, error) { return nil, nil }), // a graph, perhaps of works
		known(`(?s)\A\s*[\[{].*?"(authorships|referenced_works|abstract_inverted_index)"\s*:\s*[\[{]`, openOpenAlex),
		foreign(`(?i)\A\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)`, "a web page, not GraphML or GEXF or an export; a service sends one when a login has run out, so download the file again"),
		foreign(`<!DOCTYPE PubmedArticleSet|\A\s*(<\?xml[^>]*>\s*)?<PubmedArticleSet`, `PubMed's XML, which kith does not read; save the results in the format "PubMed" or "CSV"`),
		foreign(`(?s)\A\s*1[.:] .*\bPMID: \d`, `PubMed's summary or abstract text, which has no fields; save the results in the format "PubMed" or "CSV"`),
		foreign(`\A\s*Scopus\s+EXPORT DATE:[^@]*\z`, "Scopus's plain text, which has no fields; export the documents as CSV"),
		foreign(`\A\s*%0 [A-Z][^\r\n]*\s+%[A-Z0-9] `, "in EndNote's own format, which kith does not read; export the references as RIS"),
	}
})

// Open reads text that declares itself an export. It gives nil for any other,
// such as a table, and then has read nothing.
func Open(s *text.Scanner, o Options) (*File, error) {
	const enough = 1 << 14
	head, _ := s.Head(enough)
	for _, format := range formats() {
		if format.start.MatchString(head[:min(len(head), enough)]) {
			return format.open(s, o)
		}
	}
	return nil, nil
}

// ErrMislabelled explains why a file with one of Extensions could not be read.
func ErrMislabelled(name, extension string) error {
	start := map[string]string{"ris": `"TY  - "`, "bib": "@", "bibtex": "@", "nbib": `"PMID- "`, "medline": `"PMID- "`}[extension]
	return fmt.Errorf("%s is named as a .%s export, whose records start with %s, but has none; if its start was cut off, download it again, and else name its format with --format",
		name, extension, cmp.Or(start, `"PT "`))
}

func openTabbed(s *text.Scanner, o Options) (*File, error) {
	t, err := table.Open(s.Name, unquotedRows{s}, table.Options{Judge: func(keys []string) table.Chance {
		if IsHeader(keys) {
			return table.Certain
		}
		return table.Unlikely
	}})
	if err != nil {
		return nil, err
	}
	return FromTable(t, o)
}
