package formats

import (
	"cmp"
	"errors"
	"strings"

	"github.com/kith/kith/formats/internal/text"
)

// isMultiline recognises NetworkX's multiline form, which has a node and its
// degree, and then a line for each neighbour with a dictionary.
func isMultiline(head string) bool {
	neighbours := 0
	for line := range strings.Lines(head) {
		before, dictionary, found := strings.Cut(line, "{")
		words := strings.Fields(before)
		switch {
		case len(words) == 0 && !found || line[0] == '#':
		case neighbours > 0:
			return len(words) == 1 && (strings.HasPrefix(dictionary, "}") || strings.HasPrefix(dictionary, "'"))
		case len(words) != 2 || found:
			return false
		default:
			var err error
			if neighbours, err = parseCount(words[1]); err != nil {
				return false
			}
		}
	}
	return false
}

// readAdjacencyList reads lines of a node and its neighbours.
func (r *reader) readAdjacencyList(s *text.Scanner) error {
	p := r.newPairs(s.Name)
	read := p.readNeighbours
	if head, _ := s.Head(1 << 16); isMultiline(head) {
		read = p.readMultiline
	}
	if err := read(s); err != nil {
		return err
	}
	p.finish()
	return p.checkNamedWeight()
}

func (p *pairs) readNeighbours(s *text.Scanner) error {
	s.SetSeparator(cmp.Or(p.Separator, text.Spaces))
	return eachRow(s, "#", func(nodes []string) (err error) {
		for i := 0; i < len(nodes) && nodes[0] != "" && err == nil; i++ {
			if i == 0 {
				p.declare(nodes[0])
			} else if nodes[i] != "" {
				_, err = p.add(nodes[0], nodes[i], "", unstated)
			}
		}
		return err
	})
}

func (p *pairs) readMultiline(s *text.Scanner) error {
	var (
		source     string
		neighbours int // still to come
		attributes []attribute
	)
	const between = " \t"
	s.SetSeparator(text.OneColumn)
	p.countRepeats()
	err := eachRow(s, "#", func(cells []string) (err error) {
		line := cells[0]
		if line == "" {
			return nil
		}
		if neighbours > 0 {
			neighbours--
			target, dictionary, _ := strings.Cut(line, "{")
			attributes = appendDictionary(attributes[:0], dictionary)
			return p.addWith(source, strings.TrimRight(target, between), attributes)
		}
		at := strings.LastIndexAny(line, between)
		if neighbours, err = parseCount(line[at+1:]); err != nil || at < 0 {
			return errors.New("want a node and the number of its neighbours, as in a multiline adjacency list")
		}
		source = strings.Clone(strings.TrimRight(line[:at], between))
		p.declare(source)
		return nil
	})
	if err == nil && neighbours > 0 {
		return s.Errorf("the file ends before the last node's neighbours do; it may have been cut short")
	}
	return err
}
