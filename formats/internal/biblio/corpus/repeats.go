package corpus

import (
	"cmp"

	"github.com/kith/kith/formats/internal/biblio"
	"github.com/kith/kith/internal/base/english"
)

// repeats finds the records that are of one paper.
type repeats struct {
	seen  map[uint64]int32 // rows, by the hashes of what identifies them
	marks []mark           // of each row

	byID, byTitle, sharedDOIs english.Tally
}

// mark is what tells a paper from another of the same DOI, or title and year.
type mark struct {
	file          int
	hasDOI, hasID bool
	title, author uint64
}

// listedApart reports whether one file gives the papers an id each.
func (m mark) listedApart(other mark) bool { return m.file == other.file && m.hasID && other.hasID }

// maybe reports whether papers of one title and year, with no id in common, may be one.
func (m mark) maybe(other mark) bool {
	return (!m.hasDOI || !other.hasDOI) && !m.listedApart(other) && (m.author == other.author || m.author == 0 || other.author == 0)
}

// find gives the row of the paper that r repeats, or else the next row. It
// takes from r a DOI that is another paper's.
func (p *repeats) find(r *biblio.Record, file int, byTitle bool) int32 {
	id, title := cmp.Or(r.Cells[biblio.ServiceID], r.Cells[biblio.PMID]), r.Cells[biblio.Title]
	own := mark{file: file, hasDOI: r.DOI != "", hasID: id != "" || r.Cells[biblio.OwnID] != "", title: uint64(start.letters(title))}
	if len(r.Authors) > 0 {
		own.author = start.surname(r.Authors[0].Name)
	}
	next := int32(len(p.marks))
	row, keys := next, make([]uint64, 0, 5)
	earlier := func(key uint64) (int32, bool) {
		other, found := p.seen[key]
		if !found {
			keys = append(keys, key)
		}
		return other, found && row == next
	}
	for i, id := range []string{r.Cells[biblio.ServiceID], r.Cells[biblio.PMID], r.DOI} {
		if id == "" {
			continue
		}
		switch other, found := earlier(idKey(id)); {
		case !found:
		case i == 2 && own.listedApart(p.marks[other]) && own.title != p.marks[other].title: // as a book's chapters may
			p.sharedDOIs.Add(id)
			r.DOI = ""
		default:
			row = other
			p.byID.Add(cmp.Or(r.DOI, id))
		}
	}
	if byTitle && own.title != uint64(start) {
		// With the author in one key, each of the many papers called "Editorial" is found.
		dated := uint64(hash(own.title).number(r.Year))
		for _, key := range []uint64{dated ^ own.author, dated} {
			if other, found := earlier(key); found && own.maybe(p.marks[other]) {
				row = other
				p.byTitle.Add(title)
			}
		}
	}
	for _, key := range keys {
		p.seen[key] = row
	}
	if row == next {
		p.marks = append(p.marks, own)
	}
	p.marks[row].hasDOI = p.marks[row].hasDOI || own.hasDOI
	return row
}

func (c *Collection) noteRepeats() {
	if c.files > 1 {
		c.notef("Merged %d files: %s, %s.", c.files, english.Count(c.records, "record"), english.Count(c.papers(), "paper"))
	}
	if c.repeats.byID.Count > 0 {
		c.notef("Records that repeat a paper's DOI or id, counted once: %v.", c.repeats.byID)
	}
	if c.repeats.byTitle.Count > 0 {
		c.notef("Records that repeat a paper's title and year, counted once: %v.", c.repeats.byTitle)
	}
	if c.repeats.sharedDOIs.Count > 0 {
		c.notef("Records that have another's DOI, but an id and a title of their own, kept apart: %v.", c.repeats.sharedDOIs)
	}
	c.repeats = repeats{}
}
