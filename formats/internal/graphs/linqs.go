package graphs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
)

// The ends of the names of Pubmed's two files, in lower case.
const (
	PubmedNodes = ".node.paper.tab"
	pubmedLinks = ".directed.cites.tab"
)

// CitationsOf names the file of links that goes with a LINQS file of papers.
func CitationsOf(path string) string {
	stem, _ := reading.SplitName(path)
	want := stem + ".cites"
	if before, ok := strings.CutSuffix(stem+".tab", PubmedNodes); ok {
		want = before + pubmedLinks
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if stem, extension := reading.SplitName(entry.Name()); stem+"."+extension == want {
			want = entry.Name()
		}
	}
	return filepath.Join(filepath.Dir(path), want)
}

// ReadCitations reads a .cites file without its papers.
func ReadCitations(r *reading.Reader, s *text.Scanner) error {
	links.SetWay(r, links.OneWay)
	return eachCitation(s, r.Builder.AddLink)
}

// eachCitation reads "cited citing" lines, or Pubmed's "7 paper:citing | paper:cited"
// under two lines of header.
func eachCitation(s *text.Scanner, visit func(citing, cited string)) error {
	return reading.EachWords(s, "#", func(words []string) error {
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

// ReadLINQS reads a file of papers with their words and classes, and the
// citations among those papers.
func ReadLINQS(r *reading.Reader, files reading.Sources) error {
	s, err := r.Scan(files.Graph)
	if err != nil {
		return err
	}
	defer s.Close()
	papers := &paperReader{Reader: r, numbers: number.Parser{Mark: '.'}}
	read := papers.readContent
	if head, _ := s.Head(5); strings.HasPrefix(head, "NODE\t") {
		read = func(words []string) error { return papers.readPubmed(s.Line(), words) }
	}
	if err := reading.EachWords(s, "#", read); err != nil {
		return err
	}
	citations, err := r.Scan(files.Companions[0])
	if err != nil {
		return fmt.Errorf("%s needs its citations beside it: %w", s.Name, err)
	}
	defer citations.Close()
	links.SetWay(r, links.OneWay)
	var strangers english.Tally
	err = eachCitation(citations, func(a, b string) {
		u, knownA := r.Builder.Find(a)
		v, knownB := r.Builder.Find(b)
		switch {
		case !knownA:
			strangers.Add(a)
		case !knownB:
			strangers.Add(b)
		default:
			r.Builder.Connect(u, v, 0)
		}
	})
	if strangers.Count > 0 {
		r.Notef("%s: citations of or by papers that %s lacks, left out: %v.", citations.Name, filepath.Base(s.Name), strangers)
	}
	return err
}

type paperReader struct {
	*reading.Reader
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
	for p.Builder.Nodes() == 0 && len(p.words) < len(cells)-2 {
		p.words = append(p.words, p.Builder.Features.Column("f"+strconv.Itoa(len(p.words))))
	}
	if len(cells) != len(p.words)+2 {
		return fmt.Errorf("want an id, %d values and a class, not %d cells", len(p.words), len(cells))
	}
	p.Builder.AddNode(cells[0])
	p.Builder.Labels.Add(cells[0], cells[len(cells)-1])
	for i, cell := range cells[1 : len(cells)-1] {
		if cell == "0" {
			continue
		}
		x, err := reading.FeatureValue(&p.numbers, cell)
		if err != nil {
			return err
		}
		p.Builder.Features.AddAt(cells[0], p.words[i], x)
	}
	return nil
}

// readPubmed reads "id label=1 w-word=0.1 ... summary=..." under two lines of header.
func (p *paperReader) readPubmed(line int, cells []string) error {
	if line <= 2 || len(cells) == 0 {
		return nil
	}
	p.Builder.AddNode(cells[0])
	for _, cell := range cells[1:] {
		switch name, value, _ := strings.Cut(cell, "="); {
		case name == "label":
			p.Builder.Labels.Add(cells[0], value)
		case name == "summary" || p.LinksOnly:
		default:
			x, err := reading.FeatureValue(&p.numbers, value)
			if err != nil {
				return err
			}
			p.Builder.Features.Add(cells[0], strings.TrimPrefix(name, "w-"), x)
		}
	}
	return nil
}
