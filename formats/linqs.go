package formats

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
)

// The ends of the names of Pubmed's two files, in lower case.
const (
	pubmedNodes = ".node.paper.tab"
	pubmedLinks = ".directed.cites.tab"
)

// citationsOf names the file of links that goes with a LINQS file of papers.
func citationsOf(path string) string {
	stem, _ := split(path)
	want := stem + ".cites"
	if before, ok := strings.CutSuffix(stem+".tab", pubmedNodes); ok {
		want = before + pubmedLinks
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if stem, extension := split(entry.Name()); stem+"."+extension == want {
			want = entry.Name()
		}
	}
	return filepath.Join(filepath.Dir(path), want)
}

// readCitations reads a .cites file without its papers.
func (r *reader) readCitations(s *text.Scanner) error {
	r.setWay(oneWay)
	return eachCitation(s, r.b.AddLink)
}

// eachCitation reads "cited citing" lines, or Pubmed's "7 paper:citing | paper:cited"
// under two lines of header.
func eachCitation(s *text.Scanner, visit func(citing, cited string)) error {
	return eachLine(s, "#", func(words []string) error {
		switch {
		case len(words) == 0 || s.Line() <= 2 && (strings.HasSuffix(words[0], "DIRECTED") || words[0] == "NO_FEATURES"):
		case len(words) == 2:
			visit(words[1], words[0])
		case len(words) >= 4 && words[2] == "|":
			untyped := func(id string) string { return id[strings.IndexByte(id, ':')+1:] }
			visit(untyped(words[1]), untyped(words[3]))
		default:
			return errors.New("want the ids of two papers")
		}
		return nil
	})
}

// readLINQS reads a file of papers with their words and classes, and the
// citations among those papers.
func (r *reader) readLINQS(files sources) error {
	s, err := r.scan(files.graph)
	if err != nil {
		return err
	}
	defer s.Close()
	papers := &paperReader{reader: r, numbers: number.Parser{Mark: '.'}}
	read := papers.readContent
	if head, _ := s.Head(5); strings.HasPrefix(head, "NODE\t") {
		read = func(words []string) error { return papers.readPubmed(s.Line(), words) }
	}
	if err := eachLine(s, "#", read); err != nil {
		return err
	}
	citations, err := r.scan(files.companions[0])
	if err != nil {
		return fmt.Errorf("%s needs its citations beside it: %w", s.Name, err)
	}
	defer citations.Close()
	r.setWay(oneWay)
	var strangers english.Tally
	err = eachCitation(citations, func(a, b string) {
		u, knownA := r.b.Find(a)
		v, knownB := r.b.Find(b)
		switch {
		case !knownA:
			strangers.Add(a)
		case !knownB:
			strangers.Add(b)
		default:
			r.b.Connect(u, v, 0)
		}
	})
	if strangers.Count > 0 {
		r.notef("%s: citations of or by papers that %s lacks, left out: %v.", citations.Name, filepath.Base(s.Name), strangers)
	}
	return err
}

type paperReader struct {
	*reader
	numbers number.Parser
	words   []int32 // the features' columns
}

// readContent reads "id value... class".
func (p *paperReader) readContent(cells []string) error {
	if len(cells) == 0 {
		return nil
	}
	if p.LinksOnly && len(cells) > 2 {
		cells = []string{cells[0], cells[len(cells)-1]}
	}
	for p.b.Nodes() == 0 && len(p.words) < len(cells)-2 {
		p.words = append(p.words, p.b.Features.Column("f"+strconv.Itoa(len(p.words))))
	}
	if len(cells) != len(p.words)+2 {
		return fmt.Errorf("want an id, %d values and a class, not %d cells", len(p.words), len(cells))
	}
	p.b.AddNode(cells[0])
	p.b.Labels.Add(cells[0], cells[len(cells)-1])
	for i, cell := range cells[1 : len(cells)-1] {
		if cell == "0" {
			continue
		}
		x, err := featureValue(&p.numbers, cell)
		if err != nil {
			return err
		}
		p.b.Features.AddAt(cells[0], p.words[i], x)
	}
	return nil
}

// readPubmed reads "id label=1 w-word=0.1 ... summary=..." under two lines of header.
func (p *paperReader) readPubmed(line int, cells []string) error {
	if line <= 2 || len(cells) == 0 {
		return nil
	}
	p.b.AddNode(cells[0])
	for _, cell := range cells[1:] {
		switch name, value, _ := strings.Cut(cell, "="); {
		case name == "label":
			p.b.Labels.Add(cells[0], value)
		case name == "summary" || p.LinksOnly:
		default:
			x, err := featureValue(&p.numbers, value)
			if err != nil {
				return err
			}
			p.b.Features.Add(cells[0], strings.TrimPrefix(name, "w-"), x)
		}
	}
	return nil
}
