package layout

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// FillDisc spreads the points of a layout until their discs cover about the
// share fill of a circle about the origin, fairly evenly and without overlaps.
// They keep their order outwards and around. It returns the circle's radius.
func FillDisc(ctx context.Context, points []Point, radii []float64, fill float64) (float64, error) {
	centre(points)
	const evenness = 0.6 // of the angles; at 1 no gap would be left between clusters
	angle := func(p Point) float64 { return math.Atan2(p.Y, p.X) }
	within, area := areaBefore(points, radii, Point.squared)
	behind, _ := areaBefore(points, radii, angle)
	for i, p := range points {
		even := 2*math.Pi*behind[i]/area - math.Pi
		points[i] = polar(math.Sqrt(within[i]/fill), angle(p)+evenness*(even-angle(p)))
	}
	if err := separate(ctx, points, radii, 1.3); err != nil {
		return 0, err
	}
	return enclose(points, radii), nil
}

// areaBefore sums, for each disc, the squared radii of those with a lower key
// and half its own. It also returns the sum of all.
func areaBefore(points []Point, radii []float64, key func(Point) float64) (before []float64, total float64) {
	before = make([]float64, len(points))
	for _, i := range list.SortDown(list.Indices[int](len(points)), func(i int) float64 { return -key(points[i]) }) {
		before[i] = total + radii[i]*radii[i]/2
		total += radii[i] * radii[i]
	}
	return before, total
}

// PackDiscs places a few hundred discs side by side, one for each node of g,
// in a heap that is wider than tall. From the largest on, each takes the free
// spot nearest to the middle and to the discs that it is linked with. Those
// of one family follow their largest, and stay close to it.
func PackDiscs(ctx context.Context, g *graph.Graph, radii []float64, families []int) ([]Point, error) {
	const directions, flatness, kinship = 48, 1.55, 2
	order := list.Ranked(radii)
	eldest := map[int]int{} // the place in that order of each family's largest
	for at, v := range slices.Backward(order) {
		eldest[families[v]] = at
	}
	slices.SortStableFunc(order, func(u, v int32) int { return eldest[families[u]] - eldest[families[v]] })
	gap := floats.Norm(radii, 2) * (0.04 + 0.2/float64(len(radii)+1))
	centres, placed := make([]Point, len(radii)), make([]bool, len(radii))
	var middle Point // of the area placed so far
	var area float64
	for n, v := range order {
		goal, pull := middle, 1.0
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			if u := g.Targets[at]; placed[u] {
				strength := float64(g.Weight(at)) / g.Strength(v)
				goal, pull = goal.plus(centres[u].times(strength)), pull+strength
			}
		}
		if first := slices.IndexFunc(order, func(u int32) bool { return families[u] == families[v] }); first < n {
			goal, pull = goal.plus(centres[order[first]].times(kinship)), pull+kinship
		}
		goal = goal.times(1 / pull)
		best := math.Inf(1)
		for _, beside := range order[:n] {
			for i := range directions {
				spot := centres[beside].plus(polar(radii[beside]+radii[v]+gap, 2*math.Pi*float64(i)/directions))
				away := spot.minus(goal)
				away.Y *= flatness
				touches := func(u int32) bool { return spot.minus(centres[u]).length() < radii[u]+radii[v]+0.99*gap }
				if away.squared() < best && !slices.ContainsFunc(order[:n], touches) {
					best, centres[v] = away.squared(), spot
				}
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		placed[v], area = true, area+radii[v]*radii[v]
		middle = middle.plus(centres[v].minus(middle).times(radii[v] * radii[v] / area))
	}
	return centres, nil
}
