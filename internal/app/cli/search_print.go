package cli

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/search"
)

// printSearch writes a result as a table, and its notes to stderr.
func (a *app) printSearch(r *search.Result) {
	for _, note := range r.Notes {
		a.notef("%s", note)
	}
	a.printf("%s", searchSummary(r))
	if len(r.Communities) == 0 {
		return
	}
	width := a.pageWidth()
	if len(r.Related) > 0 {
		a.printf("%s", fitList("Related words: ", r.Related, width))
	}

	header := table.Row{"#", "influence", "size", "matched", "density", "keywords / leading members"}
	textWidth := width - len("10.1  influence  100,000  matched  density  ")
	var rows []table.Row
	for _, c := range r.Communities {
		rows = append(rows, table.Row{""}, communityRow(strconv.Itoa(c.Rank), c, r.Rank, textWidth, ""))
		for _, g := range c.Groups {
			rows = append(rows, communityRow(fmt.Sprintf("%d.%d", c.Rank, g.Rank), g, r.Rank, textWidth, "  "))
		}
	}
	a.printf("")
	a.printTable(header, rows[1:], alignRight(2, 3, 4, 5)...)
}

func searchSummary(r *search.Result) string {
	if r.Candidates == 0 && r.Query != "" {
		return r.Query + ": nothing matches"
	}
	found := "no communities"
	switch shown := len(r.Communities); {
	case shown > 0 && r.Found == 0:
		found = "the top " + english.Count(shown, "community")
	case shown < r.Found:
		found = english.Sprintf("the top %d of %s", shown, english.Count(r.Found, "community"))
	case shown > 0:
		found = english.Count(shown, "community")
	}
	summary := found + " among " + english.Count(r.Candidates, "candidate")
	if r.Query == "" {
		summary = strings.ToUpper(summary[:1]) + summary[1:]
	} else {
		summary = english.Sprintf("%s: %s (%d matched)", r.Query, summary, r.Matches)
	}
	if r.Outliers > 0 && len(r.Communities) > 0 {
		summary += ", " + english.Count(r.Outliers, "outlier")
	}
	return summary
}

func communityRow(number string, c search.Community, rank search.Rank, width int, indent string) table.Row {
	var lines []string
	label := ""
	if c.Label != "" && indent == "" {
		label = "[" + shorten(c.Label, width/3) + "] "
	}
	if len(c.Keywords) > 0 || label != "" {
		lines = append(lines, fitList(indent+label, c.Keywords, width))
	}
	var names []string
	for _, m := range c.Members[:min(c.Size, width/3)] {
		names = append(names, cmp.Or(m.Name, m.ID))
	}
	lines = append(lines, fitList(indent+"> ", names, width))
	return table.Row{
		number, formatInfluence(c.Influence, rank), english.Sprintf("%d", c.Size), english.Sprintf("%d", c.Matched),
		formatDensity(c.Density), strings.Join(lines, "\n"),
	}
}

// formatInfluence writes a sum as the share of the topic that it is.
func formatInfluence(influence float64, rank search.Rank) string {
	if rank == search.Sum && influence >= 0.0005 {
		return fmt.Sprintf("%.1f%%", 100*influence)
	}
	return fmt.Sprintf("%.3g", influence)
}

func formatDensity(density float64) string {
	if 0 < density && density < 0.0005 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", density)
}

// printMembers lists up to limit members under a title.
func (a *app) printMembers(title string, members []search.Member, limit int) {
	width := a.pageWidth() - len("influence  relevance  matched  ")
	var rows []table.Row
	for _, m := range members[:min(len(members), limit)] {
		matched := map[bool]string{true: "yes", false: "no"}[m.Matched]
		rows = append(rows, table.Row{fmt.Sprintf("%.3g", m.Influence), fmt.Sprintf("%.2f", m.Relevance), matched, shorten(m.ID+"  "+m.Name, width)})
	}
	if len(rows) < len(members) {
		title = english.Sprintf("%s: the leading %d of %d", title, len(rows), len(members))
	}
	a.printf("\n%s", title)
	a.printTable(table.Row{"influence", "relevance", "matched", "node"}, rows, alignRight(1, 2)...)
}

func alignRight(columns ...int) (configs []table.ColumnConfig) {
	for _, number := range columns {
		configs = append(configs, table.ColumnConfig{Number: number, Align: text.AlignRight, AlignHeader: text.AlignRight})
	}
	return configs
}

// pageWidth is the terminal's width within readable bounds, or 100 for a file or pipe.
func (a *app) pageWidth() int {
	if file, ok := a.stdout.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return min(max(width, 80), 140)
		}
	}
	return 100
}

// fitList writes as many items after the lead as fit in width, and at least one.
func fitList(lead string, items []string, width int) string {
	line := lead
	for i, item := range items {
		if i == 0 {
			line += shorten(item, width-runewidth.StringWidth(lead))
		} else if longer := line + ", " + shorten(item, width); runewidth.StringWidth(longer) <= width {
			line = longer
		} else {
			break
		}
	}
	return line
}

// shorten puts s on one line of at most width columns.
func shorten(s string, width int) string {
	return runewidth.Truncate(strings.ReplaceAll(printable(s), "\n", " "), width, "…")
}
