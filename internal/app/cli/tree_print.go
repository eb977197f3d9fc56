package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/kith/kith"
	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
)

// communityRow is a community of a tree, as the commands list it.
type communityRow struct {
	ID        string    `json:"id"`
	Level     int       `json:"level"`
	Parent    *string   `json:"parent"` // nil at the top
	Name      string    `json:"name"`
	Size      int       `json:"size"`
	Keywords  []string  `json:"keywords"`
	Leaders   []mention `json:"leaders"`
	Stability float32   `json:"stability"`
}

func listTree(d *dataset.Dataset, tree *community.Tree, places []int32) []communityRow {
	rows := make([]communityRow, len(places))
	for i, place := range places {
		c := tree.Communities[place]
		rows[i] = communityRow{
			ID: c.ID, Level: c.Level, Name: c.Name, Size: c.Size, Stability: c.Stability,
			Keywords: append([]string{}, c.Keywords...), Leaders: append([]mention{}, mentions(d, c.Leaders, len(c.Leaders))...),
		}
		if c.Parent != cover.None {
			rows[i].Parent = &tree.Communities[c.Parent].ID
		}
	}
	return rows
}

// leaders lists the first few, each by its name if it has one.
func (r communityRow) leaders(most int) string {
	var names []string
	for _, leader := range list.First(r.Leaders, most) {
		names = append(names, cmp.Or(leader.Name, leader.ID))
	}
	return strings.Join(names, "; ")
}

func communityTable(rows []communityRow) formats.Table {
	return formats.Table{
		Fields: []formats.Field{
			formats.TextField("id"), formats.IntField("level"), formats.TextField("parent"), formats.TextField("name"),
			formats.IntField("size"), formats.TextField("keywords"), formats.TextField("leaders"), formats.FloatField("stability"),
		},
		Rows: func(yield func([]formats.Value) bool) {
			for _, r := range rows {
				var parent formats.Value
				if r.Parent != nil {
					parent = formats.Text(*r.Parent)
				}
				if !yield([]formats.Value{
					formats.Text(r.ID), formats.Int(r.Level), parent, formats.Text(r.Name),
					formats.Int(r.Size), formats.Text(strings.Join(r.Keywords, "; ")), formats.Text(r.leaders(len(r.Leaders))), formats.Float(r.Stability),
				}) {
					return
				}
			}
		},
	}
}

// printCommunities leaves out the keywords that a name already has.
func (a *app) printCommunities(rows []communityRow, withKeywords bool) {
	const few, widest = 3, 48
	withKeywords = withKeywords && slices.ContainsFunc(rows, func(r communityRow) bool { return len(r.Keywords) > 0 })
	header := table.Row{"id", "size", "stability", "name", "leaders"}
	if withKeywords {
		header = slices.Insert(header, 4, "keywords")
	}
	var cells []table.Row
	for _, r := range rows {
		row := table.Row{r.ID, english.Sprintf("%d", r.Size), fmt.Sprintf("%.2f", r.Stability), r.Name, text.Snip(r.leaders(few), widest, "…")}
		if withKeywords {
			others := slices.DeleteFunc(slices.Clone(r.Keywords), func(k string) bool { return strings.Contains(strings.ToLower(r.Name), strings.ToLower(k)) })
			row = slices.Insert(row, 4, any(text.Snip(strings.Join(list.First(others, few), ", "), widest, "…")))
		}
		cells = append(cells, row)
	}
	a.printTable(header, cells, table.ColumnConfig{Number: 2, Align: text.AlignRight}, table.ColumnConfig{Number: 3, Align: text.AlignRight})
}

// noStructure is what is said of a graph without communities.
const noStructure = "This graph has no communities beyond chance: its links divide no better than random ones would."

// printTop prints the leading communities of a fit without seeds.
func (a *app) printTop(c *kith.Contents) {
	const shown = 25
	tree, top := c.Tree, c.Tree.Children(cover.None)
	if tree.Chance && len(top) == 1 {
		a.printf("%s The model has all its nodes in one, and can still be searched.", noStructure)
		return
	}
	if tree.Chance {
		a.printf(noStructure)
	}
	a.printf("")
	a.printCommunities(listTree(c.Data, tree, list.First(top, shown)), false)
	if len(top) > shown {
		a.printf("and %d smaller", len(top)-shown)
	}
	a.printf("")
}

// describeLevels says how many communities a tree's deeper levels have, if it has any.
func describeLevels(tree *community.Tree) string {
	if tree.Levels() == 1 {
		return ""
	}
	leaves := len(tree.Communities)
	for place := range tree.Communities {
		leaves -= list.OneIf(len(tree.Children(int32(place))) > 0)
	}
	return english.Sprintf(" They divide into %d by level %d.", leaves, tree.Levels())
}
