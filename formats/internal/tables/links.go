// Package tables reads tables of links, of nodes and of features.
package tables

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/table"
)

// linkRows reads a table with a row for each link, or for each message to several.
type linkRows struct {
	*links.Pairs
	t        *table.Table
	ends     [2]int // the columns of the source and the target
	weightOf func(row []string) string
	wayAt    int      // the column that gives each link's direction, or -1
	kept     [][2]int // the columns of details, with their slots

	lists      *lister
	listEnd    int   // the end whose cells are lists
	copies     []int // columns with more targets, such as cc
	row        []string
	attributes []reading.Attribute
	blanks     int
}

// ReadLinks reads a table with a row for each link.
func ReadLinks(r *reading.Reader, t *table.Table) error {
	l, err := newLinkRows(r, t)
	if err != nil {
		return err
	}
	first := newFirstLink(t, l.ends[0], l.ends[1])
	for {
		if l.row, err = t.Next(); err != nil {
			return err
		} else if l.row == nil {
			break
		}
		u, v := l.row[l.ends[0]], l.row[l.ends[1]]
		switch {
		case u != "" && v != "":
			first.see(u, v)
		case u == v || table.IsTotal(u+v):
			l.blanks++
			continue
		case t.Unsplit():
			return t.Errorf("%s is not a link: want two nodes with the same separator as the other rows", english.Quote(u+v))
		}
		if l.lists == nil {
			err = l.link(u, v)
		} else {
			err = l.linkEach([2]string{u, v})
		}
		if err != nil {
			return t.Errorf("%w", err)
		}
	}
	if l.blanks > 0 {
		r.Notef("%s: rows that name no nodes, or are a total, skipped: %d.", t.Name, l.blanks)
	}
	if l.lists != nil && l.lists.cut.Count > 0 {
		r.Notef("%s: cells read as lists, with a link to each: %v; --list-separator none reads each as one node.", t.Name, l.lists.cut)
	}
	if first.isOdd() {
		t.Notef("the first row was read as a link, though %s and %s are in no other; if it is a header, use --header.",
			english.Quote(first.source), english.Quote(first.target))
	}
	l.Finish()
	if t.Loose {
		return l.CheckNamedWeight()
	}
	return nil
}

func newLinkRows(r *reading.Reader, t *table.Table) (*linkRows, error) {
	source, target, err := endColumns(r, t)
	if err != nil {
		return nil, err
	}
	if r.Source == "" && t.Header == nil && isRagged(t) {
		return nil, fmt.Errorf("%s: rows of up to %d cells, under no header, do not look like links; if each is a node and its neighbours, use --format adjlist, else name the ends with --source 1 --target 2", t.Name, t.Width)
	}
	pairs := links.NewPairs(r, t.Name, kindsOf(r, t, source, target), sharesValues(t, source, target))
	l := &linkRows{Pairs: pairs, t: t, ends: [2]int{source, target}, wayAt: wayColumn(t), listEnd: 1}
	l.Usual, l.Certainty = tableWay(t, source, target), l.weighQuotes
	if l.lists = findLists(r, t, target, source); l.lists == nil && r.ListSeparator == "" {
		l.lists, l.listEnd = findLists(r, t, source, target), 0
	}
	if r.Target == "" && t.Header != nil && l.lists != nil && l.listEnd == 1 {
		l.findCopies()
	}
	rest := reading.WithoutIndex(t, t.Used(slices.Concat(l.ends[:], l.copies, []int{l.wayAt})...), 0)
	if rest, err = l.chooseWeights(rest); err != nil {
		return nil, err
	}
	for _, c := range rest {
		if !slices.ContainsFunc(t.Sample, func(row []string) bool { return row[c] != "" }) {
			l.Details.Quiet = append(l.Details.Quiet, l.title(c))
		}
		if slot := l.Details.Slot(l.title(c)); slot >= 0 {
			l.kept = append(l.kept, [2]int{c, slot})
		}
	}
	t.HoldsIDs(source)
	t.HoldsIDs(target)
	r.CountRepeats()
	return l, nil
}

// title is what flags call a column.
func (l *linkRows) title(column int) string {
	if l.t.Header == nil || l.t.Header[column] == "" {
		return fmt.Sprint(column + 1)
	}
	return l.t.Header[column]
}

func (l *linkRows) findCopies() {
	for _, key := range []string{"cc", "bcc"} {
		if c := l.t.Find(key); c >= 0 && !slices.Contains(l.ends[:], c) && !l.Ignores(l.t.Header[c]) {
			l.copies = append(l.copies, c)
			l.Found.LinkColumns.Include(l.t.Header[c])
			l.t.Notef("links also run to the nodes in %s; --ignore %s leaves them out.", english.Quote(l.t.Header[c]), l.t.Header[c])
		}
	}
}

// weighQuotes judges a marker such as NA. A program that quotes a plain id
// quotes every id, so there a bare marker is none.
func (l *linkRows) weighQuotes(end int) links.Evidence {
	other := l.ends[1-end]
	switch {
	case l.t.Quoted(l.ends[end]):
		return links.IsNode
	case l.t.Quoted(other) && !l.Missing.Has(l.row[other]) && !strings.ContainsAny(l.row[other], ",;|#%\"' \t\r\n"):
		return links.IsNone
	}
	return links.InDoubt
}

func (l *linkRows) link(source, target string) error {
	if l.t.Loose {
		l.attributes = links.AppendDictionary(l.attributes[:0], strings.Join(l.row[2:], " "))
		return l.AddWith(source, target, l.attributes)
	}
	weight, w := "", l.Usual
	if l.weightOf != nil {
		weight = l.weightOf(l.row)
	}
	if l.wayAt >= 0 {
		w = cmp.Or(links.NamedWay(l.row[l.wayAt]), links.BothWays)
	}
	detailed, err := l.Add(source, target, weight, w)
	for i := 0; detailed && i < len(l.kept); i++ {
		l.Details.Set(l.kept[i][1], l.row[l.kept[i][0]])
	}
	return err
}

// linkEach links one end of the row to each node that the other lists.
func (l *linkRows) linkEach(ends [2]string) (err error) {
	if single := &ends[1-l.listEnd]; l.lists.bare && strings.Count(*single, "@") == 1 {
		*single = l.lists.split(*single)[0]
	}
	linkTo := func(cell string) {
		for _, item := range l.lists.split(cell) {
			ends[l.listEnd] = item
			err = cmp.Or(err, l.link(ends[0], ends[1]))
		}
	}
	listed, copied := ends[l.listEnd], false
	for _, c := range l.copies {
		if !l.Missing.Has(l.row[c]) {
			copied = true
			linkTo(l.row[c])
		}
	}
	if listed != "" || !copied {
		linkTo(listed)
	}
	return err
}
