package formats

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/formats/internal/text"
)

// carryColumns gives each person the text of their rows, joined, and the
// numbers, summed. The rows' columns get their roles as a node table's would.
func (r *reader) carryColumns(ro *roster) error {
	rows := &dataset.Builder{Decimal: r.Decimal, DecimalHint: ro.Numbers().Hint}
	ro.Sure = true
	titles, _ := r.nodeTitles(ro.nodeTable, ro.list)
	for row := range ro.rows() {
		rows.AddNode("row " + strconv.Itoa(row))
	}
	for c, title := range titles {
		if c != ro.list && ro.rows() > 0 && !r.ignores(title) {
			rows.SetColumn(title, rows.Listed(), ro.columns[c])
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
	if ro.group < 0 {
		r.b.Papers = keepPapers(ro, d)
	}
	var left []string
	for i := range d.Columns {
		c := &d.Columns[i]
		asked := slices.ContainsFunc(slices.Concat(r.Keep, []string{r.Label, r.Name}), func(name string) bool { return strings.EqualFold(name, c.Name) })
		switch label := strings.EqualFold(c.Name, r.Label) || c.Role == dataset.Label; {
		case !asked && (c.Role == dataset.Kept || !isWorthCarrying(c, ro.Keys, ro.list)):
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

// isWorthCarrying rules out other spellings of the list, a catalogue's own
// columns, and numbers that mean nothing summed.
func isWorthCarrying(c *dataset.Column, keys []string, list int) bool {
	key := table.Key(c.Name)
	mentions := func(words string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(key, word) })
	}
	if c.Role == dataset.Number {
		return !strings.HasSuffix(key, "id") && !mentions("year date volume issue page artno")
	}
	authors := keys != nil && strings.HasPrefix(keys[list], "author")
	return !authors || mentions("keyword") || key != "source" && !mentions("author reference funding correspondence editor documenttype openaccess publicationstage")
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

func keepPapers(ro *roster, rows *dataset.Dataset) *dataset.Papers {
	p := &dataset.Papers{Offsets: []int64{0}}
	for _, people := range ro.people {
		p.Nodes = append(p.Nodes, people...)
		p.Offsets = append(p.Offsets, int64(len(p.Nodes)))
	}
	for _, c := range rows.Columns {
		switch key := table.Key(c.Name); {
		case c.Role == dataset.Text && isWorthCarrying(&c, ro.Keys, ro.list):
			c.Shown = key == "title" || key == "papertitle"
			p.Columns = append(p.Columns, c)
		case c.Role == dataset.Number && key == "citedby":
			p.Columns = append(p.Columns, c)
		case c.Numbers != nil && strings.HasSuffix(key, "year"):
			p.Years = make([]int32, len(c.Numbers))
			for row, year := range c.Numbers {
				if year > 0 {
					p.Years[row] = int32(year)
				}
			}
		}
	}
	return p
}
