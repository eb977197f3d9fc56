package biblio

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading/text"
)

// sheet gathers the values of one record's tags, as a row of cells. The values
// of a tag that repeats have a line each.
type sheet struct {
	file    *File
	columns map[string]int // by tag in lower case
	values  [][]byte
	row     []string
}

// newSheet makes a file with a column for each tag that the dialect knows or the user names.
func newSheet(name, kind string, tags *dialect, o Options) (*File, *sheet, error) {
	f := &File{Name: name, Kind: kind, Options: o, Authored: true, lists: listStyle{separator: "\n"}}
	names := strings.Fields(strings.ToUpper(strings.Join(tags[:], " ")))
	byField := tags.columns(names)
	place := func(name string) int {
		if !slices.ContainsFunc(names, func(known string) bool { return key(known) == key(name) }) {
			names = append(names, name)
		}
		return slices.IndexFunc(names, func(known string) bool { return key(known) == key(name) })
	}
	isField := func(name string) bool {
		for field := range Fields {
			if strings.EqualFold(field.String(), name) {
				return true
			}
		}
		return name == ""
	}
	for _, name := range o.Asked {
		if !isField(name) {
			names[place(name)] = name
		}
	}
	f.unknown = slices.DeleteFunc(slices.Clone(o.Ignored), isField)
	if !isField(o.Time) {
		reassign(&byField, Year, place(o.Time))
	}
	if at := slices.IndexFunc(byField[Authors], func(c int) bool { return key(names[c]) == key(o.Members) }); at >= 0 {
		byField[Authors] = byField[Authors][at : at+1]
	} else if o.Members != "" && !strings.HasPrefix(key(o.Members), "author") || o.Group != "" {
		return nil, nil, fmt.Errorf("%s is a %s export, whose fields kith knows; choose what to link with --network, in place of --members", name, kind)
	}
	f.setColumns(names, byField, true)
	s := &sheet{file: f, columns: map[string]int{}, values: make([][]byte, len(names)), row: make([]string, len(names))}
	for c, name := range names {
		s.columns[key(name)] = c
	}
	return f, s, nil
}

// add sets a value after the tag's earlier ones, if it is a tag to keep.
func (s *sheet) add(tag, joint, value string) {
	if c, found := s.columns[tag]; found && value != "" {
		if len(s.values[c]) > 0 {
			s.values[c] = append(s.values[c], joint...)
		}
		s.values[c] = append(s.values[c], value...)
	}
}

// meet lets a tag that kith does not read be ignored like any column.
func (s *sheet) meet(tag string) {
	if at := slices.IndexFunc(s.file.unknown, func(name string) bool { return key(name) == tag }); at >= 0 {
		s.file.Ignores(s.file.unknown[at])
		s.file.unknown = slices.Delete(s.file.unknown, at, at+1)
	}
}

// take gives the row and starts another.
func (s *sheet) take() []string {
	for c, value := range s.values {
		s.row[c], s.values[c] = string(value), value[:0]
	}
	return s.row
}

// taggedFormat has a tag at the start of each field's first line.
type taggedFormat struct {
	kind string
	tags *dialect
	// cut gives a line's tag and value, or no tag if it continues a field.
	cut        func(line string) (tag, value string)
	first      string   // the tag that starts a record
	last       string   // that ends one
	endless    bool     // whether a record may end without it
	lineByLine []string // tags whose every line is a value
	// amend gives the tag and value to store.
	amend func(s *sheet, tag, value string) (string, string)
}

var wosPlain = taggedFormat{
	kind: webOfScience, tags: &wosTags, first: "pt", last: "er", lineByLine: []string{"au", "af", "cr", "c1"},
	cut: func(line string) (string, string) {
		if isTag(line[:min(len(line), 2)], 2) && (len(line) == 2 || line[2] == ' ') {
			return line[:2], line[2:]
		}
		return "", line
	},
}

var ris = taggedFormat{
	kind: "RIS", first: "ty", last: "er", lineByLine: []string{"kw", "au", "cr"},
	tags: &dialect{
		Title: "ti t1", Abstract: "ab n2", Keywords: "kw", Authors: "au a1", Source: "t2 jf jo ja j2", Year: "py y1 da", Cited: "tc",
		DOI: "do", ServiceID: "ut", Volume: "vl", Page: "sp c7", Addresses: "ad", References: "cr",
	},
	cut: func(line string) (string, string) {
		if tag, value, found := strings.Cut(line[:min(len(line), 5)], "-"); found && len(tag) > 2 && isTag(strings.TrimRight(tag, " "), 2) {
			return tag[:2], line[min(len(line), 5)-len(value):]
		}
		return "", line
	},
	amend: func(s *sheet, tag, value string) (string, string) {
		if tag == "an" && strings.HasPrefix(value, "WOS:") {
			return "ut", value
		}
		if tag == "n1" {
			return readNote(s, value)
		}
		return tag, value
	},
}

// readNote finds the citations and references that Scopus and Web of Science put in a note.
func readNote(s *sheet, note string) (tag, value string) {
	note, references, _ := strings.Cut(note, "References: ")
	s.add("cr", "; ", references)
	for _, mark := range []string{"cited by", "times cited in web of science core collection"} {
		if _, rest, found := strings.Cut(strings.ToLower(note), mark); found {
			rest = strings.TrimLeft(rest, ": \u00a0")
			return "tc", rest[:len(rest)-len(strings.TrimLeft(rest, digits))]
		}
	}
	return "", ""
}

var medline = taggedFormat{
	kind: "MEDLINE", first: "pmid", last: "so", endless: true,
	tags: &dialect{
		Title: "ti bti", Abstract: "ab", Keywords: "ot", IndexTerms: "mh", Authors: "fau au", Source: "jt ta", Year: "dp",
		DOI: "aid lid", PMID: "pmid", Volume: "vi", Page: "pg", Addresses: "ad",
	},
	cut: func(line string) (string, string) {
		if tag := strings.TrimRight(line[:min(len(line), 4)], " "); len(line) > 4 && line[4] == '-' && isTag(tag, len(tag)) {
			return tag, line[5:]
		}
		return "", line
	},
	amend: func(_ *sheet, tag, value string) (string, string) {
		if (tag == "aid" || tag == "lid") && !strings.HasSuffix(value, "[doi]") {
			return "", ""
		}
		return tag, value
	},
}

func isTag(s string, length int) bool {
	return len(s) == length && length > 1 && !isDigit(s[0]) && !strings.ContainsFunc(s, func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
}

func (t *taggedFormat) open(s *text.Scanner, o Options) (*File, error) {
	f, sheet, err := newSheet(s.Name, t.kind, t.tags, o)
	if err != nil {
		return nil, err
	}
	f.rows = func(visit func([]string) error) error {
		return (&taggedReader{taggedFormat: t, sheet: sheet, visit: visit}).read(s)
	}
	return f, nil
}

type taggedReader struct {
	*taggedFormat
	*sheet
	visit func([]string) error

	tag            string // of the field in hand
	value          []byte
	start          int  // the line of the record in hand, or 0
	ended, unended int  // records with and without their last tag
	unclosed       bool // whether a file that has begun with FN lacks its EF
	strays         english.Tally
}

func (r *taggedReader) read(s *text.Scanner) error {
	for {
		line, err := s.ReadLine()
		if errors.Is(err, io.EOF) {
			return r.finish()
		} else if err != nil {
			return err
		}
		if err := r.readLine(strings.TrimRightFunc(strings.TrimPrefix(line, "\ufeff"), unicode.IsSpace), s.Line()); err != nil {
			return err
		}
	}
}

// typeset undoes what a word processor or a web page does to the gap after a tag.
var typeset = strings.NewReplacer("\u00a0", " ", " – ", " - ", " — ", " - ")

func (r *taggedReader) readLine(line string, number int) (err error) {
	if start := line[:min(len(line), len("TY  - "))]; strings.ContainsFunc(start, func(r rune) bool { return r > unicode.MaxASCII }) {
		line = typeset.Replace(line)
	}
	tag, value := r.cut(line)
	if value = strings.TrimSpace(value); tag == "" {
		if slices.Contains(r.lineByLine, r.tag) || r.tag == "ad" && !r.endless {
			r.value = append(append(r.value, '\n'), value...)
		} else if r.tag != "" && value != "" {
			r.value = append(append(r.value, ' '), value...)
		}
		return nil
	}
	r.endField()
	switch tag = strings.ToLower(tag); {
	case tag == r.first && r.start > 0 && !r.endless:
		return fmt.Errorf("%s:%d: a record starts before the one on line %d has ended with ER; %w", r.file.Name, number, r.start, errCutShort)
	case tag == r.first:
		if r.start > 0 {
			r.unended, err = r.unended+1, r.visit(r.take())
		}
		r.start = number
	case r.start == 0:
		if tag == "fn" || tag == "ef" {
			r.unclosed = tag == "fn"
		} else if tag != "vr" && !r.endless {
			r.strays.Add(line)
		}
		return nil
	case tag == r.last:
		r.start, r.ended = 0, r.ended+1
		return r.visit(r.take())
	}
	r.tag, r.value = tag, append(r.value[:0], value...)
	return err
}

func (r *taggedReader) endField() {
	r.meet(r.tag)
	if _, kept := r.columns[r.tag]; kept || r.amend != nil {
		tag, value := r.tag, strings.TrimSpace(string(r.value))
		if r.amend != nil {
			tag, value = r.amend(r.sheet, tag, value)
		}
		r.add(tag, "\n", value)
	}
	r.tag, r.value = "", r.value[:0]
}

func (r *taggedReader) finish() error {
	if r.strays.Count > 0 {
		r.file.notef("lines outside any record, skipped: %v.", r.strays)
	}
	if r.endField(); r.start == 0 {
		if r.unclosed {
			r.file.notef("the closing line EF is missing, so the export may have been cut short after its %s.", english.Count(r.ended, "record"))
		}
		return nil
	}
	// MEDLINE's books have no SO, and nor do its records as some programs write them.
	isBook := r.endless && len(r.values[r.columns["bti"]]) > 0
	if !r.endless || r.ended > r.unended && !isBook {
		return fmt.Errorf("%s:%d: the file ends inside this record, before its %s line; %w", r.file.Name, r.start, strings.ToUpper(r.last), errCutShort)
	}
	return r.visit(r.take())
}
