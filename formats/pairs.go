package formats

import (
	"maps"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/missing"
)

// pairs takes links as two ids each, from a file that does not declare its
// nodes. Plain links go straight to the builder. It holds those with details,
// those between two kinds of node, and those with an end such as NA, which may
// be a node or stand for none.
type pairs struct {
	*heldLinks
	kinds []string // of the sources and of the targets, if they differ

	// certainty, if set, says what the form of the current row tells of a marker at one end.
	certainty func(end int) evidence
	markers   map[string]*marker
	verdicts  missing.Verdicts
	halves    int // rows with one empty end
	key       []byte
}

// evidence is what is known of a cell that looks missing.
type evidence uint8

const (
	inDoubt evidence = iota
	isNode
	isNone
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

func (r *reader) newPairs(name string) *pairs {
	p := &pairs{heldLinks: r.newHeldLinks(name), markers: map[string]*marker{}}
	if r.TwoMode {
		p.kinds = []string{"source", "target"}
	}
	return p
}

// add adds a link whose weight is still text. It reports whether the link has a
// row of details to fill.
func (p *pairs) add(source, target, weightCell string, w way) (detailed bool, err error) {
	weight, keep := float32(0), true
	plain := !p.Missing.Has(source) && !p.Missing.Has(target)
	if source != "" && target != "" {
		if weight, keep, err = p.parse(weightCell); err != nil {
			return false, err
		}
	}
	if plain && keep && p.kinds == nil && len(p.details.columns) == 0 {
		if w != unstated {
			p.setWay(w)
		}
		if weight == 0 {
			p.b.AddLink(source, target)
		} else {
			p.b.AddWeightedLink(source, target, weight)
		}
		return false, nil
	}
	u, v := p.end(0, source, target), p.end(1, target, source)
	if min(u, v) < 0 || !keep {
		return false, nil
	}
	if p.hold(u, v, weight, w); u != v && len(p.details.columns) > 0 {
		p.details.addRow(u, v)
		return true, nil
	}
	return false, nil
}

// addWith is add for a link that has attributes.
func (p *pairs) addWith(source, target string, attributes []attribute) error {
	weight := p.takeWeight(&attributes)
	for _, a := range attributes {
		p.details.slot(a.name)
	}
	detailed, err := p.add(source, target, weight, unstated)
	for i := 0; detailed && i < len(attributes); i++ {
		if slot := p.details.slot(attributes[i].name); slot >= 0 {
			p.details.set(slot, attributes[i].value)
		}
	}
	return err
}

// declare adds a source that the file lists, whatever it is called.
func (p *pairs) declare(id string) {
	if p.kinds == nil {
		p.b.Mention(id)
	} else {
		p.number("\x00" + id)
	}
}

// end gives the key of an end of a link, or -1 if it is surely missing.
func (p *pairs) end(end int, id, other string) int32 {
	var tag byte
	if p.kinds != nil && end == 1 {
		tag = secondKind
	}
	if p.Missing.Has(id) {
		switch p.judge(end, id, other) {
		case isNone:
			return -1
		case inDoubt:
			tag |= doubtful
		}
	}
	p.key = append(append(p.key[:0], tag), id...)
	return p.number(string(p.key))
}

func (p *pairs) judge(end int, id, other string) evidence {
	known := inDoubt
	switch {
	case id == "":
		p.halves++
		return isNone
	case p.Missing != nil:
		known = isNone
	case p.certainty != nil:
		known = p.certainty(end)
	}
	if known == isNone {
		p.verdicts.Drop(id, 1)
		return known
	}
	m := p.markers[id]
	if m == nil {
		m = &marker{}
		p.markers[strings.Clone(id)] = m
	}
	if known == isNode {
		m.quoted = true
	} else {
		m.cells++
		m.at[end] = m.at[end] || !missing.Is(other)
	}
	return known
}

// finish adds the nodes, and leaves the held links to be added once the node table is known.
func (p *pairs) finish() {
	p.note()
	if p.halves > 0 {
		p.notef("%s: rows with only one end, which add a node and no link: %d.", p.name, p.halves)
	}
	prefixes := p.prefixes()
	keys := p.keys.Strings()
	id := func(key string) string { return prefixes[key[0]&secondKind] + key[1:] }
	p.keys = dataset.Index{}
	var nodes []int32
	if p.b.Reserve(keys.Len()) {
		nodes = slices.Repeat([]int32{-1}, keys.Len())
		for k, key := range keys.All() {
			if key[0]&doubtful == 0 {
				nodes[k] = p.b.Mention(id(key))
			}
		}
	}
	p.found.settle = func(r *reader) error {
		for k := range nodes {
			if key := keys.View(k); key[0]&doubtful != 0 && p.isNode(key[1:], id(key)) {
				nodes[k] = p.b.Mention(id(key))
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
		r.notes = append(r.notes, p.verdicts.Notes(p.name, "ends of links", "quoted, listed as nodes or found at both ends")...)
		return p.connect(nodes)
	}
}

// isNode settles a marker that stood without quotes.
func (p *pairs) isNode(cell, id string) bool {
	m := p.markers[cell]
	if m.quoted {
		return false
	}
	if p.knows(id) || p.kinds == nil && m.isAtBothEnds() {
		return true
	}
	// Where NONE is a node the ids are words, and so is a NULL that has one link.
	return p.kinds == nil && m.cells == 1 && !strings.ContainsAny(cell, `\/#<([`) &&
		slices.ContainsFunc(slices.Collect(maps.Values(p.markers)), (*marker).isAtBothEnds)
}

func (m *marker) isAtBothEnds() bool { return m.at[0] && m.at[1] }

// prefixes gives what to put before the ids of each kind of node: nothing,
// unless the kinds share an id.
func (p *pairs) prefixes() [2]string {
	if p.kinds == nil {
		return [2]string{}
	}
	for _, key := range new(p.keys.Strings()).All() {
		if key[0] != 0 {
			continue
		}
		if _, shared := p.keys.Find(string(rune(secondKind)) + key[1:]); shared {
			p.found.kinds = p.kinds
			p.notef("%s: two kinds of node share ids, and are kept apart as %s:%s and %s:%s; --one-mode makes them one kind.",
				p.name, p.kinds[0], key[1:], p.kinds[1], key[1:])
			return [2]string{p.kinds[0] + ":", p.kinds[1] + ":"}
		}
	}
	return [2]string{}
}
