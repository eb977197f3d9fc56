package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/english"
)

// DefaultMaxMembers is the longest list of people that is linked by default.
// A list of n makes n(n-1)/2 links, each of them weak.
const DefaultMaxMembers = 100

// roster is a table of papers, events or the like, and the people in each.
type roster struct {
	*nodeTable
	list, group int       // columns; group is -1 if each row is a group
	people      [][]int32 // of each row
}

// readMembers links the people who share a row, or a value in the group column.
// Each group of n gives its pairs 1/(n-1), as in Newman (2001), so that everyone
// gains a total weight of 1 from it.
func (r *reader) readMembers(t *table.Table) error {
	held, err := r.holdTable(t)
	if err != nil {
		return err
	}
	bytes := 256 * held.rows()
	for _, column := range held.columns {
		bytes += 2*len(column.Bytes) + 16*column.Len()
	}
	if err := r.afford(int64(bytes)); err != nil {
		return err
	}
	ro := &roster{nodeTable: held, group: -1}
	if ro.list, err = t.Named("--members", r.Members); err != nil {
		return err
	}
	separator := cmp.Or(r.MembersSeparator, findListSeparator(&held.columns[ro.list]))
	switch {
	case r.Group != "":
		if ro.group, err = t.Named("--group", r.Group); err != nil {
			return err
		}
	case separator == None && ro.isMatrix():
		t.Notef("read as a matrix of people and the events that they share.")
		return r.readIncidence(ro)
	case separator == None:
		if ro.group, err = ro.findGroup(); err != nil {
			return err
		}
		t.Notef("people are linked by the %s they share; --group chooses another column.", english.Quote(t.Title(ro.group)))
	case r.MembersSeparator == "" && separator != ";" && separator != "|":
		t.Notef("lists of people were split at %q; --members-separator chooses another, or none.", separator)
	}
	for row := range held.rows() {
		var people []int32
		for _, name := range splitList(held.columns[ro.list].View(row), separator) {
			people = append(people, r.b.AddNode(name))
		}
		slices.Sort(people)
		ro.people = append(ro.people, slices.Compact(people))
	}
	if err := r.linkGroups(ro.Name, ro.groups()); err != nil {
		return err
	}
	r.b.Decimal = 0 // the sums have a point, whatever the table had
	return r.carryColumns(ro)
}

// findListSeparator gives what stands between people, or None if each cell is one person.
func findListSeparator(cells *dataset.Strings) string {
	filled, with := 0, map[string]int{}
	for row := range cells.Len() {
		cell := cells.View(row)
		filled += min(len(cell), 1)
		for _, separator := range []string{"', '", ";", "|", "\n", " and ", ","} {
			if strings.Contains(strings.ReplaceAll(cell, ", and ", ","), separator) {
				with[separator]++
			}
		}
		if strings.Count(cell, ",") == 1 {
			with["one comma"]++
		}
	}
	for _, separator := range []string{"', '", ";", "|", "\n", " and "} {
		if 20*with[separator] > filled || with[separator] > 0 && 2*with[separator] >= with[","]-with["one comma"] && separator != " and " {
			return strings.Trim(separator, "'")
		}
	}
	if 10*with["one comma"] >= 9*filled || 20*with[","] <= filled { // "Curie, Marie", or a rare "Jr."
		return None
	}
	return ","
}

// splitList also reads lists as Python prints them, and drops placeholders.
func splitList(cell, separator string) []string {
	names := []string{cell}
	if inner, ok := strings.CutPrefix(cell, "['"); ok || strings.HasPrefix(cell, `["`) {
		names = strings.Split(strings.NewReplacer(`', '`, "\x00", `", '`, "\x00", `', "`, "\x00", `", "`, "\x00", `","`, "\x00").
			Replace(strings.TrimRight(strings.TrimPrefix(inner, `["`), `'"]`)), "\x00")
	} else if separator != None {
		names = strings.Split(cell, separator)
	}
	for i, name := range names {
		names[i] = text.Trim(strings.TrimPrefix(text.Trim(name), "and "))
		if separator == "," && i > 0 && isInitials(names[i]) { // "Curie, M., Curie, P."
			names[i-1], names[i] = names[i-1]+", "+names[i], ""
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.Contains([]string{"", "[]", "et al.", "et al", "others", "n/a", "[no author name available]", "[no author id available]", "[anonymous]"}, strings.ToLower(name))
	})
}

func isInitials(s string) bool {
	return s == "Jr." || strings.HasSuffix(s, ".") && !slices.ContainsFunc(strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(".- ", r) }),
		func(part string) bool { return utf8.RuneCountInString(part) > 1 })
}

// findGroup picks the column that a two-mode table's people share.
func (ro *roster) findGroup() (int, error) {
	others := withoutIndex(ro.Table, ro.Used(ro.list), 1)
	if at := ro.Find("paper", "paperid", "doi", "event", "eventid", "group", "groupid", "project", "team", "movie", "title"); slices.Contains(others, at) {
		return at, nil
	}
	if len(others) != 1 {
		return 0, fmt.Errorf("%s: each row has one person in %s; name the column that they share with --group, or what separates people with --members-separator; %s",
			ro.Name, english.Quote(ro.Title(ro.list)), ro.Describe())
	}
	return others[0], nil
}

// isMatrix reports a two-mode table with a row for each person and a column for each event.
func (ro *roster) isMatrix() bool {
	events, people := ro.Used(ro.list), dataset.Index{}
	for row := range ro.rows() {
		people.Add(ro.columns[ro.list].View(row))
	}
	return len(events) > 1 && people.Len() == ro.rows() && !slices.ContainsFunc(events, func(c int) bool { return !ro.Numeric(c) })
}

func (r *reader) readIncidence(ro *roster) error {
	events := ro.Used(ro.list)
	groups, numbers := make([][]int32, len(events)), ro.Numbers(events...)
	for row := range ro.rows() {
		name := ro.columns[ro.list].View(row)
		if name == "" || isTotal(name) {
			continue
		}
		v := r.b.AddNode(name)
		for g, c := range events {
			if x, _ := numbers.Parse(ro.columns[c].View(row)); x > 0 && !isTotal(ro.Title(c)) {
				groups[g] = append(groups[g], v)
			}
		}
	}
	return r.linkGroups(ro.Name, groups)
}

// groups lists the people of each row, or of each value in the group column.
func (ro *roster) groups() [][]int32 {
	if ro.group < 0 {
		return ro.people
	}
	var groups [][]int32
	var names dataset.Index
	for row, people := range ro.people {
		if name := ro.columns[ro.group].View(row); name != "" {
			g := int(names.Add(name))
			if g == len(groups) {
				groups = append(groups, nil)
			}
			groups[g] = append(groups[g], people...)
		}
	}
	return groups
}

func (r *reader) linkGroups(name string, groups [][]int32) error {
	limit, capped, longest := cmp.Or(r.MaxMembers, DefaultMaxMembers), 0, 0
	for _, people := range groups {
		slices.Sort(people)
		if people = slices.Compact(people); len(people) > limit {
			capped, longest = capped+1, max(longest, len(people))
			continue
		}
		weight := 1 / float32(len(people)-1)
		if r.EdgeWeight == None {
			weight = 0
		}
		for i, u := range people {
			for _, v := range people[:i] {
				r.b.Connect(u, v, weight)
			}
		}
		if err := r.ctx.Err(); err != nil {
			return err
		}
	}
	if capped > 0 {
		r.notef("%s: lists of more than %d people, which add no links and no text: %d, the longest of %d; --max-members raises the cap.", name, limit, capped, longest)
	}
	return nil
}
