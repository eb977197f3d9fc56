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
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/base/scratch"
)

// pajekParser reads Batagelj and Mrvar's networks and project files.
type pajekParser struct {
	*weigher
	section   string
	vertices  int // -1 before *Vertices
	firstMode int // the vertices of a two-mode network's first kind
	networks  int
	links     scratch.Entries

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
	p := &pajekParser{weigher: r.newWeigher(), vertices: -1, labels: scratch.NewStrings(r.space, 1), links: scratch.NewEntries(r.space, 1)}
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
	if p.links.Len() > 0 && r.EdgeWeight != "" && r.EdgeWeight != None && !strings.EqualFold(r.EdgeWeight, "weight") {
		return errNoSuchWeight(s.Name, r.EdgeWeight)
	}
	p.finish(s.Name)
	nodes, err := p.addVertices()
	if err != nil {
		return err
	}
	return r.connectKeys(&p.links, nodes)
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
	return nodes, nil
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
			p.matrix, p.cells = p.newEntries(cmp.Or(p.firstMode, p.vertices), p.vertices-p.firstMode), 0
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
	}
	return err
}

func (p *pajekParser) readLinks(words []string) error {
	if strings.HasSuffix(words[0], ":") { // the number of a relation
		words = words[1:]
	}
	cell := ""
	if !strings.HasSuffix(p.section, "list") {
		if len(words) < 2 {
			return errors.New("a link needs two vertices")
		}
		if len(words) > 2 {
			cell = words[2]
		}
		words = words[:2]
	}
	weight, keep, err := p.parse(cell)
	if err != nil && number.Is(cell) {
		return err
	}
	keep = keep || err != nil // the word was no weight, but says how to draw the link
	var source int32
	for i, word := range words {
		switch v, err := parseNode(strings.TrimPrefix(word, "-"), 1, p.vertices); {
		case err != nil:
			return err
		case i == 0:
			source = v
		case keep:
			p.links.Add(source, v, weight)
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
	return p.weighAll(m, countFrom(1), p.links.Add)
}
