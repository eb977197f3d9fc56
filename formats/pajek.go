package formats

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/markup"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/english"
	"github.com/kith/kith/internal/number"
)

// pajekParser reads Batagelj and Mrvar's networks and project files.
type pajekParser struct {
	*document
	section   string
	vertices  int // -1 before *Vertices
	firstMode int // the vertices of a two-mode network's first kind
	described map[int32]pajekVertex
	networks  int

	matrix *sparseEntries
	cells  int // of the matrix, read so far

	column string // of the partition or vector being read
	row    int32
}

type pajekVertex struct {
	label      string
	attributes []attribute
}

func (r *reader) readPajek(s *text.Scanner) error {
	p := &pajekParser{document: r.newDocument(s.Name), vertices: -1, described: map[int32]pajekVertex{}}
	err := eachLine(s, "%", func(words []string) error {
		switch {
		case len(words) == 0:
			return nil
		case strings.HasPrefix(words[0], "*"):
			return p.startSection(strings.ToLower(words[0][1:]), words[1:])
		}
		return p.readLine(words)
	})
	if err != nil {
		return err
	}
	if p.vertices < 0 {
		return fmt.Errorf("%s has no *Vertices line, so it is not a Pajek network; for a list of links, use --format txt", s.Name)
	}
	if err := cmp.Or(p.endMatrix(), checkClaim(p.vertices, len(p.links)+len(p.described), "nodes")); err != nil {
		return text.Plain(s.Name, err)
	}
	if p.networks > 1 {
		r.notef("%s has %d networks; the first was read.", s.Name, p.networks)
	}
	for v := range int32(p.vertices) {
		key := strconv.Itoa(int(v) + 1)
		p.addNode(key, p.described[v].label, p.described[v].attributes)
	}
	return p.commit()
}

func (p *pajekParser) startSection(name string, words []string) (err error) {
	if err := p.endMatrix(); err != nil {
		return err
	}
	switch {
	case name == "partition" || name == "vector":
		p.section, p.column, p.row = "values", strings.Clone(cmp.Or(strings.Join(words, " "), name)), 0
	case name == "vertices" && (p.section == "values" || p.section == "other"):
		if len(words) == 0 || words[0] != strconv.Itoa(p.vertices) {
			p.section = "other"
		}
	case name == "vertices":
		if p.networks++; p.networks > 1 {
			break
		}
		if len(words) == 0 {
			return errors.New("*Vertices needs their number")
		}
		if p.vertices, err = parseCount(words[0]); err == nil && len(words) > 1 {
			if p.firstMode, _ = parseCount(words[1]); p.firstMode >= p.vertices {
				p.firstMode = 0
			}
		}
		p.section = name
		return cmp.Or(err, checkClaim(p.vertices, dataset.MaxNodes, "nodes"))
	case name == "network":
		p.section = ""
	case name == "arcs" || name == "edges" || name == "arcslist" || name == "edgeslist" || name == "matrix":
		if p.section = name; p.vertices < 0 {
			return fmt.Errorf("*%s comes before *Vertices", name)
		}
		if name == "matrix" && p.networks == 1 {
			p.matrix, p.cells = &sparseEntries{rows: cmp.Or(p.firstMode, p.vertices), cols: p.vertices - p.firstMode}, 0
		}
	default:
		p.section = "other"
	}
	return nil
}

func (p *pajekParser) readLine(words []string) error {
	switch {
	case p.networks > 1:
	case p.section == "vertices":
		return p.readVertex(words)
	case p.section == "values" && int(p.row) < p.vertices:
		vertex := p.described[p.row]
		vertex.attributes = append(vertex.attributes, attribute{p.column, strings.Clone(words[0])})
		p.described[p.row] = vertex
		p.row++
	case p.section == "matrix":
		return p.readCells(words)
	case strings.HasPrefix(p.section, "arcs") || strings.HasPrefix(p.section, "edges"):
		return p.readLinks(words)
	}
	return nil
}

func (p *pajekParser) readVertex(words []string) error {
	v, err := parseNode(words[0], 1, p.vertices)
	if err == nil && len(words) > 1 {
		p.described[v] = pajekVertex{label: markup.Unescape(strings.Clone(words[1]))}
	}
	return err
}

func (p *pajekParser) readLinks(words []string) error {
	if strings.HasSuffix(words[0], ":") { // the number of a relation
		words = words[1:]
	}
	var attributes []attribute
	if !strings.HasSuffix(p.section, "list") {
		if len(words) < 2 {
			return errors.New("a link needs two vertices")
		}
		if len(words) > 2 && number.Is(words[2]) {
			attributes = []attribute{{"weight", words[2]}}
		}
		words = words[:2]
	}
	var source int32
	for i, word := range words {
		v, err := parseNode(strings.TrimPrefix(word, "-"), 1, p.vertices)
		if err == nil && i > 0 {
			err = p.link(source, v, attributes)
		} else {
			source = v
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pajekParser) link(u, v int32, attributes []attribute) error {
	return p.addLink(strconv.Itoa(int(u)+1), strconv.Itoa(int(v)+1), attributes)
}

func (p *pajekParser) readCells(words []string) error {
	for _, word := range words {
		x, err := p.numbers.Parse(word)
		if err != nil {
			return fmt.Errorf("%s in the matrix %w", english.Quote(word), err)
		}
		if p.cells == p.matrix.rows*p.matrix.cols {
			return fmt.Errorf("the matrix has more than %d rows of %d numbers", p.matrix.rows, p.matrix.cols)
		}
		p.matrix.add(int32(p.cells/p.matrix.cols), int32(p.firstMode+p.cells%p.matrix.cols), x)
		p.cells++
	}
	return nil
}

func (p *pajekParser) endMatrix() error {
	m := p.matrix
	if p.matrix = nil; m == nil {
		return nil
	}
	if p.cells < m.rows*m.cols {
		return fmt.Errorf("the matrix ends after %d of %d numbers", p.cells, m.rows*m.cols)
	}
	for e, weighted := range m.links() {
		var attributes []attribute
		if weighted {
			attributes = []attribute{{"weight", Float(e.value).String()}}
		}
		if err := p.link(e.row, e.col, attributes); err != nil {
			return err
		}
	}
	return nil
}
