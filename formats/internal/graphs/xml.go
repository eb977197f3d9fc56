package graphs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/formats/internal/markup"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
)

// xmlParser reads GraphML and GEXF, which are alike: attributes are declared,
// with a name and a default, and then given inside nodes and edges, which may nest.
// Namespaces are ignored, since tools differ in them.
type xmlParser struct {
	*document
	open     []byte // the names of the open elements, one after another
	starts   []int  // of each in open
	drawing  int    // the depth of the outermost open data element, or 0
	elements []xmlElement
	held     []byte // the text of the elements
	graphs   int    // at the top level

	classes      [3]xmlClass
	graphTitles  map[string]string // of the attributes that are not for nodes or edges
	declaring    int               // the class of the attribute being declared, or -1
	title        string            // of the attribute being declared or given
	defaultBytes int

	content   []byte
	capturing int // the depth of the element whose text is wanted, or 0
}

// xmlClass has the attributes that are declared for nodes, for edges or for all.
type xmlClass struct {
	titles   map[string]string // by id
	defaults []reading.Attribute
}

const (
	nodeClass = iota
	edgeClass
	everyClass
)

// ReadXML reads the first graph of a GraphML or GEXF file.
func ReadXML(r *reading.Reader, s *text.Scanner) error {
	p := &xmlParser{document: newDocument(r, s.Name), declaring: -1, graphTitles: map[string]string{}}
	for i := range p.classes {
		p.classes[i].titles = map[string]string{}
	}
	if err := markup.Each(s, p.handle); err != nil {
		return err
	}
	if len(p.open) > 0 {
		return text.Plain(s.Name, io.ErrUnexpectedEOF)
	}
	if p.graphs > 1 {
		r.Notef("%s has %d graphs; the first was read.", s.Name, p.graphs)
	}
	return p.commit()
}

func (p *xmlParser) handle(t *markup.Token) error {
	switch t.Kind {
	case markup.Start:
		return p.start(t)
	case markup.End:
		return p.end(t.Name)
	case markup.Empty:
		if err := p.start(t); err != nil {
			return err
		}
		return p.end(t.Name)
	case markup.Text:
		if p.capturing > 0 && p.capturing == len(p.starts) {
			p.content = append(p.content, t.Text()...)
		}
	}
	return nil
}

func (p *xmlParser) start(t *markup.Token) error {
	name, parent := t.Name, p.innermost()
	p.starts, p.open = append(p.starts, len(p.open)), append(p.open, name...)
	switch depth := len(p.starts); {
	case depth > reading.MaxDepth:
		return reading.ErrTooDeep
	case depth == 1 && name != "graphml" && name != "gexf":
		return fmt.Errorf("the document is %s, not GraphML or GEXF", english.Quote(name))
	case depth == 2 && name == "graph":
		if p.graphs++; p.graphs == 1 {
			p.Usual = links.NamedWay(cmp.Or(t.Get("edgedefault"), t.Get("defaultedgetype")))
		}
	}
	switch inside := len(p.elements) > 0; {
	case p.graphs > 1:
	case name == "NodeLabel" && inside: // yEd's caption
		p.capture("label")
		if slices.ContainsFunc(p.elements[len(p.elements)-1].attributes, func(a reading.Attribute) bool { return a.Name == "label" }) {
			p.title = "" // a group has another for when it is folded
		}
	case p.drawing > 0:
		p.Skipped.Include(links.Drawing)
	case name == "node" || name == "edge":
		p.startElement(t)
	case name == "data":
		if p.drawing = len(p.starts); inside && string(parent) != "graph" {
			p.capture(p.titleOf(t.Get("key")))
		} else if title, declared := p.graphTitles[t.Get("key")]; title != "" || !declared {
			p.Skip("the graph's", cmp.Or(title, t.Get("key")))
		}
	case name == "attvalue" && inside:
		p.setFirst(p.titleOf(cmp.Or(t.Get("for"), t.Get("id"))), t.Get("value"))
	case (name == "spell" || name == "slice") && inside:
		p.setTimes(t)
	case (name == "parent" || name == "port" || name == "desc") && inside:
		p.Skip("the elements", name)
	case inside && slices.Contains([]string{"color", "position", "size", "shape", "thickness"}, name):
		p.Skipped.Include(links.Drawing)
	case name == "attributes":
		p.declaring = classNamed(t.Get("class"))
	case name == "attribute":
		p.declare(t.Get("id"), cmp.Or(t.Get("title"), t.Get("id")))
	case name == "key":
		p.declaring = classNamed(cmp.Or(t.Get("for"), "all"))
		if t.Get("yfiles.type") != "" {
			p.declare(t.Get("id"), "")
		} else {
			p.declare(t.Get("id"), cmp.Or(t.Get("attr.name"), t.Get("id")))
		}
	case name == "default" && !inside:
		p.capture(p.title)
	case name == "hyperedge":
		return errors.New("kith does not read hyperedges; give them as a table, with --members")
	}
	return nil
}

func (p *xmlParser) innermost() []byte {
	if len(p.starts) == 0 {
		return nil
	}
	return p.open[p.starts[len(p.starts)-1]:]
}

func classNamed(name string) int { return slices.Index([]string{"node", "edge", "all"}, name) }

func (p *xmlParser) declare(id, title string) {
	if p.title = strings.Clone(title); p.declaring >= 0 {
		p.classes[p.declaring].titles[strings.Clone(id)] = p.title
	}
	if p.declaring != nodeClass && p.declaring != edgeClass {
		p.graphTitles[strings.Clone(id)] = p.title
	}
}

// capture starts to collect the text of the innermost element.
func (p *xmlParser) capture(title string) {
	p.title, p.capturing, p.content = title, len(p.starts), p.content[:0]
}

func (p *xmlParser) end(name string) error {
	depth := len(p.starts)
	if depth == 0 || string(p.innermost()) != name {
		return fmt.Errorf("not well-formed XML: %s closes no element", english.Quote("</"+name+">"))
	}
	p.open, p.starts = p.open[:p.starts[depth-1]], p.starts[:depth-1]
	if p.drawing == depth {
		p.drawing = 0
	}
	switch {
	case p.capturing == depth:
		if p.capturing = 0; len(p.elements) == 0 {
			return p.addDefault(string(p.content))
		}
		p.set(p.title, string(p.content))
	case (name == "node" || name == "edge") && p.graphs <= 1 && p.drawing == 0:
		e := &p.elements[len(p.elements)-1]
		p.elements = p.elements[:len(p.elements)-1]
		return p.add(e)
	}
	return nil
}

// maxDefaults bounds the bytes that every node or link gets without the file growing.
const maxDefaults = 16 << 10

func (p *xmlParser) addDefault(value string) error {
	for class := range everyClass {
		if (p.declaring == class || p.declaring == everyClass) && p.title != "" && value != "" {
			p.classes[class].defaults = append(p.classes[class].defaults, reading.Attribute{Name: p.title, Value: value})
		}
	}
	if p.defaultBytes += len(p.title) + len(value); p.defaultBytes > maxDefaults {
		return fmt.Errorf("its default values take more than %d KiB, which is the limit", maxDefaults>>10)
	}
	return nil
}
