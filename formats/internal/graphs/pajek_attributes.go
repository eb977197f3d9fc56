package graphs

import (
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/formats/internal/markup"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/reading"
)

// The words with which Pajek's manual has a vertex or a line drawn.
var (
	pajekShapes     = strings.Fields("ellipse box diamond triangle cross empty house man woman")
	pajekParameters = strings.Fields("s_size x_fact y_fact phi r q ic bc bw lc la lr lphi fos font c p w s a ap lp h1 h2 a1 a2 k1 k2")
)

// readAttributes reads what follows a vertex's label or a link's weight: a place,
// a shape, a time in brackets, and names with values, where NetworkX puts attributes.
func (p *pajekParser) readAttributes(words []string) []reading.Attribute {
	p.attributes = p.attributes[:0]
	for len(words) > 0 {
		word, used := words[0], 1
		switch {
		case strings.HasPrefix(word, "["):
			start, _, _ := strings.Cut(strings.NewReplacer(",", "-", "]", "-").Replace(word[1:]), "-")
			p.attributes = append(p.attributes, reading.Attribute{Name: "start", Value: start})
			if word != "["+start+"]" {
				p.Skipped.Include("times after the first")
			}
		case number.Is(word) || slices.Contains(pajekShapes, strings.ToLower(word)):
			p.Skipped.Include(links.Drawing)
		case len(words) == 1:
			p.Skipped.Include("words without a value")
		case slices.Contains(pajekParameters, word):
			p.Skipped.Include(links.Drawing)
			used++
		default:
			if word == "l" {
				word = "label"
			}
			p.attributes = append(p.attributes, reading.Attribute{Name: word, Value: markup.Unescape(words[1])})
			used++
		}
		words = words[used:]
	}
	return p.attributes
}
