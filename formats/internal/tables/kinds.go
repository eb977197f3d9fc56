package tables

import (
	"strings"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/table"
)

// kindsOf names the kinds of node at the two ends of a table's links, or gives nil if they are one.
func kindsOf(r *reading.Reader, t *table.Table, source, target int) []string {
	declared := strings.HasPrefix(t.Remark, "% bip")
	if r.OneMode || !r.TwoMode && !declared && (t.Header == nil || !reading.AreTwoKinds(t.Keys[source], t.Keys[target])) {
		return nil
	}
	if t.Header != nil {
		first, _ := reading.KindOf(t.Keys[source])
		if second, _ := reading.KindOf(t.Keys[target]); first != second && first != "" && second != "" {
			return []string{first, second}
		}
	}
	return []string{"source", "target"}
}

// tableWay is the direction that a table declares for all its links: KONECT and
// SNAP do so in their first line.
func tableWay(t *table.Table, source, target int) links.Way {
	if strings.HasPrefix(t.Remark, "% asym") || strings.HasPrefix(t.Remark, "# Directed") {
		return links.OneWay
	}
	if t.Header == nil {
		return links.Unstated
	}
	from, to := t.Keys[source], t.Keys[target]
	if to == "cites" || strings.Contains(to, "cited") && !strings.Contains(to, "citedby") ||
		strings.Contains(from, "follower") && strings.Contains(to, "followe") {
		return links.OneWay
	}
	return links.Unstated
}

// wayColumn finds Gephi's column Type, or gives -1.
func wayColumn(t *table.Table) int {
	c, stated := t.Find("type"), 0
	for i := 0; c >= 0 && i < len(t.Sample); i++ {
		if cell := t.Sample[i][c]; links.NamedWay(cell) != links.Unstated {
			stated++
		} else if cell != "" {
			return -1
		}
	}
	if stated == 0 {
		return -1
	}
	return c
}
