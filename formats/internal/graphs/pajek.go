package graphs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/formats/internal/markup"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
)

// pajekParser reads Batagelj and Mrvar's networks and project files.
type pajekParser struct {
	*links.Held // whose keys are the vertices
	nodeAttributes
	attributes []reading.Attribute

	section   string
	vertices  int // -1 before *Vertices
	firstMode int // the vertices of a two-mode network's first kind
	networks  int

	labelled []int32 // the vertices, beside labels
	labels   scratch.Strings
	columns  []pajekColumn

	matrix *links.Matrix
	cells  int // of the matrix, read so far
}

// pajekColumn is a partition or a vector.
type pajekColumn struct {
	name  string
	cells scratch.Strings
}

// ReadPajek reads the first network of a file, with its partitions and vectors.
func ReadPajek(r *reading.Reader, s *text.Scanner) error {
	p := &pajekParser{Held: links.NewHeld(r, s.Name), nodeAttributes: newNodeAttributes(r), vertices: -1, labels: scratch.NewStrings(r.Space, 1)}
	r.CountRepeats()
	err := reading.EachWords(s, "%", func(words []string) error {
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
	if err := cmp.Or(p.endMatrix(), links.CheckClaim(p.vertices, p.entries(), "nodes")); err != nil {
		return text.Plain(s.Name, err)
	}
	if p.networks > 1 {
		r.Notef("%s has %d networks; the first was read.", s.Name, p.networks)
	}
	if err := p.CheckNamedWeight(); err != nil {
		return err
	}
	p.Note()
	nodes, err := p.addVertices()
	if err != nil {
		return err
	}
	return p.Connect(nodes)
}

func (p *pajekParser) entries() int {
	entries := p.Links.Len() + len(p.labelled)
	for i := range p.columns {
		entries += p.columns[i].cells.Len()
	}
	return entries
}

func (p *pajekParser) addVertices() (nodes []int32, err error) {
	defer p.labels.Free()
	given, err := reading.Collected(&p.labels)
	if err != nil || !p.Builder.Reserve(p.vertices) {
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
		nodes[v] = addLabelled(p.Reader, strconv.Itoa(v+1), label, byLabel)
	}
	for i := range p.columns {
		cells, err := reading.Collected(&p.columns[i].cells)
		if err != nil {
			return nil, err
		}
		if cells.Len() > 0 {
			p.Builder.SetColumn(p.columns[i].name, nodes[:cells.Len():cells.Len()], cells)
		}
	}
	return nodes, p.handOver(p.Builder, nodes)
}

func (p *pajekParser) startSection(name string, words []string) (err error) {
	if err := p.endMatrix(); err != nil {
		return err
	}
	switch {
	case name == "partition" || name == "vector":
		title := strings.Clone(cmp.Or(strings.Join(words, " "), name))
		p.section, p.columns = "values", append(p.columns, pajekColumn{title, scratch.NewStrings(p.Space, len(p.columns)+1)})
	case name == "vertices" && (p.section == "values" || p.section == "other"):
		if len(words) == 0 || words[0] != strconv.Itoa(p.vertices) {
			if p.section == "values" {
				p.Skip("values for another network in", p.columns[len(p.columns)-1].name)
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
		if p.vertices, err = reading.ParseCount(words[0]); err == nil && len(words) > 1 {
			if p.firstMode, _ = reading.ParseCount(words[1]); p.firstMode >= p.vertices {
				p.firstMode = 0
			}
		}
		p.section = name
		return cmp.Or(err, links.CheckClaim(p.vertices, dataset.MaxNodes, "nodes"))
	case name == "network":
		p.section = ""
	case name == "arcs" || name == "edges" || name == "arcslist" || name == "edgeslist" || name == "matrix":
		if p.section = name; p.vertices < 0 {
			return fmt.Errorf("*%s comes before *Vertices", name)
		}
		if len(words) > 0 && p.networks == 1 {
			p.Skipped.Include("which relation each link is of")
		}
		if name == "matrix" && p.networks == 1 {
			p.matrix, p.cells = links.NewMatrix(p.Reader, cmp.Or(p.firstMode, p.vertices), p.vertices-p.firstMode), 0
		}
	default:
		p.section = "other"
		p.Skip("the section", "*"+name)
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
	v, err := reading.ParseNode(words[0], 1, p.vertices)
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
	var attributes []reading.Attribute
	weight := ""
	if !strings.HasSuffix(p.section, "list") {
		if len(words) < 2 {
			return errors.New("a link needs two vertices")
		}
		rest := words[2:]
		if len(rest) > 0 && (number.Is(rest[0]) || missing.Is(rest[0])) {
			p.attributes = append(p.readAttributes(rest[1:]), reading.Attribute{Name: "weight", Value: rest[0]})
		} else {
			p.readAttributes(rest)
		}
		words, attributes = words[:2], p.attributes
		weight = p.TakeWeight(&attributes)
	}
	var source int32
	for i, word := range words {
		v, err := reading.ParseNode(strings.TrimPrefix(word, "-"), 1, p.vertices)
		if i == 0 {
			source = v
		} else if err == nil {
			err = p.HoldWith(source, v, weight, attributes, links.WayOf(p.section[0] == 'a'))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pajekParser) readCells(words []string) error {
	for _, word := range words {
		x, err := p.Numbers.Parse(word)
		if err != nil {
			return fmt.Errorf("%s in the matrix %w", english.Quote(word), err)
		}
		if p.cells == p.matrix.Rows*p.matrix.Cols {
			return fmt.Errorf("the matrix has more than %d rows of %d numbers", p.matrix.Rows, p.matrix.Cols)
		}
		p.matrix.Add(int32(p.cells/p.matrix.Cols), int32(p.firstMode+p.cells%p.matrix.Cols), x)
		p.cells++
	}
	return nil
}

func (p *pajekParser) endMatrix() error {
	m := p.matrix
	if p.matrix = nil; m == nil {
		return nil
	}
	if p.cells < m.Rows*m.Cols {
		return fmt.Errorf("the matrix ends after %d of %d numbers", p.cells, m.Rows*m.Cols)
	}
	w := links.WayOf(m.Imbalance != 0 && p.firstMode == 0)
	return p.WeighAll(m, links.CountFrom(1), func(u, v int32, weight float32) { p.Hold(u, v, weight, w) })
}
