// Package links has the rules for links that all formats share: weights, direction,
// missing ends, two kinds of node, and text and times.
package links

import (
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/reading"
)

// Pairs takes links as two ids each, from a file that does not declare its
// nodes. Plain links go straight to the builder. It holds those with details,
// and those with an end such as NA, which may be a node or stand for none.
type Pairs struct {
	*Held
	twoKinds bool
	prefixes []string // of the ids of sources and of targets, if they need any
	ids      [2][]byte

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

// The first byte of a key is one of these.
const (
	certain  = "="
	doubtful = "?"
)

// NewPairs is for the file that messages call name. Kinds, if not nil, are those
// of the sources and the targets, and shared says that they are known to share an id.
func NewPairs(r *reading.Reader, name string, kinds []string, shared bool) *Pairs {
	if r.Found.Meet(reading.TwoEnded); kinds == nil && r.TwoMode {
		kinds = []string{"source", "target"}
	}
	p := &Pairs{Held: NewHeld(r, name), twoKinds: kinds != nil, markers: map[string]*marker{}}
	if p.twoKinds && (shared || r.Found.Apart) {
		p.prefixes, r.Found.Kinds = []string{kinds[0] + ":", kinds[1] + ":"}, kinds
		r.Notef("%s: two kinds of node are kept apart by ids that start with %q and %q; --one-mode makes them one kind.", name, p.prefixes[0], p.prefixes[1])
	}
	r.Builder.WatchEnds = p.twoKinds && p.prefixes == nil
	return p
}

// id gives the id for a cell at one end of a link. It is valid until the next for that end.
func (p *Pairs) id(end int, cell string) string {
	if p.prefixes == nil {
		return cell
	}
	p.ids[end] = append(append(p.ids[end][:0], p.prefixes[end]...), cell...)
	return unsafe.String(unsafe.SliceData(p.ids[end]), len(p.ids[end]))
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
	if plain && keep && len(p.Details.columns) == 0 {
		if w != Unstated {
			SetWay(p.Reader, w)
		}
		if source, target = p.id(0, source), p.id(1, target); weight == 0 {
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
	p.Builder.Mention(p.id(0, id))
}

// end gives the key of an end of a link, or -1 if it is surely missing.
func (p *Pairs) end(end int, cell, other string) int32 {
	tag := certain
	if p.Missing.Has(cell) {
		switch p.judge(end, cell, other) {
		case IsNone:
			return -1
		case InDoubt:
			tag = doubtful
		}
	}
	p.key = append(append(p.key[:0], tag...), p.id(end, cell)...)
	return p.Number(unsafe.String(unsafe.SliceData(p.key), len(p.key)))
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
	keys := p.Keys.Strings()
	p.Keys = dataset.Index{}
	var nodes []int32
	if p.Builder.Reserve(keys.Len()) {
		nodes = slices.Repeat([]int32{-1}, keys.Len())
		for k, key := range keys.All() {
			if id, ok := strings.CutPrefix(key, certain); ok {
				nodes[k] = p.Builder.Mention(id)
			}
		}
	}
	p.Found.Settle = func(r *reading.Reader) error {
		for k := range nodes {
			id, ok := strings.CutPrefix(keys.View(k), doubtful)
			if cell := id[strings.LastIndexByte(id, ':')+1:]; ok && p.isNode(cell, id) {
				nodes[k] = p.Builder.Mention(id)
				p.markers[cell].cells = 0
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
	if p.Knows(id) || !p.twoKinds && m.isAtBothEnds() {
		return true
	}
	// Where NONE is a node the ids are words, and so is a NULL that has one link.
	return !p.twoKinds && m.cells == 1 && !strings.ContainsAny(cell, `\/#<([`) &&
		slices.ContainsFunc(slices.Collect(maps.Values(p.markers)), (*marker).isAtBothEnds)
}

func (m *marker) isAtBothEnds() bool { return m.at[0] && m.at[1] }
