// Package links has the rules for links that all formats share: weights, direction,
// missing ends, two kinds of node, and text and times.
package links

import (
	"maps"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/reading"
)

// Pairs takes links as two ids each, from a file that does not declare its
// nodes. Plain links go straight to the builder. It holds those with details,
// those between two kinds of node, and those with an end such as NA, which may
// be a node or stand for none.
type Pairs struct {
	*Held
	Kinds []string // of the sources and of the targets, if they differ

	// certainty, if set, says what the form of the current row tells of a marker at one end.
	Certainty func(end int) Evidence
	markers   map[string]*marker
	verdicts  missing.Verdicts
	halves    int // rows with one empty end
	key       []byte
}

// Evidence is what is known of a cell that looks missing.
type Evidence uint8

// The kinds of evidence.
const (
	InDoubt Evidence = iota
	IsNode
	IsNone
)

// marker is how a cell such as NA was used.
type marker struct {
	at     [2]bool // as a source, and as a target, of another node
	cells  int     // in doubt
	quoted bool    // somewhere, which shows that it is missing where it is not
}

// The first byte of a key has these bits.
const (
	secondKind = 1 << iota
	doubtful
)

// NewPairs is for the file that messages call name.
func NewPairs(r *reading.Reader, name string) *Pairs {
	p := &Pairs{Held: NewHeld(r, name), markers: map[string]*marker{}}
	if r.Found.Meet(reading.TwoEnded); r.TwoMode {
		p.Kinds = []string{"source", "target"}
	}
	return p
}

// Add adds a link whose weight is still text. It reports whether the link has a
// row of details to fill.
func (p *Pairs) Add(source, target, weightCell string, w Way) (detailed bool, err error) {
	weight, keep := float32(0), true
	plain := !p.Missing.Has(source) && !p.Missing.Has(target)
	if source != "" && target != "" {
		if weight, keep, err = p.Parse(weightCell); err != nil {
			return false, err
		}
	}
	if plain && keep && p.Kinds == nil && len(p.Details.columns) == 0 {
		if w != Unstated {
			SetWay(p.Reader, w)
		}
		if weight == 0 {
			p.Builder.AddLink(source, target)
		} else {
			p.Builder.AddWeightedLink(source, target, weight)
		}
		return false, nil
	}
	u, v := p.end(0, source, target), p.end(1, target, source)
	if min(u, v) < 0 || !keep {
		return false, nil
	}
	if p.Hold(u, v, weight, w); u != v && len(p.Details.columns) > 0 {
		p.Details.addRow(u, v)
		return true, nil
	}
	return false, nil
}

// AddWith is Add for a link that has attributes.
func (p *Pairs) AddWith(source, target string, attributes []reading.Attribute) error {
	weight := p.TakeWeight(&attributes)
	for _, a := range attributes {
		p.Details.Slot(a.Name)
	}
	detailed, err := p.Add(source, target, weight, Unstated)
	for i := 0; detailed && i < len(attributes); i++ {
		if slot := p.Details.Slot(attributes[i].Name); slot >= 0 {
			p.Details.Set(slot, attributes[i].Value)
		}
	}
	return err
}

// Declare adds a source that the file lists, whatever it is called.
func (p *Pairs) Declare(id string) {
	if p.Kinds == nil {
		p.Builder.Mention(id)
	} else {
		p.Number("\x00" + id)
	}
}

// end gives the key of an end of a link, or -1 if it is surely missing.
func (p *Pairs) end(end int, id, other string) int32 {
	var tag byte
	if p.Kinds != nil && end == 1 {
		tag = secondKind
	}
	if p.Missing.Has(id) {
		switch p.judge(end, id, other) {
		case IsNone:
			return -1
		case InDoubt:
			tag |= doubtful
		}
	}
	p.key = append(append(p.key[:0], tag), id...)
	return p.Number(string(p.key))
}

func (p *Pairs) judge(end int, id, other string) Evidence {
	known := InDoubt
	switch {
	case id == "":
		p.halves++
		return IsNone
	case p.Missing != nil:
		known = IsNone
	case p.Certainty != nil:
		known = p.Certainty(end)
	}
	if known == IsNone {
		p.verdicts.Drop(id, 1)
		return known
	}
	m := p.markers[id]
	if m == nil {
		m = &marker{}
		p.markers[strings.Clone(id)] = m
	}
	if known == IsNode {
		m.quoted = true
	} else {
		m.cells++
		m.at[end] = m.at[end] || !missing.Is(other)
	}
	return known
}

// Finish adds the nodes, and leaves the held links to be added once the node table is known.
func (p *Pairs) Finish() {
	p.Note()
	if p.halves > 0 {
		p.Notef("%s: rows with only one end, which add a node and no link: %d.", p.File, p.halves)
	}
	prefixes := p.prefixes()
	keys := p.Keys.Strings()
	id := func(key string) string { return prefixes[key[0]&secondKind] + key[1:] }
	p.Keys = dataset.Index{}
	var nodes []int32
	if p.Builder.Reserve(keys.Len()) {
		nodes = slices.Repeat([]int32{-1}, keys.Len())
		for k, key := range keys.All() {
			if key[0]&doubtful == 0 {
				nodes[k] = p.Builder.Mention(id(key))
			}
		}
	}
	p.Found.Settle = func(r *reading.Reader) error {
		for k := range nodes {
			if key := keys.View(k); key[0]&doubtful != 0 && p.isNode(key[1:], id(key)) {
				nodes[k] = p.Builder.Mention(id(key))
				p.markers[key[1:]].cells = 0
			}
		}
		for _, cell := range slices.Sorted(maps.Keys(p.markers)) {
			m := p.markers[cell]
			if m.cells > 0 {
				p.verdicts.Drop(cell, m.cells)
			}
			if m.cells == 0 || m.quoted {
				p.verdicts.Keep(cell)
			}
		}
		r.Notes = append(r.Notes, p.verdicts.Notes(p.File, "ends of links", "quoted, listed as nodes or found at both ends")...)
		return p.Connect(nodes)
	}
}

// isNode settles a marker that stood without quotes.
func (p *Pairs) isNode(cell, id string) bool {
	m := p.markers[cell]
	if m.quoted {
		return false
	}
	if p.Knows(id) || p.Kinds == nil && m.isAtBothEnds() {
		return true
	}
	// Where NONE is a node the ids are words, and so is a NULL that has one link.
	return p.Kinds == nil && m.cells == 1 && !strings.ContainsAny(cell, `\/#<([`) &&
		slices.ContainsFunc(slices.Collect(maps.Values(p.markers)), (*marker).isAtBothEnds)
}

func (m *marker) isAtBothEnds() bool { return m.at[0] && m.at[1] }

// prefixes gives what to put before the ids of each kind of node: nothing,
// unless the kinds share an id.
func (p *Pairs) prefixes() [2]string {
	if p.Kinds == nil {
		return [2]string{}
	}
	for _, key := range new(p.Keys.Strings()).All() {
		if key[0] != 0 {
			continue
		}
		if _, shared := p.Keys.Find(string(rune(secondKind)) + key[1:]); shared {
			p.Found.Kinds = p.Kinds
			p.Notef("%s: two kinds of node share ids, and are kept apart as %s:%s and %s:%s; --one-mode makes them one kind.",
				p.File, p.Kinds[0], key[1:], p.Kinds[1], key[1:])
			return [2]string{p.Kinds[0] + ":", p.Kinds[1] + ":"}
		}
	}
	return [2]string{}
}
