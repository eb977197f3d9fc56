package graphs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
)

// nodeLinkParser reads JSON with lists of nodes and links, as NetworkX, D3,
// Cytoscape, graphology, vis.js and the JSON Graph Format have it.
type nodeLinkParser struct {
	*document
	j          *reading.JSONReader
	attributes []reading.Attribute
	found      bool
	halves     int // links with a null end
	unreturned map[[2]int32]int32
}

// ReadJSON reads an object with lists of nodes and links.
func ReadJSON(r *reading.Reader, s *text.Scanner) error {
	j, err := r.NewJSONReader(s)
	if err != nil {
		return err
	}
	p := &nodeLinkParser{document: newDocument(r, s.Name), j: j}
	if err := p.readContainer(0); err != nil {
		return j.Place(err)
	}
	if !p.found {
		return fmt.Errorf(`%s has no "nodes", "links" or "edges"; for an object on each line, use --format jsonl`, s.Name)
	}
	if p.halves > 0 {
		r.Notef("%s: links with a null end, left out: %d.", s.Name, p.halves)
	}
	p.resolvePositions()
	return p.commit()
}

func (p *nodeLinkParser) readContainer(depth int) error {
	return p.j.Each(func(key string) error {
		switch next := p.j.Peek(); {
		case key == "directed" || key == "type" || key == "options":
			return p.readWay()
		case next != '[' && next != '{':
		case key == "nodes" || key == "vertices":
			return p.j.Each(p.readNode)
		case key == "links" || key == "edges":
			return p.j.Each(func(string) error { return p.readLink("") })
		case key == "adjacency":
			return p.readAdjacency()
		case key == "elements" && next == '[':
			return p.j.Each(p.readElement)
		case (key == "elements" || key == "graph") && next == '{' && depth == 0:
			return p.readContainer(depth + 1)
		}
		var value json.RawMessage
		err := p.j.Decode(&value)
		if len(value) > len("{}") && !slices.Contains([]string{"multigraph", "format_version", "generated_by", "target_cytoscapejs_version"}, key) {
			p.Skip("the graph's", key)
		}
		return err
	})
}

// readWay reads "directed": true, or graphology's "options": {"type": "directed"}.
func (p *nodeLinkParser) readWay() error {
	p.attributes = p.attributes[:0]
	err := p.j.Flatten(&p.attributes, "", 1)
	switch word, _ := reading.Take(&p.attributes, "", "type"); word {
	case "true", "mixed":
		p.Usual = links.OneWay
	case "false":
		p.Usual = links.BothWays
	default:
		p.Usual = cmp.Or(links.NamedWay(word), p.Usual)
	}
	return err
}

func (p *nodeLinkParser) readAttributes() error {
	p.found, p.attributes = true, p.attributes[:0]
	return p.j.Flatten(&p.attributes, "", 0)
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
		id, _ = reading.Take(&p.attributes, "id", "key", "", "name")
		if value := slices.Index(p.attributes, reading.Attribute{Name: "value", Value: id}); value >= 0 { // NetworkX's Cytoscape export repeats it
			p.attributes = slices.Delete(p.attributes, value, value+1)
		}
	}
	if id == "" {
		id = strconv.Itoa(len(p.declared))
		label, _ = reading.Take(&p.attributes, "label")
	}
	p.addNode(id, label, p.attributes)
}

func (p *nodeLinkParser) readLink(source string) error {
	if p.j.Peek() == '[' && source == "" { // [source, target] or [source, target, weight]
		p.found, p.attributes = true, p.attributes[:0]
		names := []string{"source", "target", "weight", "rest"}
		err := p.j.Each(func(string) error { return p.j.Flatten(&p.attributes, names[min(len(p.attributes), 3)], 1) })
		if err != nil {
			return err
		}
	} else if err := p.readAttributes(); err != nil {
		return err
	}
	return p.link(source)
}

func (p *nodeLinkParser) link(source string) error {
	listed, hasSource, targetNames := source != "", true, []string{"id"}
	if !listed {
		source, hasSource = reading.Take(&p.attributes, p.endNames(p.Source, "source", "from")...)
		targetNames = p.endNames(p.Target, "target", "to")
	}
	target, hasTarget := reading.Take(&p.attributes, targetNames...)
	switch {
	case !hasSource || !hasTarget:
		return errors.New("the link lacks a source or a target; --source and --target name their keys")
	case source == "" || target == "":
		if p.halves++; source != target {
			p.Number(source + target)
		}
		return nil
	case listed && p.Usual != links.OneWay && p.isReturn(p.Number(source), p.Number(target)):
		return nil
	}
	w := links.Unstated
	if directed, found := reading.Take(&p.attributes, "directed"); found {
		w = links.WayOf(directed == "true")
	} else if undirected, found := reading.Take(&p.attributes, "undirected"); found {
		w = links.WayOf(undirected != "true")
	}
	return p.addLink(source, target, p.attributes, w)
}

// isReturn reports whether a list of neighbours has the second mention of a link.
func (p *nodeLinkParser) isReturn(u, v int32) bool {
	if back := [2]int32{v, u}; p.unreturned[back] > 0 {
		if p.unreturned[back]--; p.unreturned[back] == 0 {
			delete(p.unreturned, back)
		}
		return true
	}
	p.unreturned[[2]int32{u, v}]++
	return false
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
	if slices.ContainsFunc(p.attributes, func(a reading.Attribute) bool { return a.Name == "target" }) {
		return p.link("")
	}
	reading.Take(&p.attributes, "group")
	p.declare("")
	return nil
}

// readAdjacency reads NetworkX's list of neighbours for each node.
func (p *nodeLinkParser) readAdjacency() error {
	row := 0
	p.unreturned = map[[2]int32]int32{}
	return p.j.Each(func(string) error {
		if row == len(p.declared) {
			return errors.New(`"adjacency" has more lists than there are nodes before it`)
		}
		keys := p.Keys.Strings()
		source := keys.At(int(p.declared[row]))
		row++
		return p.j.Each(func(string) error { return p.readLink(source) })
	})
}

// resolvePositions handles D3's older form, in which links give positions in
// the list of nodes: then no link names a declared node.
func (p *nodeLinkParser) resolvePositions() {
	keys := p.Keys.Strings()
	aliases := make([]int32, keys.Len())
	for _, k := range p.declared {
		aliases[k] = -1
	}
	links, _ := p.All() // commit reports a failure
	for l := range links {
		if aliases[l.Row] < 0 || aliases[l.Col] < 0 {
			return
		}
	}
	for k, key := range keys.All() {
		if aliases[k] < 0 {
			continue
		}
		position, err := reading.ParseNode(key, 0, len(p.declared))
		if err != nil {
			return
		}
		aliases[k] = p.declared[position]
	}
	p.aliases = aliases
}
