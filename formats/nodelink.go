package formats

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/scratch"
)

// nodeLinkParser reads JSON with lists of nodes and links, as NetworkX, D3,
// Cytoscape, graphology, vis.js and the JSON Graph Format have it.
type nodeLinkParser struct {
	*document
	j          *jsonReader
	attributes []attribute
	found      bool
}

func (r *reader) readJSON(s *text.Scanner) error {
	j, err := r.newJSONReader(s)
	if err != nil {
		return err
	}
	if j.peek() == '[' {
		return r.readGraphTable(j.openRecords(r.mainTable(linkTable)))
	}
	p := &nodeLinkParser{document: r.newDocument(s.Name), j: j}
	if err := p.readContainer(0); err != nil {
		return j.place(err)
	}
	if !p.found {
		return fmt.Errorf(`%s has no "nodes", "links" or "edges"; for an object on each line, use --format jsonl`, s.Name)
	}
	p.resolvePositions()
	return p.commit()
}

func (p *nodeLinkParser) readContainer(depth int) error {
	return p.j.each(func(key string) error {
		switch next := p.j.peek(); {
		case next != '[' && next != '{':
		case key == "nodes" || key == "vertices":
			return p.j.each(p.readNode)
		case key == "links" || key == "edges":
			return p.j.each(func(string) error { return p.readLink("") })
		case key == "adjacency":
			return p.readAdjacency()
		case key == "elements" && next == '[':
			return p.j.each(p.readElement)
		case (key == "elements" || key == "graph") && next == '{' && depth == 0:
			return p.readContainer(depth + 1)
		}
		return p.j.Decode(new(json.RawMessage))
	})
}

func (p *nodeLinkParser) readAttributes() error {
	p.found, p.attributes = true, p.attributes[:0]
	return p.j.flatten(&p.attributes, "", 0)
}

// readNode reads a node; key is its id if the nodes are the members of an object.
func (p *nodeLinkParser) readNode(key string) error {
	if err := p.readAttributes(); err != nil {
		return err
	}
	p.declare(key)
	return nil
}

func (p *nodeLinkParser) declare(id string) {
	label := ""
	if id == "" {
		id, _ = take(&p.attributes, "id", "key", "", "name")
		if value := slices.Index(p.attributes, attribute{"value", id}); value >= 0 { // NetworkX's Cytoscape export repeats it
			p.attributes = slices.Delete(p.attributes, value, value+1)
		}
	}
	if id == "" {
		id = strconv.Itoa(len(p.declared))
		label, _ = take(&p.attributes, "label")
	}
	p.addNode(id, label, p.attributes)
}

func (p *nodeLinkParser) readLink(source string) error {
	if p.j.peek() == '[' && source == "" { // [source, target] or [source, target, weight]
		p.found, p.attributes = true, p.attributes[:0]
		names := []string{"source", "target", "weight", "rest"}
		err := p.j.each(func(string) error { return p.j.flatten(&p.attributes, names[min(len(p.attributes), 3)], 1) })
		if err != nil {
			return err
		}
	} else if err := p.readAttributes(); err != nil {
		return err
	}
	return p.link(source)
}

func (p *nodeLinkParser) link(source string) error {
	var target string
	if source == "" {
		source, _ = take(&p.attributes, p.endNames(p.Source, "source", "from")...)
		target, _ = take(&p.attributes, p.endNames(p.Target, "target", "to")...)
	} else {
		target, _ = take(&p.attributes, "id")
	}
	if source == "" || target == "" {
		return errors.New("the link lacks a source or a target; --source and --target name their keys")
	}
	return p.addLink(source, target, p.attributes)
}

func (p *nodeLinkParser) endNames(given, usual, other string) []string {
	if given != "" {
		return []string{given}
	}
	return []string{usual, other, usual + ".id", usual + ".name"}
}

// readElement reads an item of Cytoscape's mixed list.
func (p *nodeLinkParser) readElement(string) error {
	if err := p.readAttributes(); err != nil {
		return err
	}
	if slices.ContainsFunc(p.attributes, func(a attribute) bool { return a.name == "target" }) {
		return p.link("")
	}
	take(&p.attributes, "group")
	p.declare("")
	return nil
}

// readAdjacency reads NetworkX's list of neighbours for each node.
func (p *nodeLinkParser) readAdjacency() error {
	row, before := 0, p.links
	p.links = scratch.NewEntries(p.space, 1)
	err := p.j.each(func(string) error {
		if row == len(p.declared) {
			return errors.New(`"adjacency" has more lists than there are nodes before it`)
		}
		keys := p.keys.Strings()
		source := keys.At(int(p.declared[row]))
		row++
		return p.j.each(func(string) error { return p.readLink(source) })
	})
	listed, listErr := p.links.All()
	m := &sparseEntries{entries: p.links}
	for e := range listed {
		m.imbalance += imbalance(e.Row, e.Col, e.Value)
	}
	p.links = before
	return cmp.Or(err, listErr, m.drainLinks(func(e scratch.Entry) error {
		p.links.Add(e.Row, e.Col, e.Value)
		return nil
	}))
}

// resolvePositions handles D3's older form, in which links give positions in
// the list of nodes: then no link names a declared node.
func (p *nodeLinkParser) resolvePositions() {
	keys := p.keys.Strings()
	aliases := make([]int32, keys.Len())
	for _, k := range p.declared {
		aliases[k] = -1
	}
	links, _ := p.links.All() // commit reports a failure
	for l := range links {
		if aliases[l.Row] < 0 || aliases[l.Col] < 0 {
			return
		}
	}
	for k, key := range keys.All() {
		if aliases[k] < 0 {
			continue
		}
		position, err := parseNode(key, 0, len(p.declared))
		if err != nil {
			return
		}
		aliases[k] = p.declared[position]
	}
	p.aliases = aliases
}
