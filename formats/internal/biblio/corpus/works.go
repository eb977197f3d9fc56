package corpus

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kith/kith/formats/internal/biblio"
	"github.com/kith/kith/internal/base/lexicon"
)

// A work may be known by a key of each of these kinds, the surest first.
const (
	byDOI   = iota
	byID    // a service's
	byPlace // first author, year, volume and page
	byText  // first author, year and title, or else the whole reference
	keyKinds

	isPaper  = 1 << keyKinds
	hasLabel = isPaper << 1
)

// works numbers what is cited. Keys are kept as 64-bit hashes, since the
// references of a large export would not fit in memory: among 30 million, the
// chance that any two agree is 1 in 40,000.
type works struct {
	byKey  map[uint64]int32
	parent []int32         // joins works that prove to be one
	kinds  []uint8         // a bit for each kind of key that a work has, isPaper and hasLabel
	papers map[int32]int32 // the row of each work that is in the collection
	ofRow  []int32         // and the work of each row

	// Labels are references as they were written. In a large export only works
	// that are cited again have one, unless all are to be nodes.
	labels               map[int32]string
	labelled, everyLabel bool
	labelBytes           int64

	cited [keyKinds]int // references, by their surest key
	list  []int32
}

func (w *works) len() int { return len(w.parent) }

func (w *works) bytes() int64 { return 32*int64(len(w.byKey)) + 8*int64(w.len()) + w.labelBytes }

func (w *works) root(work int32) int32 {
	for w.parent[work] != work {
		w.parent[work] = w.parent[w.parent[work]]
		work = w.parent[work]
	}
	return work
}

// paper is the row of a root that is in the collection, or -1.
func (w *works) paper(work int32) int32 {
	if w.kinds[work]&isPaper == 0 || w.parent[work] != work {
		return -1
	}
	return w.papers[work]
}

// add gives the work that the keys name, which is work itself if that is not -1.
// A weaker key never joins works that differ in a surer one, nor two papers.
func (w *works) add(keys [keyKinds]uint64, work int32) int32 {
	var kinds uint8
	if work >= 0 {
		kinds = w.kinds[work]
	}
	var unknown [keyKinds]bool
	for kind, key := range keys {
		if key == 0 {
			continue
		}
		other, found := w.byKey[key]
		if unknown[kind] = !found; found {
			if other = w.root(other); other != work && kinds&w.kinds[other]&(1<<kind-1|isPaper) == 0 {
				kinds |= w.kinds[other]
				work = w.join(work, other)
			}
		}
		kinds |= 1 << kind
	}
	if work < 0 {
		work = w.create()
	}
	for kind, key := range keys {
		if unknown[kind] {
			w.byKey[key] = work
		}
	}
	w.kinds[work] = kinds
	return work
}

func (w *works) create() int32 {
	w.parent, w.kinds = append(w.parent, int32(w.len())), append(w.kinds, 0)
	return int32(w.len() - 1)
}

// join keeps a paper as the root.
func (w *works) join(a, b int32) int32 {
	if a < 0 {
		return b
	}
	if w.kinds[b]&isPaper != 0 {
		a, b = b, a
	}
	w.parent[b] = a
	return a
}

// addPaper lets references find a row. A repeat may bring more keys.
func (w *works) addPaper(row int32, ref *biblio.Reference, pmid string) {
	if int(row) == len(w.ofRow) {
		work := w.create()
		w.ofRow, w.kinds[work], w.papers[work] = append(w.ofRow, work), isPaper, row
	}
	w.add(keysOf(ref), w.ofRow[row])
	if pmid != "" {
		w.add([keyKinds]uint64{byID: idKey(pmid)}, w.ofRow[row])
	}
}

func (w *works) addAll(references iter.Seq[string]) []int32 {
	const smallExport = 100_000 // works
	w.list = w.list[:0]
	for text := range references {
		ref := biblio.ParseReference(text)
		keys, known := keysOf(&ref), w.len()
		work := w.add(keys, -1)
		w.cited[slices.IndexFunc(keys[:], func(key uint64) bool { return key != 0 })]++
		w.list = append(w.list, work)
		if w.labelled && (int(work) < known || known < smallExport || w.everyLabel) && w.kinds[work]&hasLabel == 0 {
			w.labels[work], w.labelBytes = strings.Clone(text), w.labelBytes+int64(len(text))+32
			w.kinds[work] |= hasLabel
		}
	}
	return slices.Clone(w.list)
}

func keysOf(r *biblio.Reference) (keys [keyKinds]uint64) {
	if r.DOI != "" {
		keys[byDOI] = idKey(r.DOI)
	}
	if r.ID != "" {
		keys[byID] = idKey(r.ID)
	}
	if r.Author != "" && r.Year != 0 {
		work := hash(start.surname(r.Author)).number(r.Year)
		if r.Volume != "" && r.Page != "" {
			keys[byPlace] = uint64(work.letters(r.Volume).number(byPlace).letters(r.Page))
		}
		switch {
		case r.Title == "":
		case !r.Untitled:
			keys[byText] = uint64(work.letters(r.Title))
		case keys[byPlace] == 0: // a book, whose source is its title, or the like
			keys[byText] = uint64(work.letters(r.Title).letters(r.Volume).letters(r.Page))
		}
	}
	if keys == [keyKinds]uint64{} && r.Text != "" {
		keys[byText] = uint64(start.letters(r.Text))
	}
	return keys
}

// idKey is the same for an id and for the address that ends in it.
func idKey(id string) uint64 {
	if strings.HasPrefix(id, "http") && (strings.Contains(id, "openalex.org/") || strings.Contains(id, "pubmed")) {
		id = strings.TrimSuffix(id, "/")
		id = id[strings.LastIndexByte(id, '/')+1:]
	}
	h := start
	for _, r := range id {
		h = h.number(int(unicode.ToLower(r)))
	}
	return uint64(h)
}

// hash is FNV-1a, taken a character at a time.
type hash uint64

const start hash = 14695981039346656037

func (h hash) number(n int) hash { return (h ^ hash(n)) * 1099511628211 }

// letters adds only the letters and digits of s, without case or accents.
func (h hash) letters(s string) hash { return h.firstLetters(s, len(s)) }

func (h hash) firstLetters(s string, most int) hash {
	if strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		s = lexicon.Fold(s)
	}
	for _, r := range s {
		if most > 0 && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			h, most = h.number(int(unicode.ToLower(r))), most-1
		}
	}
	return h
}

// surname adds only how a surname starts, since services part double ones differently.
func (h hash) surname(name string) uint64 {
	const enough = 4
	surname, _ := biblio.SplitName(name)
	return uint64(h.firstLetters(surname, enough))
}

// resolveReferences makes the lists hold roots, and says how they were found.
func (c *Collection) resolveReferences() error {
	w := &c.works
	all, inside := entries(c.references), 0
	if all == 0 {
		return c.lacks("cited references", `export the records again with them, as in Web of Science's "Full Record and Cited References"; PubMed has none`)
	}
	for row, list := range c.references {
		for i, work := range list {
			if list[i] = w.root(work); w.paper(list[i]) == int32(row) {
				list[i] = -1 // a paper cannot cite itself: it is an earlier version
			} else if w.paper(list[i]) >= 0 {
				inside++
			}
		}
	}
	w.byKey = nil
	c.references = renumber(c.references, w.len(), func(work int32) int32 { return work })
	// Of the labels of a root's parts, the root's own or else the earliest stays.
	for work := range int32(w.len()) {
		if root := w.root(work); root != work && w.labels[root] == "" && w.labels[work] != "" {
			w.labels[root] = w.labels[work]
		}
	}
	share := func(n int) float64 { return 100 * float64(n) / float64(all) }
	c.notef("Of %d references, %.0f%% were identified by DOI or id, %.0f%% by author, year, volume and page, and %.0f%% by their text; %d (%.1f%%) resolve to papers of the export.",
		all, share(w.cited[byDOI]+w.cited[byID]), share(w.cited[byPlace]), share(w.cited[byText]), inside, share(inside))
	return nil
}

// nameWork calls a paper of the collection by its title.
func (c *Collection) nameWork(work int32) (id, name string) {
	if row := c.works.paper(work); row >= 0 {
		return c.ids[row], cmp.Or(c.columns.cell(biblio.Title, row), c.ids[row])
	}
	ref := biblio.ParseReference(c.works.labels[work])
	name = cmp.Or(ref.Label(), "reference")
	return cmp.Or(ref.DOI, ref.ID, name), name
}
