package cli

import (
	"time"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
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
	Level         int     `json:"level,omitempty"`
	Levels        int     `json:"levels,omitempty"`
	Chance        bool    `json:"chance,omitempty"`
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
	Name      string    `json:"name,omitempty"`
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
		Steps: run.Steps, Converged: run.Converged, Resolution: run.Resolution, Level: run.Level, Chance: r.Tree != nil && r.Tree.Chance,
		SketchedHubs: run.SketchedHubs, LabelsPerLink: run.LabelsPerLink, Cap: run.Cap, AtCap: run.AtCap,
		Largest: []overlapCommunity{}, Bridges: []overlapNode{}, Missing: []overlapRegion{}, top: top,
	}
	names := namesByID(r.Tree)
	for _, c := range r.Largest(top) {
		s.Largest = append(s.Largest, overlapCommunity{c.Name, names[c.Name], len(c.Members), c.Shared, mentions(d, c.Members, examples)})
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

// describeSides lists the communities that v is in or has links into, with up
// to the given number of its neighbours in each.
func describeSides(d *dataset.Dataset, r *overlap.Result, v int32, neighbours int) overlapNode {
	node := overlapNode{mention: mentions(d, []int32{v}, 1)[0], Bridge: r.Bridges[v], Sides: []overlapSide{}}
	for _, side := range r.Sides(v) {
		node.Sides = append(node.Sides, overlapSide{r.Cover.Names[side.Community], side.Membership, len(side.Neighbours), mentions(d, side.Neighbours, neighbours)})
	}
	return node
}

func mentions(d *dataset.Dataset, nodes []int32, limit int) (named []mention) {
	for _, v := range list.First(nodes, limit) {
		named = append(named, mention{d.IDs.At(int(v)), d.Name(v)})
	}
	return named
}
