package explorer

import (
	"context"
	"math"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/app/layout"
	"github.com/kith/kith/internal/base/list"
)

const (
	overviewBudget = 1500 // nodes in a picture of many communities
	mostPerDisc    = 350
	mostWhole      = 400 // a graph this small is mapped whole, as one network
	bandsPerDisc   = 2
)

// drawOverview pictures a page of a level: a disc for each community, which
// holds its leading members, and bands for the links between the discs.
func (a *atlas) drawOverview(ctx context.Context, l *listing, level []*entry, offset int, all *chart) (*network, error) {
	page := pageOf(level, page{offset, cardsPerPage})
	groups, homes := make([]group, len(page)), make([]int32, a.Data.Nodes()) // 1 + the group; 0 for none
	residents, total := make([][]member, len(page)), 0
	for g, c := range page {
		groups[g] = group{Rank: c.Rank, ID: c.ID, Colour: c.colour, Label: c.Label}
		for _, m := range c.members {
			if homes[m.node] == 0 && (l.Map == nil || l.Map.Overlapping == 0 || all.homeOf(m.node, page) == c.Rank) {
				homes[m.node], residents[g] = int32(g)+1, append(residents[g], m)
				total++
			}
		}
	}

	var drawn []member
	groupOf := map[int32]int32{}
	whole := l.Map != nil && len(page) == len(level) && a.Data.Nodes() <= mostWhole && len(page) > 0
	for g, quota := range quotas(residents) {
		if whole {
			quota = mostWhole
		}
		for _, m := range list.First(residents[g], quota) {
			if l.Map != nil { // a pie stands for the whole node
				m.influence = float32(a.Index.PageRank[m.node])
			}
			drawn, groupOf[m.node] = append(drawn, m), int32(g)
		}
	}
	if whole {
		for v, home := range homes {
			if home == 0 {
				drawn = append(drawn, member{node: int32(v), influence: float32(a.Index.PageRank[v])})
			}
		}
		d := a.newDrawing(drawn, groupOf, 3.5)
		if err := a.placeFreely(ctx, d, groups, page); err != nil {
			return nil, err
		}
		return a.finish(d, all, groups, len(drawn)), nil
	}

	d := a.newDrawing(drawn, groupOf, 4.5)
	ties := layout.StrongestTies(weightsBetween(a.Data.Graph, residents, homes), bandsPerDisc)
	if err := a.placeInDiscs(ctx, d, groups, ties); err != nil {
		return nil, err
	}
	n := a.finish(d, all, groups, total)
	for tie := range ties.All() {
		n.Bands = append(n.Bands, [3]float64{float64(tie.Source), float64(tie.Target), float64(tie.Weight)})
	}
	return n, nil
}

// homeOf is the rank of v's strongest community among those on a page, which
// has consecutive ranks.
func (c *chart) homeOf(v int32, page []*entry) int {
	for _, k := range c.cover.Of(v) {
		if rank := c.entries[k].Rank; page[0].Rank <= rank && rank < page[0].Rank+len(page) {
			return rank
		}
	}
	return 0
}

// quotas shares the budget of nodes among communities. A larger one gets more,
// though less than in proportion, so that small ones stay visible.
func quotas(residents [][]member) []int {
	const exponent = 0.6
	var sum, largest float64
	for _, members := range residents {
		weight := math.Pow(float64(len(members)), exponent)
		sum, largest = sum+weight, max(largest, weight)
	}
	rate := min(overviewBudget/max(sum, 1), mostPerDisc/max(largest, 1))
	quotas := make([]int, len(residents))
	for g, members := range residents {
		quotas[g] = max(1, int(rate*math.Pow(float64(len(members)), exponent)))
	}
	return quotas
}

// weightsBetween sums the links from each community's residents to each other's.
func weightsBetween(g *graph.Graph, residents [][]member, homes []int32) [][]float64 {
	between := make([][]float64, len(residents))
	for own, members := range residents {
		byHome := make([]float64, 1+len(residents))
		for _, m := range members {
			for at := g.Offsets[m.node]; at < g.Offsets[m.node+1]; at++ {
				byHome[homes[g.Targets[at]]] += float64(g.Weight(at))
			}
		}
		between[own] = byHome[1:]
	}
	return between
}

// placeInDiscs lays each group out in a disc of its own, and the discs by their ties.
func (a *atlas) placeInDiscs(ctx context.Context, d *drawing, groups []group, ties *graph.Graph) error {
	const rim, leastRadius = 2, 6
	fill := min(0.24, 0.09+float64(len(d.members))/5000) // few nodes leave room for their names
	inside := make([][]int32, len(groups))
	for i, g := range d.groups {
		inside[g] = append(inside[g], int32(i))
	}
	d.points = make([]layout.Point, len(d.members))
	discRadii, branches := make([]float64, len(groups)), make([]int, len(groups))
	for g, nodes := range inside {
		radii := list.Pick(d.radii, nodes)
		points, err := layout.Place(ctx, d.graph.Induced(nodes), layout.Options{Radii: radii, Seed: a.options.Seed, Threads: 1})
		if err != nil {
			return err
		}
		radius, err := layout.FillDisc(ctx, points, radii, fill)
		if err != nil {
			return err
		}
		discRadii[g], branches[g] = max(radius*1.03+rim, leastRadius), groups[g].Colour
		for j, i := range nodes {
			d.points[i] = points[j]
		}
	}

	centres, err := layout.PackDiscs(ctx, ties, discRadii, branches)
	if err != nil {
		return err
	}
	for g, centre := range centres {
		groups[g].circle = circleAt(centre, discRadii[g])
		for _, i := range inside[g] {
			d.points[i] = layout.Point{X: d.points[i].X + centre.X, Y: d.points[i].Y + centre.Y}
		}
	}
	return nil
}
