package graphs

import (
	"cmp"
	"errors"
	"strings"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
)

// IsMultiline recognises NetworkX's multiline form, which has a node and its
// degree, and then a line for each neighbour with a dictionary.
func IsMultiline(head string) bool {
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
			if neighbours, err = reading.ParseCount(words[1]); err != nil {
				return false
			}
		}
	}
	return false
}

// ReadAdjacencyList reads lines of a node and its neighbours.
func ReadAdjacencyList(r *reading.Reader, s *text.Scanner) error {
	p := links.NewPairs(r, s.Name, nil, false)
	read := readNeighbours
	if head, _ := s.Head(1 << 16); IsMultiline(head) {
		read = readMultiline
	}
	if err := read(p, s); err != nil {
		return err
	}
	p.Finish()
	return p.CheckNamedWeight()
}

func readNeighbours(p *links.Pairs, s *text.Scanner) error {
	s.SetSeparator(cmp.Or(p.Separator, text.Spaces))
	return reading.EachCells(s, "#", func(nodes []string) (err error) {
		for i := 0; i < len(nodes) && nodes[0] != "" && err == nil; i++ {
			if i == 0 {
				p.Declare(nodes[0])
			} else if nodes[i] != "" {
				_, err = p.Add(nodes[0], nodes[i], "", links.Unstated)
			}
		}
		return err
	})
}

func readMultiline(p *links.Pairs, s *text.Scanner) error {
	var (
		source     string
		neighbours int // still to come
		attributes []reading.Attribute
	)
	const between = " \t"
	s.SetSeparator(text.OneColumn)
	p.CountRepeats()
	err := reading.EachCells(s, "#", func(cells []string) (err error) {
		line := cells[0]
		if line == "" {
			return nil
		}
		if neighbours > 0 {
			neighbours--
			target, dictionary, _ := strings.Cut(line, "{")
			attributes = links.AppendDictionary(attributes[:0], dictionary)
			return p.AddWith(source, strings.TrimRight(target, between), attributes)
		}
		at := strings.LastIndexAny(line, between)
		if neighbours, err = reading.ParseCount(line[at+1:]); err != nil || at < 0 {
			return errors.New("want a node and the number of its neighbours, as in a multiline adjacency list")
		}
		source = strings.Clone(strings.TrimRight(line[:at], between))
		p.Declare(source)
		return nil
	})
	if err == nil && neighbours > 0 {
		return s.Errorf("the file ends before the last node's neighbours do; it may have been cut short")
	}
	return err
}
