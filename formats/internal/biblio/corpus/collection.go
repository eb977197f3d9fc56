package corpus

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/biblio"
)

// Collection is the records of some files, each paper once. It has a row for
// each paper or, where a table has one for each person and paper, for each of those.
type Collection struct {
	Options
	name    string // for messages
	files   int
	records int
	report  dataset.Report

	// Of each row. The lists hold spellings until Build resolves them.
	years                                                 []int32
	members, keywords, indexTerms, placeLists, references [][]int32
	ids                                                   []string // where papers may be nodes
	paperOf                                               []int32  // only if rows are grouped

	people, terms, places vocabulary
	works                 works
	columns               columns
	groups                dataset.Index
	repeats               repeats

	namesakes int
	held      int64 // bytes in the lists
}

// New makes an empty collection.
func New(o Options) *Collection {
	o.Kind = cmp.Or(o.Kind, Authors)
	c := &Collection{Options: o, repeats: repeats{seen: map[uint64]int32{}}, columns: columns{space: o.Space, byName: map[string]*column{}}}
	c.works = works{byKey: map[uint64]int32{}, papers: map[int32]int32{}, labels: map[int32]string{}, labelled: o.Kind == Cocitation, everyLabel: o.MinCount == 1}
	return c
}

// Add reads a file's records.
func (c *Collection) Add(ctx context.Context, f *biblio.File) error {
	if c.files++; c.files == 1 {
		c.name = f.Name
	} else {
		c.name = "the collection"
	}
	sources := c.chooseColumns(f)
	grouped := f.Grouped && c.Kind == Authors
	err := f.Each(func(r *biblio.Record) error {
		c.records++
		row := int32(len(c.years))
		if !grouped {
			row = c.repeats.find(r, c.files, f.Authored)
		}
		ref := r.AsReference()
		if int(row) == len(c.years) {
			c.addRow(r, &ref, grouped)
		}
		c.fill(row, r, &ref)
		for _, source := range sources {
			source.set(row, r)
		}
		const checkEvery = 1 << 10
		if c.records%checkEvery != 0 {
			return nil
		}
		return cmp.Or(ctx.Err(), c.Afford(c.bytes()))
	})
	c.report.Notes = append(c.report.Notes, f.Notes...)
	return err
}

func (c *Collection) bytes() int64 {
	const perRow = 300
	return c.held + perRow*int64(len(c.years)) + c.people.bytes() + c.terms.bytes() + c.places.bytes() + c.works.bytes()
}

func (c *Collection) addRow(r *biblio.Record, ref *biblio.Reference, grouped bool) {
	row := len(c.years)
	c.years = append(c.years, 0)
	for _, lists := range []*[][]int32{&c.members, &c.keywords, &c.indexTerms, &c.placeLists, &c.references} {
		*lists = append(*lists, nil)
	}
	if c.Kind.usesReferences() {
		c.ids = append(c.ids, strings.Clone(cmp.Or(r.Cells[biblio.OwnID], r.DOI, ref.ID, r.Cells[biblio.PMID], ref.Label(), r.Cells[biblio.Title], "paper "+strconv.Itoa(row+1))))
	}
	if grouped {
		c.repeats.marks = append(c.repeats.marks, mark{})
	}
	if !grouped && c.paperOf == nil {
		return
	}
	for len(c.paperOf) <= row {
		group := r.Group
		if len(c.paperOf) < row || group == "" { // a paper of its own
			group = "\x00" + strconv.Itoa(len(c.paperOf))
		}
		c.paperOf = append(c.paperOf, c.groups.Add(group))
	}
}

// fill gives a row whatever it lacks, so that a repeat adds the abstract or the references.
func (c *Collection) fill(row int32, r *biblio.Record, ref *biblio.Reference) {
	c.years[row] = cmp.Or(c.years[row], int32(r.Year))
	set := func(list *[]int32, v *vocabulary, names func() []string) {
		if len(*list) == 0 {
			*list = v.addAll(names())
			c.held += 4 * int64(cap(*list))
		}
	}
	set(&c.members[row], &c.people, func() (names []string) {
		for _, p := range r.Authors {
			names = append(names, spelling(p))
		}
		return names
	})
	if !c.LinksOnly || c.Kind == Keywords {
		set(&c.keywords[row], &c.terms, func() []string { return r.Terms(biblio.Keywords) })
		set(&c.indexTerms[row], &c.terms, func() []string { return r.Terms(biblio.IndexTerms) })
	}
	switch {
	case c.Kind == Institutions:
		set(&c.placeLists[row], &c.places, r.Institutions)
	case c.Kind == Countries:
		set(&c.placeLists[row], &c.places, r.Countries)
	case c.Kind.usesReferences():
		c.works.addPaper(row, ref, r.Cells[biblio.PMID])
		if len(c.references[row]) == 0 {
			c.references[row] = c.works.addAll(r.References())
			c.held += 4 * int64(cap(c.references[row]))
		}
	}
}

func (c *Collection) papers() int {
	if c.paperOf != nil {
		return c.groups.Len()
	}
	return len(c.years)
}

// byPaper joins the lists of each paper's rows.
func (c *Collection) byPaper(lists [][]int32) [][]int32 {
	if c.paperOf == nil {
		return lists
	}
	joined, most := make([][]int32, c.papers()), int32(0)
	for row, list := range lists {
		for _, item := range list {
			joined[c.paperOf[row]], most = append(joined[c.paperOf[row]], item), max(most, item)
		}
	}
	return renumber(joined, int(most)+1, func(item int32) int32 { return item })
}
