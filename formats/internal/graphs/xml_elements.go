package graphs

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unsafe"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/formats/internal/markup"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
)

// xmlElement is a node or an edge that is still open.
type xmlElement struct {
	class              int
	id, source, target string
	way                links.Way
	attributes         []reading.Attribute
}

func (p *xmlParser) startElement(t *markup.Token) {
	if len(p.elements) == 0 {
		p.held = p.held[:0]
	}
	p.elements = slices.Grow(p.elements, 1)[:len(p.elements)+1]
	e := &p.elements[len(p.elements)-1]
	if e.class, e.attributes = classNamed(t.Name), e.attributes[:0]; e.class == nodeClass {
		e.id = p.hold(t.Get("id"))
		p.set("parent", t.Get("pid"))
		if len(p.elements) > 1 {
			p.Skipped.Include("the nesting of nodes")
		}
	} else {
		e.source, e.target, e.way = p.hold(t.Get("source")), p.hold(t.Get("target")), links.NamedWay(t.Get("type"))
		if directed := t.Get("directed"); directed != "" {
			e.way = links.WayOf(directed == "true" || directed == "1")
		}
		p.set("kind", t.Get("kind"))
	}
	p.set("label", t.Get("label"))
	p.set("weight", t.Get("weight"))
	p.setTimes(t)
}

// setTimes reads when a node or an edge of a dynamic GEXF graph is there.
func (p *xmlParser) setTimes(t *markup.Token) {
	p.setFirst("start", cmp.Or(t.Get("start"), t.Get("startopen"), t.Get("timestamp")))
	p.setFirst("end", cmp.Or(t.Get("end"), t.Get("endopen")))
	if t.Get("timestamps") != "" || t.Get("intervals") != "" {
		p.Skipped.Include("lists of timestamps and intervals")
	}
}

// setFirst is set for a value that may change with time.
func (p *xmlParser) setFirst(title, value string) {
	if value == "" {
		return
	}
	const recent = 32 // its values stand together; the builder notes any that are further apart
	given := p.elements[len(p.elements)-1].attributes
	given = given[max(len(given)-recent, 0):]
	if at := slices.IndexFunc(given, func(a reading.Attribute) bool { return a.Name == title }); at < 0 {
		p.set(title, value)
	} else if given[at].Value != value {
		p.Skip("values after the first of", title)
	}
}

// hold copies s, without allocating, for as long as any node or edge is open.
func (p *xmlParser) hold(s string) string {
	p.held = append(p.held, s...)
	return unsafe.String(unsafe.SliceData(p.held[len(p.held)-len(s):]), len(s))
}

func (p *xmlParser) titleOf(id string) string {
	for _, class := range [...]int{p.elements[len(p.elements)-1].class, everyClass} {
		if title, declared := p.classes[class].titles[id]; declared {
			return title
		}
	}
	return strings.Clone(id)
}

// set gives the innermost node or edge a value.
func (p *xmlParser) set(title, value string) {
	if e := &p.elements[len(p.elements)-1]; title != "" && text.Trim(value) != "" {
		e.attributes = append(e.attributes, reading.Attribute{Name: title, Value: p.hold(value)})
	}
}

func (p *xmlParser) add(e *xmlElement) error {
	given := e.attributes
	for _, fallback := range p.classes[e.class].defaults {
		if !slices.ContainsFunc(given, func(a reading.Attribute) bool { return a.Name == fallback.Name }) {
			e.attributes = append(e.attributes, fallback)
		}
	}
	switch {
	case e.class == nodeClass && e.id == "":
		return errors.New("the node has no id")
	case e.class == nodeClass:
		p.addNode(e.id, "", e.attributes)
		return nil
	case e.source == "" || e.target == "":
		return errors.New("the edge lacks a source or a target")
	}
	return p.addLink(e.source, e.target, e.attributes, e.way)
}
