package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
)

func (m mention) String() string {
	if m.Name == "" || m.Name == m.ID {
		return m.ID
	}
	return fmt.Sprintf("%s (%s)", m.ID, text.Snip(m.Name, 24, "…"))
}

// joinMentions lists nodes, with an ellipsis if they are fewer than total.
func joinMentions(named []mention, total int) string {
	var parts []string
	for _, m := range named {
		parts = append(parts, m.String())
	}
	if total > len(named) {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}

func (a *app) printOverlap(s *overlapSummary) {
	origin := "from " + english.Count(s.Seeds, "seed")
	if s.Level > 0 {
		origin = fmt.Sprintf("without seeds, at level %d,", s.Level)
	} else if s.Seeds == 0 {
		origin = fmt.Sprintf("without seeds, at resolution %.3g,", s.Resolution)
	}
	a.printf("Found %s %s in %.2f s. In more than one: %d of %s.", english.Count(s.Communities, "community"), origin, s.Seconds, s.Overlapping, english.Count(s.Nodes, "node"))
	if s.Chance {
		a.printf(noStructure)
	}
	if s.Levels > 1 {
		a.printf("That level explains the links best. There are %d, from the broadest at 1; --level takes another.", s.Levels)
	}
	a.printOverlapCaveats(s)
	for _, node := range s.Shown {
		a.printShownNode(node)
	}
	if len(s.Shown) == 0 {
		a.printLargest(s)
		a.printBridges(s.Bridges)
		a.printMissing(s)
	}
}

func (a *app) printOverlapCaveats(s *overlapSummary) {
	switch {
	case !s.Converged:
		a.printf("The labels had not converged after %s, so distant nodes may be wrong or unassigned; try more seeds or a lower --alpha.", english.Count(s.Steps, "step"))
	case s.Steps > 0:
		a.printf("The labels converged in %s.", english.Count(s.Steps, "step"))
	}
	var unassigned []string
	if unreached := s.Unassigned - s.Isolated; unreached > 0 {
		unassigned = append(unassigned, english.Count(unreached, "node")+" that no seed reaches")
	}
	if s.Isolated > 0 {
		unassigned = append(unassigned, english.Count(s.Isolated, "node")+" without links")
	}
	if len(unassigned) > 0 {
		a.printf("Unassigned: %s.", strings.Join(unassigned, " and "))
	}
	if s.AtCap > 0 {
		a.printf("%s hit the cap of %d for one node; --max-communities raises it.", english.Count(s.AtCap, "node"), s.Cap)
	}
	if s.SketchedHubs > 0 {
		a.printf("The links of %s were sketched: their similarities are estimates.", english.Count(s.SketchedHubs, "hub"))
	}
	if s.LabelsPerLink > 0 {
		a.printf("With so many communities, each link kept only its %d strongest labels as they spread.", s.LabelsPerLink)
	}
}

func (a *app) printLargest(s *overlapSummary) {
	if len(s.Largest) == 0 {
		return
	}
	var rows []table.Row
	for _, c := range s.Largest {
		rows = append(rows, table.Row{strings.TrimSpace(c.Community + " " + c.Name), c.Size, c.Shared, joinMentions(c.Central, c.Size)})
	}
	a.printf("")
	a.printTable(table.Row{"community", "members", "shared", "best linked"}, rows)
	if more := s.Communities - len(rows); more > 0 {
		a.printf("and %d smaller", more)
	}
}

func (a *app) printBridges(bridges []overlapNode) {
	if len(bridges) == 0 {
		return
	}
	var rows []table.Row
	for _, node := range bridges {
		var sides []string
		rest, others := 0, 0
		for i, side := range node.Sides {
			switch {
			case side.Links == 0:
			case i < examples || i == len(node.Sides)-1 && others == 0:
				sides = append(sides, english.Sprintf("%d to %s", side.Links, sideName(side.Community)))
			default:
				rest, others = rest+side.Links, others+1
			}
		}
		if others > 0 {
			sides = append(sides, english.Sprintf("%d to %s", rest, english.Count(others, "other")))
		}
		rows = append(rows, table.Row{node.String(), english.Sprintf("%.1f", node.Bridge), strings.Join(sides, ", ")})
	}
	a.printf("")
	a.printTable(table.Row{"bridge", "score", "links to each side"}, rows, table.ColumnConfig{Number: 2, Align: text.AlignRight})
}

// sideName sets a numbered community apart from the count before it.
func sideName(community string) string {
	if strings.Trim(community, "0123456789.") == "" {
		return "#" + community
	}
	return community
}

func (a *app) printMissing(s *overlapSummary) {
	if len(s.Missing) == 0 {
		return
	}
	a.printf("\nLikely missing communities: %s with no seed. Give one a seed to find it.", english.Count(len(s.Missing), "cohesive region"))
	var rows []table.Row
	for _, region := range list.First(s.Missing, s.top) {
		rows = append(rows, table.Row{region.Size, fmt.Sprintf("%.0f%%", 100*region.Inside), cmp.Or(region.Joined, "(unassigned)"), joinMentions(region.Central, region.Size)})
	}
	if len(rows) > 0 {
		a.printTable(table.Row{"nodes", "links inside", "now mostly in", "best linked"}, rows, table.ColumnConfig{Number: 2, Align: text.AlignRight})
	}
}

func (a *app) printShownNode(node overlapNode) {
	if len(node.Sides) == 0 {
		a.printf("\n%s is unassigned.", node.String())
		return
	}
	var rows []table.Row
	for _, side := range node.Sides {
		membership := "-"
		if side.Membership > 0 {
			membership = fmt.Sprintf("%.2f", side.Membership)
		}
		rows = append(rows, table.Row{side.Community, membership, side.Links, joinMentions(side.Neighbours, side.Links)})
	}
	a.printf("\n%s, bridge score %.1f:", node.String(), node.Bridge)
	a.printTable(table.Row{"community", "membership", "links", "neighbours there"}, rows, table.ColumnConfig{Number: 2, Align: text.AlignRight})
}
