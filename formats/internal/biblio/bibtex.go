package biblio

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading/text"
)

// BibTeX's own fields, and those that Web of Science and Scopus add.
var bibtexFields = dialect{
	Title: "title", Abstract: "abstract", Keywords: "authorkeywords keywords", IndexTerms: "keywordsplus", Authors: "author",
	Source: "journal journaltitle booktitle", Year: "year date earlyaccessdate", Cited: "timescited tc", DOI: "doi", ServiceID: "uniqueid",
	PMID: "pmid", Volume: "volume", Page: "pages articlenumber", Addresses: "affiliation affiliations", Institutions: "c3",
	References: "citedreferences references cr",
}

// bibtexReader reads an entry at a time, so a file may be of any size.
type bibtexReader struct {
	*sheet
	macros map[string]string // from @string
	rest   string            // of the entry in hand
}

func openBibTeX(s *text.Scanner, o Options) (*File, error) {
	f, sheet, err := newSheet(s.Name, "BibTeX", &bibtexFields, o)
	if err != nil {
		return nil, err
	}
	r := &bibtexReader{sheet: sheet, macros: map[string]string{}}
	f.rows = func(visit func([]string) error) error {
		return eachEntry(s, func(kind, body string, line int) error {
			if kind == "comment" || kind == "preamble" {
				return nil
			}
			if err := r.readEntry(kind, body); err != nil {
				return fmt.Errorf("%s:%d: %w", s.Name, line, err)
			} else if kind == "string" {
				return nil
			}
			return visit(r.take())
		})
	}
	return f, nil
}

// eachEntry visits what stands between the outer braces or brackets of each @kind.
func eachEntry(s *text.Scanner, visit func(kind, body string, line int) error) error {
	var (
		kind         string
		body         []byte
		closer       byte
		start, depth int
	)
	for {
		line, err := s.ReadLine()
		switch {
		case errors.Is(err, io.EOF) && start > 0:
			return fmt.Errorf("%s:%d: the file ends inside this entry, which lacks a closing brace; %w", s.Name, start, errCutShort)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(body) > text.MaxLine:
			return fmt.Errorf("%s:%d: the entry is longer than %d MiB, which is the limit; a brace may be unclosed", s.Name, start, text.MaxLine>>20)
		}
		for line != "" {
			if start == 0 {
				var opened bool
				if kind, closer, line, opened = cutOpening(line); !opened {
					break
				}
				start, depth, body = s.Line(), 0, body[:0]
			} else if other, brace, _, opened := cutOpening(line); opened && brace == '}' && line[0] == '@' && kind != "comment" {
				return fmt.Errorf("%s:%d: an @%s starts before the entry on line %d has ended; that one lacks a closing brace", s.Name, s.Line(), other, start)
			}
			end := closing(line, closer, &depth)
			if body = append(body, line[:end]...); end == len(line) {
				body = append(body, '\n')
				break
			}
			if err := visit(kind, string(body), start); err != nil {
				return err
			}
			start, line = 0, line[end+1:]
		}
	}
}

// cutOpening cuts "@article{" from the start of a line.
func cutOpening(line string) (kind string, closer byte, rest string, found bool) {
	rest, found = strings.CutPrefix(strings.TrimLeft(line, " \t,\ufeff"), "@")
	if !found {
		return "", 0, "", false
	}
	at := strings.IndexAny(rest, "{(")
	if at < 1 || strings.ContainsAny(rest[:at], ".,;}") {
		return "", 0, "", false
	}
	if closer = '}'; rest[at] == '(' {
		closer = ')'
	}
	return key(rest[:at]), closer, rest[at+1:], true
}

// closing gives the place of the closer outside all braces, or len(s). A brace
// after a backslash is text, as exporters mean it, though BibTeX counts it.
func closing(s string, closer byte, depth *int) int {
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == closer && *depth == 0:
			return i
		case c == '{':
			*depth++
		case c == '}':
			*depth--
		}
	}
	return len(s)
}

func (r *bibtexReader) readEntry(kind, body string) error {
	if r.rest = body; kind != "string" {
		if comma := strings.IndexByte(body, ','); comma < 0 || !strings.Contains(body[:comma], "=") {
			_, r.rest, _ = strings.Cut(body, ",") // the citation key
		}
	}
	fields := map[string]string{}
	for r.skip(", \t\n"); r.rest != ""; r.skip(", \t\n") {
		name, rest, found := strings.Cut(r.rest, "=")
		if !found {
			return fmt.Errorf("want a field, as in title = {...}, not %s", english.Quote(r.rest))
		}
		r.rest = rest
		if kind == "string" {
			r.macros[key(name)] = r.value()
		} else {
			fields[key(name)] = r.value()
		}
	}
	r.store(fields)
	return nil
}

// skip passes over the given bytes, and lines that are commented out.
func (r *bibtexReader) skip(bytes string) {
	for r.rest = strings.TrimLeft(r.rest, bytes); strings.HasPrefix(r.rest, "%"); r.rest = strings.TrimLeft(r.rest, bytes) {
		_, r.rest, _ = strings.Cut(r.rest, "\n")
	}
}

// value reads pieces that are joined by #: in braces, in quotes, or a number or macro.
func (r *bibtexReader) value() string {
	var value strings.Builder
	for more := true; more && value.Len() < text.MaxLine; r.rest, more = strings.CutPrefix(r.rest, "#") {
		if r.skip(" \t\n"); r.rest == "" {
			break
		}
		if closer, quoted := map[byte]byte{'{': '}', '"': '"'}[r.rest[0]]; quoted {
			end := 1 + closing(r.rest[1:], closer, new(int))
			value.WriteString(r.rest[1:end])
			r.rest = r.rest[min(end+1, len(r.rest)):]
		} else {
			end := strings.IndexAny(r.rest+",", ",#\n")
			word := strings.TrimSpace(r.rest[:end])
			if macro, defined := r.macros[key(word)]; defined {
				const longestMacro = 1 << 10 // so that macros of macros cannot grow without end
				word = strings.ToValidUTF8(macro[:min(len(macro), longestMacro)], "")
			}
			value.WriteString(word)
			r.rest = r.rest[end:]
		}
		r.skip(" \t\n")
	}
	return value.String()
}

func (r *bibtexReader) store(fields map[string]string) {
	if _, fromWoS := fields["uniqueid"]; fromWoS {
		fields["c3"], fields["affiliations"] = fields["affiliations"], ""
	}
	if fields["authorkeywords"] != "" || fields["source"] == "Scopus" { // whose keywords are its index terms
		fields["keywordsplus"], fields["keywords"] = fields["keywords"], ""
	}
	tag, count := readNote(r.sheet, fields["note"])
	r.add(tag, "", count)
	authors := splitAuthors(fields["author"])
	for name, value := range fields {
		r.meet(name)
		switch _, kept := r.columns[name]; {
		case !kept:
		case name == "author":
			r.add(name, "", strings.Join(authors, "\n"))
		case name == "citedreferences" || name == "affiliation":
			for line := range strings.SplitSeq(value, ".\n") {
				r.add(name, "\n", withoutAuthors(plainText(line), authors))
			}
		case name == "doi":
			r.add(name, "", strings.NewReplacer(`\`, "", "{", "", "}", "").Replace(value))
		default:
			r.add(name, "", plainText(value))
		}
	}
}

// splitAuthors cuts at each "and" outside braces.
func splitAuthors(list string) (authors []string) {
	list = strings.Join(strings.Fields(list), " ")
	if strings.HasPrefix(list, "{") && closing(list[1:], '}', new(int)) == len(list)-2 && strings.Contains(list, ",") {
		list = list[1 : len(list)-1] // Web of Science has doubled the braces of every field
	}
	depth, start := 0, 0
	for i := 0; i < len(list); i++ {
		switch {
		case list[i] == '{':
			depth++
		case list[i] == '}':
			depth--
		case depth == 0 && strings.EqualFold(list[i:min(i+len(" and "), len(list))], " and "):
			authors, start = append(authors, plainText(list[start:i])), i+len(" and ")
			i = start - 1
		}
	}
	return append(authors, plainText(list[start:]))
}

// withoutAuthors drops the names that Web of Science puts before an address, as in "Lee, Ann; Yu, Bo, Univ Kent".
func withoutAuthors(address string, authors []string) string {
	for _, author := range authors { // in the order of the paper
		if rest, found := strings.CutPrefix(address, author); found && (strings.HasPrefix(rest, "; ") || strings.HasPrefix(rest, ", ")) {
			address = rest[len("; "):]
		}
	}
	return address
}
