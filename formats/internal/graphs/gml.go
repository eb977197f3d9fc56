package graphs

import (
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

// gmlParser reads Himsolt's Graph Modelling Language: lists of keys, each with
// a number, a string in quotes or a list in brackets.
type gmlParser struct {
	s    *text.Scanner
	rest string // of the current line
}

// ReadGML reads the first graph of a GML file.
func ReadGML(r *reading.Reader, s *text.Scanner) error {
	p, d := &gmlParser{s: s}, newDocument(r, s.Name)
	graphs := 0
	err := p.pairs(0, nil, func(key string) error {
		if key == "graph" {
			if graphs++; graphs == 1 {
				return p.readGraph(d)
			}
		}
		return p.skip(1)
	})
	switch {
	case err != nil:
		return err
	case graphs == 0:
		return fmt.Errorf("%s has no GML graph", s.Name)
	case graphs > 1:
		r.Notef("%s has %d graphs; the first was read.", s.Name, graphs)
	}
	return d.commit()
}

func (p *gmlParser) readGraph(d *document) error {
	var own, attributes []reading.Attribute
	err := p.pairs(1, &own, func(key string) error {
		if key != "node" && key != "edge" {
			d.Skip("the graph's", key)
			return p.skip(2)
		}
		attributes = attributes[:0]
		if err := p.flatten(d, 2, &attributes); err != nil {
			return err
		}
		if err := addGMLElement(d, key, attributes); err != nil {
			return p.s.Errorf("%w", err)
		}
		return nil
	})
	for _, a := range own {
		if a.Name == "directed" {
			d.Usual = links.WayOf(a.Value == "1")
		} else if a.Name != "multigraph" && a.Value != "" {
			d.Skip("the graph's", a.Name)
		}
	}
	return err
}

// flatten reads a list into attributes. The keys of a nested list get dotted names.
func (p *gmlParser) flatten(d *document, depth int, into *[]reading.Attribute) error {
	return p.pairs(depth, into, func(key string) error {
		if strings.HasSuffix(strings.ToLower(key), "graphics") {
			d.Skipped.Include(links.Drawing)
			return p.skip(depth + 1)
		}
		first := len(*into)
		err := p.flatten(d, depth+1, into)
		for i := first; i < len(*into); i++ {
			name := &(*into)[i].Name
			*name = key[:min(len(key), 100)] + "." + (*name)[:min(len(*name), 100)]
		}
		return err
	})
}

func addGMLElement(d *document, kind string, attributes []reading.Attribute) error {
	if kind == "edge" {
		source, hasSource := reading.Take(&attributes, "source")
		target, hasTarget := reading.Take(&attributes, "target")
		if !hasSource || !hasTarget {
			return errors.New("the edge lacks a source or a target")
		}
		return d.addLink(source, target, joinRepeats(attributes), links.Unstated)
	}
	id, hasID := reading.Take(&attributes, "id")
	label, hasLabel := reading.Take(&attributes, "label")
	if !hasID && !hasLabel {
		return errors.New("the node has no id")
	} else if !hasID {
		id = label
	}
	d.addNode(id, label, joinRepeats(attributes))
	return nil
}

// joinRepeats makes one value of a key given several times in a row, which is how GML has lists.
func joinRepeats(attributes []reading.Attribute) []reading.Attribute {
	joined := attributes[:0]
	for i := 0; i < len(attributes); {
		name, values := attributes[i].Name, make([]string, 0, 1)
		for ; i < len(attributes) && attributes[i].Name == name; i++ {
			values = append(values, attributes[i].Value)
		}
		joined = append(joined, reading.Attribute{Name: name, Value: strings.Join(values, "; ")})
	}
	return joined
}

func (p *gmlParser) skip(depth int) error {
	return p.pairs(depth, nil, func(string) error { return p.skip(depth + 1) })
}

// pairs reads a list to its end. It adds plain values to into, if that is not
// nil, and calls list just inside each nested list's bracket.
func (p *gmlParser) pairs(depth int, into *[]reading.Attribute, list func(key string) error) error {
	if depth > reading.MaxDepth {
		return p.s.Errorf("%w", reading.ErrTooDeep)
	}
	for {
		key, quoted, err := p.token()
		switch {
		case errors.Is(err, io.EOF) && depth == 0, err == nil && key == "]" && !quoted && depth > 0:
			return nil
		case err == nil && (quoted || key == "[" || key == "]"):
			return p.s.Errorf("want a key, not %s", english.Quote(key))
		}
		var value string
		if err == nil {
			value, quoted, err = p.token()
		}
		switch {
		case errors.Is(err, io.EOF):
			return p.s.Errorf("the file ends within a list or a string; it may have been cut short")
		case err != nil:
			return err
		case value == "]" && !quoted:
			return p.s.Errorf("%s has no value", english.Quote(key))
		case value == "[" && !quoted:
			if err := list(key); err != nil {
				return err
			}
		case into != nil && value != "_networkx_list_start":
			*into = append(*into, reading.Attribute{Name: key, Value: value})
		}
	}
}

// token gives a bracket, a word or the content of a string.
func (p *gmlParser) token() (token string, quoted bool, err error) {
	for {
		if p.rest = strings.TrimLeft(p.rest, " \t"); p.rest != "" && p.rest[0] != '#' {
			break
		}
		if err := p.nextLine(); err != nil {
			return "", false, err
		}
	}
	if p.rest[0] != '"' {
		end := 1
		for p.rest[0] != '[' && p.rest[0] != ']' && end < len(p.rest) && !slices.Contains([]byte(" \t[]\""), p.rest[end]) {
			end++
		}
		token, p.rest = p.rest[:end], p.rest[end:]
		return token, false, nil
	}
	var lines []string
	for p.rest = p.rest[1:]; ; {
		content, rest, closed := strings.Cut(p.rest, `"`)
		if lines = append(lines, content); closed {
			p.rest = rest
			return markup.Unescape(strings.Join(lines, "\n")), true, nil
		}
		if err := p.nextLine(); err != nil {
			return "", false, err
		}
	}
}

func (p *gmlParser) nextLine() error {
	line, err := p.s.ReadLine()
	p.rest = strings.Clone(line)
	return err
}
