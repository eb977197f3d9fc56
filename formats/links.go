package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/internal/base/english"
)

// linkRows reads a table with a row for each link, or for each message to several.
type linkRows struct {
	*pairs
	t        *table.Table
	ends     [2]int // the columns of the source and the target
	weightOf func(row []string) string
	wayAt    int      // the column that gives each link's direction, or -1
	kept     [][2]int // the columns of details, with their slots

	lists      *lister
	listEnd    int   // the end whose cells are lists
	copies     []int // columns with more targets, such as cc
	row        []string
	attributes []attribute
	blanks     int
}

func (r *reader) readLinks(t *table.Table) error {
	l, err := r.newLinkRows(t)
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
		r.notef("%s: rows that name no nodes, or are a total, skipped: %d.", t.Name, l.blanks)
	}
	if l.lists != nil && l.lists.cut.Count > 0 {
		r.notef("%s: cells read as lists, with a link to each: %v; --list-separator none reads each as one node.", t.Name, l.lists.cut)
	}
	if first.isOdd() {
		t.Notef("the first row was read as a link, though %s and %s are in no other; if it is a header, use --header.",
			english.Quote(first.source), english.Quote(first.target))
	}
	l.finish()
	if t.Loose {
		return l.checkNamedWeight()
	}
	return nil
}

func (r *reader) newLinkRows(t *table.Table) (*linkRows, error) {
	source, target, err := r.endColumns(t)
	if err != nil {
		return nil, err
	}
	if r.Source == "" && t.Header == nil && isRagged(t) {
		return nil, fmt.Errorf("%s: rows of up to %d cells, under no header, do not look like links; if each is a node and its neighbours, use --format adjlist, else name the ends with --source 1 --target 2", t.Name, t.Width)
	}
	l := &linkRows{pairs: r.newPairs(t.Name), t: t, ends: [2]int{source, target}, wayAt: wayColumn(t), listEnd: 1}
	l.kinds, l.usual, l.certainty = r.kindsOf(t, source, target), tableWay(t, source, target), l.weighQuotes
	if l.lists = r.findLists(t, target, source); l.lists == nil && r.ListSeparator == "" {
		l.lists, l.listEnd = r.findLists(t, source, target), 0
	}
	if r.Target == "" && t.Header != nil && l.lists != nil && l.listEnd == 1 {
		l.findCopies()
	}
	rest := withoutIndex(t, t.Used(slices.Concat(l.ends[:], l.copies, []int{l.wayAt})...), 0)
	if rest, err = l.chooseWeights(rest); err != nil {
		return nil, err
	}
	for _, c := range rest {
		if !slices.ContainsFunc(t.Sample, func(row []string) bool { return row[c] != "" }) {
			l.details.quiet = append(l.details.quiet, l.title(c))
		}
		if slot := l.details.slot(l.title(c)); slot >= 0 {
			l.kept = append(l.kept, [2]int{c, slot})
		}
	}
	t.HoldsIDs(source)
	t.HoldsIDs(target)
	r.countRepeats()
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
		if c := l.t.Find(key); c >= 0 && !slices.Contains(l.ends[:], c) && !l.ignores(l.t.Header[c]) {
			l.copies = append(l.copies, c)
			l.found.linkColumns.add(l.t.Header[c])
			l.t.Notef("links also run to the nodes in %s; --ignore %s leaves them out.", english.Quote(l.t.Header[c]), l.t.Header[c])
		}
	}
}

// weighQuotes judges a marker such as NA. A program that quotes a plain id
// quotes every id, so there a bare marker is none.
func (l *linkRows) weighQuotes(end int) evidence {
	other := l.ends[1-end]
	switch {
	case l.t.Quoted(l.ends[end]):
		return isNode
	case l.t.Quoted(other) && !l.Missing.Has(l.row[other]) && !strings.ContainsAny(l.row[other], ",;|#%\"' \t\r\n"):
		return isNone
	}
	return inDoubt
}

func (l *linkRows) link(source, target string) error {
	if l.t.Loose {
		l.attributes = appendDictionary(l.attributes[:0], strings.Join(l.row[2:], " "))
		return l.addWith(source, target, l.attributes)
	}
	weight, w := "", l.usual
	if l.weightOf != nil {
		weight = l.weightOf(l.row)
	}
	if l.wayAt >= 0 {
		w = cmp.Or(namedWay(l.row[l.wayAt]), bothWays)
	}
	detailed, err := l.add(source, target, weight, w)
	for i := 0; detailed && i < len(l.kept); i++ {
		l.details.set(l.kept[i][1], l.row[l.kept[i][0]])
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
