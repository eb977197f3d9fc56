package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/english"
	"github.com/kith/kith/overlap"
)

// overlapSummary is what overlap prints, as text or as JSON.
type overlapSummary struct {
	Communities   int     `json:"communities"`
	Overlapping   int     `json:"overlapping"`
	Seconds       float64 `json:"seconds"`
	Nodes         int     `json:"nodes"`
	Seeds         int     `json:"seeds"`
	Unassigned    int     `json:"unassigned"`
	Isolated      int     `json:"isolated"`
	Steps         int     `json:"steps"`
	Converged     bool    `json:"converged"`
	Resolution    float64 `json:"resolution,omitempty"`
	SketchedHubs  int     `json:"sketched_hubs"`
	LabelsPerLink int     `json:"labels_per_link,omitempty"`
	Cap           int     `json:"cap,omitempty"`
	AtCap         int     `json:"at_cap"`

	Largest []overlapCommunity `json:"largest"`
	Bridges []overlapNode      `json:"bridges"`
	Missing []overlapRegion    `json:"missing"`
	Shown   []overlapNode      `json:"shown,omitempty"`

	top int
}

// mention is a node as the summary names it.
type mention struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
}

type overlapCommunity struct {
	Community string    `json:"community"`
	Size      int       `json:"size"`
	Shared    int       `json:"shared"`
	Central   []mention `json:"central"`
}

type overlapNode struct {
	mention
	Bridge float32       `json:"bridge"`
	Sides  []overlapSide `json:"sides"`
}

type overlapSide struct {
	Community  string    `json:"community"`
	Membership float32   `json:"membership"`
	Links      int       `json:"links"`
	Neighbours []mention `json:"neighbours,omitempty"`
}

type overlapRegion struct {
	Size    int       `json:"size"`
	Inside  float64   `json:"inside"`
	Joined  string    `json:"joined"`
	Central []mention `json:"central"`
}

// examples is how many nodes stand for a community or region.
const examples = 4

func summariseOverlap(d *dataset.Dataset, r *overlap.Result, top int, shown []int32, took time.Duration) *overlapSummary {
	run := r.Summary
	s := &overlapSummary{
		Communities: run.Communities, Overlapping: run.Overlapping, Seconds: took.Seconds(),
		Nodes: d.Nodes(), Seeds: len(r.Seeds.Assigned()), Unassigned: run.Unassigned, Isolated: run.Isolated,
		Steps: run.Steps, Converged: run.Converged, Resolution: run.Resolution,
		SketchedHubs: run.SketchedHubs, LabelsPerLink: run.LabelsPerLink, Cap: run.Cap, AtCap: run.AtCap,
		Largest: largestCommunities(d, r, top), Bridges: []overlapNode{}, Missing: []overlapRegion{}, top: top,
	}
	for _, v := range r.TopBridges(top) {
		s.Bridges = append(s.Bridges, describeSides(d, r, v, 0))
	}
	for _, v := range shown {
		s.Shown = append(s.Shown, describeSides(d, r, v, 2*examples))
	}
	for _, region := range run.Missing {
		missing := overlapRegion{Size: len(region.Nodes), Inside: region.Inside, Central: mentions(d, region.Nodes, examples)}
		if region.Joined != cover.None {
			missing.Joined = r.Cover.Names[region.Joined]
		}
		s.Missing = append(s.Missing, missing)
	}
	return s
}

func largestCommunities(d *dataset.Dataset, r *overlap.Result, top int) []overlapCommunity {
	members := r.Cover.Members()
	var order []int32
	for c, nodes := range members {
		if len(nodes) > 0 {
			order = append(order, int32(c))
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(len(members[b]), len(members[a])) })
	largest, inside := []overlapCommunity{}, make([]int, d.Nodes())
	for _, c := range order[:min(top, len(order))] {
		community := overlapCommunity{Community: r.Cover.Names[c], Size: len(members[c])}
		for _, v := range members[c] {
			if len(r.Cover.Of(v)) > 1 {
				community.Shared++
			}
			inside[v] = 0
			for _, u := range d.Graph.Neighbours(v) {
				if slices.Contains(r.Cover.Of(u), c) {
					inside[v]++
				}
			}
		}
		slices.SortStableFunc(members[c], func(a, b int32) int { return cmp.Compare(inside[b], inside[a]) })
		community.Central = mentions(d, members[c], examples)
		largest = append(largest, community)
	}
	return largest
}

// describeSides lists the communities that v is in or has links into, with up
// to the given number of its neighbours in each.
func describeSides(d *dataset.Dataset, r *overlap.Result, v int32, neighbours int) overlapNode {
	node := overlapNode{mention: mentions(d, []int32{v}, 1)[0], Bridge: r.Bridges[v], Sides: []overlapSide{}}
	for _, side := range r.Sides(v) {
		node.Sides = append(node.Sides, overlapSide{r.Cover.Names[side.Community], side.Membership, len(side.Neighbours), mentions(d, side.Neighbours, neighbours)})
	}
	return node
}

func mentions(d *dataset.Dataset, nodes []int32, limit int) (list []mention) {
	for _, v := range nodes[:min(limit, len(nodes))] {
		list = append(list, mention{d.IDs.At(int(v)), d.Name(v)})
	}
	return list
}

func (m mention) String() string {
	if m.Name == "" || m.Name == m.ID {
		return m.ID
	}
	return fmt.Sprintf("%s (%s)", m.ID, text.Snip(m.Name, 24, "…"))
}

// joinMentions lists nodes, with an ellipsis if they are fewer than total.
func joinMentions(list []mention, total int) string {
	var parts []string
	for _, m := range list {
		parts = append(parts, m.String())
	}
	if total > len(list) {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}

func (a *app) printOverlap(s *overlapSummary) {
	noun := "communities"
	if s.Communities == 1 {
		noun = "community"
	}
	origin := "from " + english.Count(s.Seeds, "seed")
	if s.Seeds == 0 {
		origin = fmt.Sprintf("without seeds, at resolution %.3g,", s.Resolution)
	}
	a.printf("Found %d %s %s in %.2f s. In more than one: %d of %s.", s.Communities, noun, origin, s.Seconds, s.Overlapping, english.Count(s.Nodes, "node"))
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
		rows = append(rows, table.Row{c.Community, c.Size, c.Shared, joinMentions(c.Central, c.Size)})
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
	if strings.Trim(community, "0123456789") == "" {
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
	for _, region := range s.Missing[:min(len(s.Missing), s.top)] {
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
