// Package layout places the nodes of a graph in the plane, so that linked nodes
// are near each other and no two overlap.
package layout

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kith/kith/graph"
)

// Point is a position, in the units of [Options.Radii].
type Point struct{ X, Y float64 }

func (p Point) plus(q Point) Point    { return Point{p.X + q.X, p.Y + q.Y} }
func (p Point) minus(q Point) Point   { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) times(s float64) Point { return Point{p.X * s, p.Y * s} }
func (p Point) squared() float64      { return p.X*p.X + p.Y*p.Y }
func (p Point) length() float64       { return math.Sqrt(p.squared()) }

// Options tunes [Place]. The zero value is the default.
type Options struct {
	// Radii are the positive sizes of the nodes' discs; nil means 1 each.
	Radii []float64
	// Fill is roughly the share of the picture that the discs cover; default 0.1.
	Fill float64
	// Pull multiplies the links' strength; above 1, the default, clusters draw apart.
	Pull float64
	// Groups, if given, keeps each group's nodes together. A negative one is none.
	Groups []int32

	Seed    uint64
	Threads int
}

// Place lays g out about the origin, wider than tall if anything. Each
// component gets the forces of ForceAtlas2 (Jacomy, Venturini, Heymann and
// Bastian, 2014), and then the components are packed, largest in the middle.
// The result does not depend on the threads; the only error is ctx's.
func Place(ctx context.Context, g *graph.Graph, o Options) ([]Point, error) {
	if o.Radii == nil {
		o.Radii = slices.Repeat([]float64{1}, g.Nodes())
	}
	rng := rand.New(rand.NewPCG(o.Seed, 0x6c61796f7574))
	points := make([]Point, g.Nodes())
	components := split(g, o)
	for _, c := range components {
		fill := cmp.Or(o.Fill, 0.1)
		if 5*len(c.nodes) < g.Nodes() {
			fill = max(fill, 0.25) // minor components leave the room to the main one
		}
		if err := c.arrange(ctx, rng, fill, o); err != nil {
			return nil, err
		}
	}
	centres, err := pack(ctx, components)
	if err != nil {
		return nil, err
	}
	for i, c := range components {
		for j, v := range c.nodes {
			points[v] = c.points[j].plus(centres[i])
		}
	}
	turnLevel(points)
	return points, nil
}

// component is a connected piece, with its nodes numbered from 0.
type component struct {
	nodes   []int32 // their numbers in the whole graph
	springs [][]spring
	groups  []int32 // numbered from 0, or -1; nil without Options.Groups
	radii   []float64
	points  []Point
	radius  float64 // of a circle about the origin that holds every disc
}

type spring struct {
	to       int32
	strength float64
}

// betweenGroups weakens the links that would pull groups into each other.
const betweenGroups = 0.35

func split(g *graph.Graph, o Options) []*component {
	of, count := g.Components()
	components := make([]*component, count)
	place := make([]int32, g.Nodes())
	for v, i := range of {
		if components[i] == nil {
			components[i] = &component{}
		}
		c := components[i]
		place[v] = int32(len(c.nodes))
		c.nodes, c.radii = append(c.nodes, int32(v)), append(c.radii, o.Radii[v])
	}
	// Weights often span powers of ten; their roots keep weak links in play.
	meanRoot := 0.0
	for at := range g.Targets {
		meanRoot += math.Sqrt(float64(g.Weight(int64(at)))) / float64(len(g.Targets))
	}
	for _, c := range components {
		c.springs = make([][]spring, len(c.nodes))
		for i, v := range c.nodes {
			for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
				u, strength := g.Targets[at], max(0.05, math.Sqrt(float64(g.Weight(at)))/meanRoot)
				if o.Groups != nil && o.Groups[u] != o.Groups[v] {
					strength *= betweenGroups
				}
				c.springs[i] = append(c.springs[i], spring{place[u], strength})
			}
		}
		if o.Groups != nil {
			c.groups = renumber(o.Groups, c.nodes)
		}
	}
	return components
}

func renumber(groups, nodes []int32) []int32 {
	local, numbers := make([]int32, len(nodes)), map[int32]int32{}
	for i, v := range nodes {
		if _, seen := numbers[groups[v]]; !seen {
			numbers[groups[v]] = int32(len(numbers))
		}
		if local[i] = numbers[groups[v]]; groups[v] < 0 {
			local[i] = -1
		}
	}
	return local
}

func (c *component) arrange(ctx context.Context, rng *rand.Rand, fill float64, o Options) error {
	if len(c.nodes) == 1 {
		c.points, c.radius = []Point{{}}, c.radii[0]
		return nil
	}
	c.points = c.sketch(rng)
	if err := c.relax(ctx, cmp.Or(o.Pull, 1), o.Threads); err != nil {
		return err
	}
	area := floats.Dot(c.radii, c.radii)
	spreadTo(c.points, math.Sqrt(area/max(fill, 1/float64(len(c.nodes)))/2))
	if err := separate(ctx, c.points, c.radii, 1.2); err != nil {
		return err
	}
	c.radius = enclose(c.points, c.radii)
	return nil
}

func centre(points []Point) {
	var sum Point
	for _, p := range points {
		sum = sum.plus(p)
	}
	for i := range points {
		points[i] = points[i].minus(sum.times(1 / float64(len(points))))
	}
}

// spreadTo centres points and scales them to a root-mean-square distance.
func spreadTo(points []Point, distance float64) {
	centre(points)
	squares := 1e-300
	for _, p := range points {
		squares += p.squared() / float64(len(points))
	}
	for i := range points {
		points[i] = points[i].times(distance / math.Sqrt(squares))
	}
}

// turnLevel centres points and turns their longest axis to the horizontal.
func turnLevel(points []Point) {
	centre(points)
	var difference, product float64
	for _, p := range points {
		difference, product = difference+p.X*p.X-p.Y*p.Y, product+p.X*p.Y
	}
	sin, cos := math.Sincos(math.Atan2(2*product, difference) / 2)
	for i, p := range points {
		points[i] = Point{p.X*cos + p.Y*sin, p.Y*cos - p.X*sin}
	}
}
