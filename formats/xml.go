package formats

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/markup"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/english"
)

// declaredEncoding gives the encoding that an XML declaration names, if any.
func declaredEncoding(start []byte) string {
	declaration, _, _ := bytes.Cut(start, []byte("?>"))
	_, rest, _ := strings.Cut(string(declaration), "encoding")
	names := strings.FieldsFunc(strings.ToLower(rest), func(r rune) bool { return strings.ContainsRune(`="' `, r) })
	// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
	if !bytes.HasPrefix(start, []byte("<?xml")) || len(names) == 0 || strings.HasPrefix(names[0], "utf") {
		return ""
	}
	return names[0]
}

// xmlParser reads GraphML and GEXF, which are alike: attributes are declared,
// with a name and a default, and then given inside nodes and edges, which may nest.
// Namespaces are ignored, since tools differ in them.
type xmlParser struct {
	*document
	open     []string // the names of the open elements
	elements []xmlElement
	graphs   int // at the top level

	titles   map[[2]string]string   // by class and id
	defaults map[string][]attribute // by class
	class    string                 // of the attribute being declared: node, edge or all
	title    string                 // of the attribute being declared or given

	defaultBytes int

	content   []byte
	capturing int // the depth of the element whose text is wanted, or 0
}

// xmlElement is a node or an edge that is still open.
type xmlElement struct {
	class, id, source, target string
	attributes                []attribute
}

func (r *reader) readXML(s *text.Scanner) error {
	p := &xmlParser{document: r.newDocument(s.Name), titles: map[[2]string]string{}, defaults: map[string][]attribute{}}
	var token markup.Token
	for {
		err := token.Read(s)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if err := p.handle(&token); err != nil {
			return s.Errorf("%w", err)
		}
	}
	if len(p.open) > 0 {
		return text.Plain(s.Name, io.ErrUnexpectedEOF)
	}
	if p.graphs > 1 {
		r.notef("%s has %d graphs; the first was read.", s.Name, p.graphs)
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
		if p.capturing > 0 && p.capturing == len(p.open) {
			p.content = append(p.content, t.Text()...)
		}
	}
	return nil
}

func (p *xmlParser) start(t *markup.Token) error {
	name, get := strings.Clone(t.Name), t.Get
	if p.open = append(p.open, name); len(p.open) > maxDepth {
		return errTooDeep
	}
	if len(p.open) == 1 && name != "graphml" && name != "gexf" {
		return fmt.Errorf("the document is %s, not GraphML or GEXF", english.Quote(name))
	}
	if name == "graph" && len(p.open) == 2 {
		p.graphs++
	}
	switch inside := len(p.elements) > 0; {
	case p.graphs > 1:
	case name == "NodeLabel" && inside: // yEd's caption
		p.title, p.capturing, p.content = "label", len(p.open), p.content[:0]
		if slices.ContainsFunc(p.elements[len(p.elements)-1].attributes, func(a attribute) bool { return a.name == "label" }) {
			p.title = "" // a group has another for when it is folded
		}
	case slices.Contains(p.open[:len(p.open)-1], "data"): // a drawing
	case name == "attributes":
		p.class = get("class")
	case name == "key":
		p.class = cmp.Or(get("for"), "all")
		if p.title = cmp.Or(get("attr.name"), get("id")); get("yfiles.type") != "" {
			p.title = ""
		}
		p.titles[[2]string{p.class, get("id")}] = p.title
	case name == "attribute":
		p.title = cmp.Or(get("title"), get("id"))
		p.titles[[2]string{p.class, get("id")}] = p.title
	case name == "default" && !inside:
		p.capturing, p.content = len(p.open), p.content[:0]
	case name == "node" || name == "edge":
		p.elements = append(p.elements, xmlElement{class: name, id: get("id"), source: get("source"), target: get("target")})
		if label := get("label"); label != "" && name == "node" {
			p.set("label", label)
		}
		if weight := get("weight"); weight != "" {
			p.set("weight", weight)
		}
	case name == "data" && inside && p.open[len(p.open)-2] != "graph":
		p.title, p.capturing, p.content = p.titleOf(get("key")), len(p.open), p.content[:0]
	case name == "attvalue" && inside:
		p.set(p.titleOf(cmp.Or(get("for"), get("id"))), get("value"))
	case name == "hyperedge":
		return errors.New("kith does not read hyperedges; give them as a table, with --members")
	}
	return nil
}

func (p *xmlParser) titleOf(id string) string {
	for _, class := range []string{p.elements[len(p.elements)-1].class, "all"} {
		if title, declared := p.titles[[2]string{class, id}]; declared {
			return title
		}
	}
	return id
}

// set gives the innermost node or edge a value.
func (p *xmlParser) set(title, value string) {
	if e := &p.elements[len(p.elements)-1]; title != "" && text.Trim(value) != "" {
		e.attributes = append(e.attributes, attribute{title, value})
	}
}

// maxDefaults bounds the bytes that every node or link gets without the file growing.
const maxDefaults = 16 << 10

func (p *xmlParser) end(name string) error {
	depth := len(p.open)
	if depth == 0 || p.open[depth-1] != name {
		return fmt.Errorf("not well-formed XML: %s closes no element", english.Quote("</"+name+">"))
	}
	p.open = p.open[:depth-1]
	switch {
	case p.capturing == depth && len(p.elements) > 0:
		p.set(p.title, string(p.content))
		p.capturing = 0
	case p.capturing == depth:
		for _, class := range []string{"node", "edge"} {
			if (p.class == class || p.class == "all") && p.title != "" && len(p.content) > 0 {
				p.defaults[class] = append(p.defaults[class], attribute{p.title, string(p.content)})
			}
		}
		if p.defaultBytes += len(p.title) + len(p.content); p.defaultBytes > maxDefaults {
			return fmt.Errorf("its default values take more than %d KiB, which is the limit", maxDefaults>>10)
		}
		p.capturing = 0
	case (name == "node" || name == "edge") && p.graphs <= 1 && !slices.Contains(p.open, "data"):
		e := p.elements[len(p.elements)-1]
		p.elements = p.elements[:len(p.elements)-1]
		return p.add(e)
	}
	return nil
}

func (p *xmlParser) add(e xmlElement) error {
	given := e.attributes
	for _, fallback := range p.defaults[e.class] {
		if !slices.ContainsFunc(given, func(a attribute) bool { return a.name == fallback.name }) {
			e.attributes = append(e.attributes, fallback)
		}
	}
	switch {
	case e.class == "node" && e.id == "":
		return errors.New("the node has no id")
	case e.class == "node":
		p.addNode(e.id, "", e.attributes)
		return nil
	case e.source == "" || e.target == "":
		return errors.New("the edge lacks a source or a target")
	}
	return p.addLink(e.source, e.target, e.attributes)
}
