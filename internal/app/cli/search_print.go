package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/search"
)

func (a *app) printSearchNotes(r *search.Result) {
	for _, note := range r.Notes {
		a.notef("%s", note)
	}
}

// printSearch writes a result as a table, and its notes to stderr.
func (a *app) printSearch(r *search.Result) {
	a.printSearchNotes(r)
	a.printf("%s", searchSummary(r))
	if len(r.Communities) == 0 {
		return
	}
	width := a.pageWidth()
	for _, line := range searchHeading(r, width) {
		a.printf("%s", line)
	}

	var listed []search.Community
	for _, c := range r.Communities {
		if listed = append(listed, c); listsGroups(r) {
			for _, g := range c.Groups {
				g.Within, g.Keywords = nil, nil
				listed = append(listed, g)
			}
		}
	}
	rows := make([]table.Row, len(listed))
	for i, c := range listed {
		rows[i] = table.Row{c.ID, formatInfluence(c.Influence, r.Rank), english.Sprintf("%d", c.Size), english.Sprintf("%d", c.Matched), formatDensity(c.Density), shorten(c.Name, width)}
	}
	// Leaders go beneath their row, where titles have the page's whole width.
	lines := strings.Split(renderTable(table.Row{"#", "influence", "size", "matched", "density", "name, keywords and leaders"}, rows, alignRight(2, 3, 4, 5)...), "\n")
	a.printf("\n%s", lines[0])
	inSeveralFields := slices.ContainsFunc(r.Communities, func(c search.Community) bool { return c.Field != r.Communities[0].Field })
	for i, c := range listed {
		if i > 0 && slices.ContainsFunc(r.Communities, func(top search.Community) bool { return top.ID == c.ID }) {
			a.printf("")
		}
		a.printf("%s", shorten(lines[i+1], width))
		for _, line := range slices.Concat(keywordLine(c, width), placeLine(c, inSeveralFields, width), leaderLines(c.Members, width)) {
			a.printf("%s", line)
		}
	}
}

// listsGroups reports whether r's communities are whole, so that one may be all there is.
func listsGroups(r *search.Result) bool { return r.Fields == nil && r.Opened == nil && !r.FromTree }

// searchHeading says what the listed communities are part of, and who leads over all.
func searchHeading(r *search.Result, width int) (lines []string) {
	if len(r.Communities) < r.Found || r.Covered < 0.9995 {
		lines = append(lines, fmt.Sprintf("Listed: %s of the influence", formatInfluence(r.Covered, search.Sum)))
	}
	whole := func(title string, c search.Community) {
		lead := fmt.Sprintf("%s (%s, %s): ", title, formatInfluence(c.Influence, r.Rank), english.Count(c.Size, "member"))
		lines = append(lines, shorten(lead+c.Name, width))
	}
	if r.Opened != nil {
		whole("Inside "+r.Opened.ID, *r.Opened)
	}
	// A field that is listed as it is needs no second line.
	if !slices.EqualFunc(r.Fields, r.Communities, func(field, c search.Community) bool { return field.Size == c.Size }) {
		for _, field := range r.Fields {
			if slices.ContainsFunc(r.Communities, func(c search.Community) bool { return c.Field == field.Rank }) {
				whole(fmt.Sprintf("Field %d", field.Rank), field)
			}
		}
	}
	if len(r.Related) > 0 {
		lines = append(lines, fitList("Related words: ", r.Related, width))
	}
	if len(r.Communities) > 1 && r.Opened == nil && len(r.Leaders) > 0 {
		lines = append(append(lines, "Leaders over all:"), leaderLines(r.Leaders, width)...)
	}
	return lines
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
	switch {
	case r.Opened != nil:
		summary = found + " inside " + r.Opened.ID + ", of " + english.Count(r.Candidates, "candidate")
	case r.FromTree:
		summary = found + " of the model, among " + english.Count(r.Candidates, "node")
	}
	switch {
	case r.Query == "":
		summary = strings.ToUpper(summary[:1]) + summary[1:]
	case r.Meaning:
		summary = english.Sprintf("%s: %s (%d matched, %d by meaning, marked %s)", r.Query, summary, r.Matches, r.ByMeaning, meaningMark)
	default:
		summary = english.Sprintf("%s: %s (%d matched)", r.Query, summary, r.Matches)
	}
	if r.Outliers > 0 && len(r.Communities) > 0 && r.Opened == nil {
		summary += ", " + english.Count(r.Outliers, "outlier")
	}
	return summary
}

const (
	rowIndent   = "     "
	meaningMark = "~" // before a member that came by meaning
)

// keywordLine has the keywords that c's name does not.
func keywordLine(c search.Community, width int) []string {
	keywords := slices.DeleteFunc(slices.Clone(c.Keywords), func(keyword string) bool {
		return strings.Contains(strings.ToLower(c.Name), strings.ToLower(keyword))
	})
	if len(keywords) == 0 {
		return nil
	}
	return []string{fitList(rowIndent, keywords, width)}
}

// placeLine says which field, and which of the model's communities, c lies in.
func placeLine(c search.Community, withField bool, width int) []string {
	var places []string
	if withField && c.Field > 0 {
		places = append(places, fmt.Sprintf("in field %d", c.Field))
	}
	if w := c.Within; w != nil {
		places = append(places, fmt.Sprintf("%.0f%% in the model's %s [%s]", 100*w.Share, w.ID, w.Name))
	}
	if places == nil {
		return nil
	}
	return []string{shorten(rowIndent+strings.Join(places, "; "), width)}
}

// leaderLines names the first members on one line, or on a line each if they
// come with evidence or too few would fit.
func leaderLines(members []search.Member, width int) []string {
	const apart, together, lead = 3, 8, rowIndent + "> "
	var names []string
	for i, m := range list.First(members, together) {
		if i > 0 && m.Evidence != "" && m.Evidence == members[i-1].Evidence {
			m.Evidence = "as above"
		}
		names = append(names, strings.Repeat(meaningMark, list.OneIf(m.ByMeaning))+cmp.Or(m.Name, m.ID)+evidence(m))
	}
	first := list.First(names, apart)
	if evidence(members[0]) == "" && runewidth.StringWidth(lead+strings.Join(first, ", ")) <= width {
		separated := ", "
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, ",") }) {
			separated = "; "
		}
		return []string{fitListWith(lead, names, separated, width)}
	}
	var lines []string
	for _, name := range first {
		lines = append(lines, lead+strings.ReplaceAll(wrap(name, width-len(lead)), "\n", "\n"+rowIndent+"  "))
	}
	return lines
}

// evidence is what makes a member a match, as it follows the name.
func evidence(m search.Member) string {
	var text string
	switch {
	case m.Papers > 0:
		text = " (" + english.Count(int(m.Papers), "paper") + ")"
	case m.Links > 0:
		text = " (" + english.Count(int(m.Links), "link") + ")"
	}
	if m.Evidence != "" {
		text += ": " + m.Evidence
	}
	return text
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
		if m.ByMeaning {
			matched = "by meaning"
		}
		rows = append(rows, table.Row{fmt.Sprintf("%.3g", m.Influence), fmt.Sprintf("%.2f", m.Relevance), matched, wrap(strings.TrimSpace(m.ID+"  "+m.Name)+evidence(m), width)})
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
	return fitListWith(lead, items, ", ", width)
}

func fitListWith(lead string, items []string, separator string, width int) string {
	line := lead
	for i, item := range items {
		if i == 0 {
			line += shorten(item, width-runewidth.StringWidth(lead))
		} else if longer := line + separator + shorten(item, width); runewidth.StringWidth(longer) <= width {
			line = longer
		} else {
			break
		}
	}
	return line
}

// wrap puts s on a few lines of at most width columns.
func wrap(s string, width int) string {
	const mostLines = 2
	lines := strings.Split(text.WrapSoft(shorten(s, (mostLines+1)*width), width), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	if len(lines) > mostLines {
		lines = append(lines[:mostLines-1], shorten(strings.Join(lines[mostLines-1:], " "), width))
	}
	return strings.Join(lines, "\n")
}

// shorten puts s on one line of at most width columns.
func shorten(s string, width int) string {
	return runewidth.Truncate(strings.ReplaceAll(printable(s), "\n", " "), width, "…")
}
