package formats

import (
	"cmp"
	"iter"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/scratch"
)

// way is what a file says of a link's direction.
type way uint8

const (
	unstated way = iota
	oneWay
	bothWays
)

func wayOf(directed bool) way {
	if directed {
		return oneWay
	}
	return bothWays
}

// setWay says how the links to come run, unless a flag has. One link that runs
// one way makes the graph directed.
func (r *reader) setWay(w way) {
	if !r.Directed && !r.Undirected {
		r.b.Directed = r.b.Directed || w == oneWay
		r.b.SetMutual(w != oneWay)
	}
}

// heldLinks keeps links between keys, until it is known which node each key is.
type heldLinks struct {
	*weigher
	keys    dataset.Index
	full    bool            // whether there is no room for more keys
	links   scratch.Entries // the first key is complemented for oneWay, and the second for bothWays
	usual   way             // of the links that state none
	details linkDetails
	skipped names // parts of the file that were not read
}

func (r *reader) newHeldLinks(name string) *heldLinks {
	return &heldLinks{weigher: r.newWeigher(name), links: scratch.NewEntries(r.space, 1), details: linkDetails{reader: r}}
}

func (h *heldLinks) number(key string) int32 {
	if h.full {
		return 0
	}
	k := h.keys.Add(key)
	if k%4096 == 4095 && int(k) == h.keys.Len()-1 {
		h.full = !h.b.Reserve(h.keys.Len())
	}
	return k
}

// hold takes a weight as dataset.Builder.Connect does.
func (h *heldLinks) hold(u, v int32, weight float32, w way) {
	switch w {
	case oneWay:
		u = ^u
	case bothWays:
		v = ^v
	}
	h.links.Add(u, v, weight)
}

// holdWith is hold for a weight that is still text, and a link's other attributes.
func (h *heldLinks) holdWith(u, v int32, weightCell string, attributes []attribute, w way) error {
	weight, keep, err := h.parse(weightCell)
	if keep {
		h.hold(u, v, weight, w)
		h.details.describe(u, v, attributes)
	}
	return err
}

// all yields the links with their plain keys.
func (h *heldLinks) all() (iter.Seq2[scratch.Entry, way], error) {
	links, err := h.links.All()
	return func(yield func(scratch.Entry, way) bool) {
		for l := range links {
			w := h.usual
			if l.Row < 0 {
				l.Row, w = ^l.Row, oneWay
			} else if l.Col < 0 {
				l.Col, w = ^l.Col, bothWays
			}
			if !yield(l, w) {
				return
			}
		}
	}, err
}

// drawing is what notes call positions, shapes and colours.
const drawing = "the drawing"

// note says what became of the weights, and of all that was not read.
func (h *heldLinks) note() {
	h.weigher.finish()
	h.details.note(h.name)
	if h.skipped.Len() > 0 {
		h.notef("%s: not read: %s.", h.name, h.skipped.join(func(part string) string { return part }))
	}
}

// skip records a part of the file, such as "the graph's", that has a name of the file's own.
func (h *heldLinks) skip(what, name string) { h.skipped.add(what + " " + english.Quote(name)) }

// connect empties h into the builder, given the node for each key, or -1 for a
// key that is none. If there was no room for nodes, the links are only counted.
func (h *heldLinks) connect(nodes []int32) error {
	defer h.links.Free()
	links, err := h.all()
	for l, w := range links {
		if nodes != nil {
			l.Row, l.Col = nodes[l.Row], nodes[l.Col]
		}
		if min(l.Row, l.Col) >= 0 {
			h.setWay(w)
			h.b.Connect(l.Row, l.Col, l.Value)
		}
	}
	if nodes == nil {
		return err
	}
	return cmp.Or(err, h.details.commit(nodes))
}

// namedWay reads the words of Gephi, GraphML and GEXF.
func namedWay(word string) way {
	switch {
	case strings.EqualFold(word, "directed"):
		return oneWay
	case strings.EqualFold(word, "undirected") || strings.EqualFold(word, "mutual"):
		return bothWays
	}
	return unstated
}
