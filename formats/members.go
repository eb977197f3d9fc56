package formats

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/formats/internal/text"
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
	held, err := holdTable(t)
	if err != nil {
		return err
	}
	ro := &roster{nodeTable: held, group: -1}
	if ro.list, err = t.Named("--members", r.Members); err != nil {
		return err
	}
	separator := cmp.Or(r.MembersSeparator, findListSeparator(&held.columns[ro.list]))
	if r.Group != "" {
		if ro.group, err = t.Named("--group", r.Group); err != nil {
			return err
		}
	} else if separator == None {
		if ro.group, err = ro.findGroup(); err != nil {
			return err
		}
		t.Notef("people are linked by the %s they share; --group chooses another column.", dataset.Quote(t.Title(ro.group)))
	} else if r.MembersSeparator == "" && separator != ";" && separator != "|" {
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
	if err := r.linkGroups(ro); err != nil {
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
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.Contains([]string{"", "[]", "et al.", "et al", "others", "n/a", "[no author name available]", "[no author id available]", "[anonymous]"}, strings.ToLower(name))
	})
}

// findGroup picks the column that a two-mode table's people share.
func (ro *roster) findGroup() (int, error) {
	others := withoutIndex(ro.Table, ro.Used(ro.list), 1)
	if at := ro.Find("paper", "paperid", "doi", "event", "eventid", "group", "groupid", "project", "team", "movie", "title"); slices.Contains(others, at) {
		return at, nil
	}
	if len(others) != 1 {
		return 0, fmt.Errorf("%s: each row has one person in %s; name the column that they share with --group, or what separates people with --members-separator; %s",
			ro.Name, dataset.Quote(ro.Title(ro.list)), ro.Describe())
	}
	return others[0], nil
}

func (r *reader) linkGroups(ro *roster) error {
	groups := ro.people
	if ro.group >= 0 {
		groups = nil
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
	}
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
		r.notef("%s: lists of more than %d people, which add no links and no text: %d, the longest of %d; --max-members raises the cap.", ro.Name, limit, capped, longest)
	}
	return nil
}

// carryColumns gives each person the text of their rows, joined, and the
// numbers, summed. The rows' columns get their roles as a node table's would.
func (r *reader) carryColumns(ro *roster) error {
	rows := &dataset.Builder{Decimal: r.Decimal, DecimalHint: ro.Numbers().Hint}
	ro.Sure = true
	titles, _ := r.nodeTitles(ro.nodeTable, ro.list)
	for row := range ro.rows() {
		v := rows.AddNode("row " + strconv.Itoa(row))
		for c, title := range titles {
			if c != ro.list {
				rows.SetAttribute(v, title, ro.columns[c].View(row))
			}
		}
	}
	d, err := rows.Build(r.Threads)
	if err != nil {
		return text.Plain(ro.Name, err)
	}
	rowsOf := make([][]int32, r.b.Nodes())
	for row, people := range ro.people {
		for _, v := range people {
			rowsOf[v] = append(rowsOf[v], int32(row))
		}
	}
	var left []string
	for i := range d.Columns {
		c := &d.Columns[i]
		asked := slices.ContainsFunc(slices.Concat(r.Ignore, []string{r.Label, r.Name}), func(name string) bool { return strings.EqualFold(name, c.Name) })
		switch label := strings.EqualFold(c.Name, r.Label) || c.Role == dataset.Label; {
		case !asked && (c.Role == dataset.Ignored || !isWorthCarrying(c, ro.Keys, ro.list)):
			left = append(left, c.Name)
		case label:
			r.carryEach(c, rowsOf)
		default:
			r.carry(c, ro, rowsOf)
		}
	}
	if len(left) > 0 {
		ro.Notef("columns that say nothing about people were left out: %s.", strings.Join(left, ", "))
	}
	return nil
}

// isWorthCarrying rules out other spellings of the list, and numbers that mean nothing summed.
func isWorthCarrying(c *dataset.Column, keys []string, list int) bool {
	key := table.Key(c.Name)
	if keys != nil && strings.HasPrefix(keys[list], "author") && strings.HasPrefix(key, "author") && !strings.Contains(key, "keyword") {
		return false
	}
	return c.Role != dataset.Number || !strings.HasSuffix(key, "id") && !slices.ContainsFunc(
		strings.Fields("year date volume issue page artno"), func(word string) bool { return strings.Contains(key, word) })
}

func (r *reader) carryEach(c *dataset.Column, rowsOf [][]int32) {
	for v, rows := range rowsOf {
		for _, row := range rows {
			r.b.SetAttribute(int32(v), c.Name, c.Cells.View(int(row)))
		}
	}
}

func (r *reader) carry(c *dataset.Column, ro *roster, rowsOf [][]int32) {
	// In a two-mode table, a column that never differs within a person, such as age, is the person's own.
	own := ro.group >= 0 && !slices.ContainsFunc(rowsOf, func(rows []int32) bool {
		return slices.ContainsFunc(rows, func(row int32) bool { return c.Cells.View(int(row)) != c.Cells.View(int(rows[0])) })
	})
	limit := cmp.Or(r.MaxMembers, DefaultMaxMembers)
	for v, rows := range rowsOf {
		if own {
			rows = rows[:1]
		}
		var texts []string
		sum, summed := 0.0, false
		for _, row := range rows {
			if c.Role == dataset.Number && !math.IsNaN(c.Numbers[row]) {
				sum, summed = sum+c.Numbers[row], true
			} else if cell := c.Cells.View(int(row)); c.Role != dataset.Number && cell != "" && len(ro.people[row]) <= limit {
				texts = append(texts, cell)
			}
		}
		if summed {
			texts = []string{strconv.FormatFloat(sum, 'g', 15, 64)}
		}
		r.b.SetAttribute(int32(v), c.Name, strings.Join(texts, "; "))
	}
	// Everyone's titles are words to learn from, however distinct, and nobody's name.
	if !own && c.Role != dataset.Number {
		r.b.SetRole(c.Name, dataset.Text)
	}
}
