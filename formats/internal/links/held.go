package links

import (
	"cmp"
	"iter"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading"
)

// Way is what a file says of a link's direction.
type Way uint8

// The ways.
const (
	Unstated Way = iota
	OneWay
	BothWays
)

// WayOf is OneWay or BothWays.
func WayOf(directed bool) Way {
	if directed {
		return OneWay
	}
	return BothWays
}

// SetWay says how the links to come run, unless a flag has. One link that runs
// one way makes the graph directed.
func SetWay(r *reading.Reader, w Way) {
	if !r.Directed && !r.Undirected {
		r.Builder.Directed = r.Builder.Directed || w == OneWay
		r.Builder.SetMutual(w != OneWay)
	}
}

// Held keeps links between keys, until it is known which node each key is.
type Held struct {
	*Weigher
	Keys    dataset.Index
	full    bool            // whether there is no room for more keys
	Links   scratch.Entries // the first key is complemented for oneWay, and the second for bothWays
	Usual   Way             // of the links that state none
	Details linkDetails
	Skipped reading.Names // parts of the file that were not read
}

// NewHeld is for the file that messages call name.
func NewHeld(r *reading.Reader, name string) *Held {
	return &Held{Weigher: NewWeigher(r, name), Links: scratch.NewEntries(r.Space, 1), Details: linkDetails{Reader: r}}
}

// Number gives the number of a key, which it adds if it is new.
func (h *Held) Number(key string) int32 {
	if h.full {
		return 0
	}
	k := h.Keys.Add(key)
	if k%4096 == 4095 && int(k) == h.Keys.Len()-1 {
		h.full = !h.Builder.Reserve(h.Keys.Len())
	}
	return k
}

// Hold takes a weight as dataset.Builder.Connect does.
func (h *Held) Hold(u, v int32, weight float32, w Way) {
	switch w {
	case OneWay:
		u = ^u
	case BothWays:
		v = ^v
	}
	h.Links.Add(u, v, weight)
}

// HoldWith is hold for a weight that is still text, and a link's other attributes.
func (h *Held) HoldWith(u, v int32, weightCell string, attributes []reading.Attribute, w Way) error {
	weight, keep, err := h.Parse(weightCell)
	if keep {
		h.Hold(u, v, weight, w)
		h.Details.describe(u, v, attributes)
	}
	return err
}

// All yields the links with their plain keys.
func (h *Held) All() (iter.Seq2[scratch.Entry, Way], error) {
	links, err := h.Links.All()
	return func(yield func(scratch.Entry, Way) bool) {
		for l := range links {
			w := h.Usual
			if l.Row < 0 {
				l.Row, w = ^l.Row, OneWay
			} else if l.Col < 0 {
				l.Col, w = ^l.Col, BothWays
			}
			if !yield(l, w) {
				return
			}
		}
	}, err
}

// Drawing is what notes call positions, shapes and colours.
const Drawing = "the drawing"

// Note says what became of the weights, and of all that was not read.
func (h *Held) Note() {
	h.Finish()
	h.Details.note(h.File)
	if h.Skipped.Len() > 0 {
		h.Notef("%s: not read: %s.", h.File, h.Skipped.Join(func(part string) string { return part }))
	}
}

// Skip records a part of the file, such as "the graph's", that has a name of the file's own.
func (h *Held) Skip(what, name string) { h.Skipped.Include(what + " " + english.Quote(name)) }

// Connect empties h into the builder, given the node for each key, or -1 for a
// key that is none. If there was no room for nodes, the links are only counted.
func (h *Held) Connect(nodes []int32) error {
	defer h.Links.Free()
	links, err := h.All()
	for l, w := range links {
		if nodes != nil {
			l.Row, l.Col = nodes[l.Row], nodes[l.Col]
		}
		if min(l.Row, l.Col) >= 0 {
			SetWay(h.Reader, w)
			h.Builder.Connect(l.Row, l.Col, l.Value)
		}
	}
	if nodes == nil {
		return err
	}
	return cmp.Or(err, h.Details.commit(nodes))
}

// NamedWay reads the words of Gephi, GraphML and GEXF.
func NamedWay(word string) Way {
	switch {
	case strings.EqualFold(word, "directed"):
		return OneWay
	case strings.EqualFold(word, "undirected") || strings.EqualFold(word, "mutual"):
		return BothWays
	}
	return Unstated
}
