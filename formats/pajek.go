package formats

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/markup"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/base/scratch"
)

// pajekParser reads Batagelj and Mrvar's networks and project files.
type pajekParser struct {
	*heldLinks // whose keys are the vertices
	nodeAttributes
	attributes []attribute

	section   string
	vertices  int // -1 before *Vertices
	firstMode int // the vertices of a two-mode network's first kind
	networks  int

	labelled []int32 // the vertices, beside labels
	labels   scratch.Strings
	columns  []pajekColumn

	matrix *sparseEntries
	cells  int // of the matrix, read so far
}

// pajekColumn is a partition or a vector.
type pajekColumn struct {
	name  string
	cells scratch.Strings
}

func (r *reader) readPajek(s *text.Scanner) error {
	p := &pajekParser{heldLinks: r.newHeldLinks(s.Name), nodeAttributes: r.newNodeAttributes(), vertices: -1, labels: scratch.NewStrings(r.space, 1)}
	r.countRepeats()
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
	if err := cmp.Or(p.endMatrix(), checkClaim(p.vertices, p.entries(), "nodes")); err != nil {
		return text.Plain(s.Name, err)
	}
	if p.networks > 1 {
		r.notef("%s has %d networks; the first was read.", s.Name, p.networks)
	}
	if err := p.checkNamedWeight(); err != nil {
		return err
	}
	p.note()
	nodes, err := p.addVertices()
	if err != nil {
		return err
	}
	return p.connect(nodes)
}

func (p *pajekParser) entries() int {
	entries := p.links.Len() + len(p.labelled)
	for i := range p.columns {
		entries += p.columns[i].cells.Len()
	}
	return entries
}

func (p *pajekParser) addVertices() (nodes []int32, err error) {
	defer p.labels.Free()
	given, err := collected(&p.labels)
	if err != nil || !p.b.Reserve(p.vertices) {
		return nil, err
	}
	labelOf := slices.Repeat([]int32{-1}, p.vertices)
	for i, v := range p.labelled {
		labelOf[v] = int32(i)
	}
	byLabel := !slices.Contains(labelOf, -1) && areDistinct(&given)
	nodes = make([]int32, p.vertices)
	for v, i := range labelOf {
		label := ""
		if i >= 0 {
			label = given.View(int(i))
		}
		nodes[v] = p.addLabelled(strconv.Itoa(v+1), label, byLabel)
	}
	for i := range p.columns {
		cells, err := collected(&p.columns[i].cells)
		if err != nil {
			return nil, err
		}
		if cells.Len() > 0 {
			p.b.SetColumn(p.columns[i].name, nodes[:cells.Len():cells.Len()], cells)
		}
	}
	return nodes, p.handOver(p.b, nodes)
}

func (p *pajekParser) startSection(name string, words []string) (err error) {
	if err := p.endMatrix(); err != nil {
		return err
	}
	switch {
	case name == "partition" || name == "vector":
		title := strings.Clone(cmp.Or(strings.Join(words, " "), name))
		p.section, p.columns = "values", append(p.columns, pajekColumn{title, scratch.NewStrings(p.space, len(p.columns)+1)})
	case name == "vertices" && (p.section == "values" || p.section == "other"):
		if len(words) == 0 || words[0] != strconv.Itoa(p.vertices) {
			if p.section == "values" {
				p.skip("values for another network in", p.columns[len(p.columns)-1].name)
			}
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
		if len(words) > 0 && p.networks == 1 {
			p.skipped.add("which relation each link is of")
		}
		if name == "matrix" && p.networks == 1 {
			p.matrix, p.cells = p.newEntries(cmp.Or(p.firstMode, p.vertices), p.vertices-p.firstMode), 0
		}
	default:
		p.section = "other"
		p.skip("the section", "*"+name)
	}
	return nil
}

func (p *pajekParser) readLine(words []string) error {
	switch {
	case p.networks > 1:
	case p.section == "vertices":
		return p.readVertex(words)
	case p.section == "values":
		if cells := &p.columns[len(p.columns)-1].cells; cells.Len() < p.vertices {
			cells.Append(words[0])
		}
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
		p.labelled = append(p.labelled, v)
		p.labels.Append(markup.Unescape(words[1]))
		p.give(v, p.readAttributes(words[2:]))
	}
	return err
}

func (p *pajekParser) readLinks(words []string) error {
	if strings.HasSuffix(words[0], ":") { // the number of a relation
		words = words[1:]
	}
	var attributes []attribute
	weight := ""
	if !strings.HasSuffix(p.section, "list") {
		if len(words) < 2 {
			return errors.New("a link needs two vertices")
		}
		rest := words[2:]
		if len(rest) > 0 && (number.Is(rest[0]) || missing.Is(rest[0])) {
			p.attributes = append(p.readAttributes(rest[1:]), attribute{name: "weight", value: rest[0]})
		} else {
			p.readAttributes(rest)
		}
		words, attributes = words[:2], p.attributes
		weight = p.takeWeight(&attributes)
	}
	var source int32
	for i, word := range words {
		v, err := parseNode(strings.TrimPrefix(word, "-"), 1, p.vertices)
		if i == 0 {
			source = v
		} else if err == nil {
			err = p.holdWith(source, v, weight, attributes, wayOf(p.section[0] == 'a'))
		}
		if err != nil {
			return err
		}
	}
	return nil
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
	w := wayOf(m.imbalance != 0 && p.firstMode == 0)
	return p.weighAll(m, countFrom(1), func(u, v int32, weight float32) { p.hold(u, v, weight, w) })
}
