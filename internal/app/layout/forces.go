package layout

import (
	"context"
	"math"

	"github.com/kith/kith/internal/base/parallel"
)

const (
	gravity  = 0.12 // towards the middle, for each unit of mass and distance
	cohesion = 0.1  // the same, towards the middle of a node's group
)

// relax moves the points towards a balance of forces: links pull the harder
// the longer they are, and nodes push each other away with the product of their
// masses over the distance.
func (c *component) relax(ctx context.Context, pull float64, threads int) error {
	n := len(c.nodes)
	masses, totalMass := c.masses()
	reach := math.Sqrt(totalMass / gravity)
	for range 3 { // in the sketch of a star, a few far pivots would dwarf the rest
		spreadTo(c.points, reach/2)
		for v, p := range c.points {
			c.points[v] = p.times(reach / max(reach, p.length()))
		}
	}
	// Short links go slack, so that a close community stays open enough to see into.
	slack := 1.1 * reach / math.Sqrt(pull*float64(n))
	velocities := make([]Point, n)
	var tree quadtree
	steps := min(120, 20+4*n)
	for step := range steps {
		heat := 1 - float64(step)/float64(steps)
		momentum, limit := min(0.9, 0.3+2*heat), reach*(0.002+0.1*heat*heat)
		tree.build(c.points, masses)
		middles := c.groupMiddles(masses)
		err := parallel.Try(ctx, threads, n, 512, func(_, lo, hi int) error {
			for _, b := range tree.bodies[lo:hi] { // in the tree's order, which suits the cache
				force, stiffness := tree.push(b.Point)
				force, stiffness = force.times(b.mass), stiffness*b.mass
				attract := func(to Point, strength float64) {
					force, stiffness = force.plus(to.minus(b.Point).times(strength)), stiffness+strength
				}
				for _, s := range c.springs[b.node] {
					along := c.points[s.to].minus(b.Point)
					force, stiffness = force.plus(along.times(pull*s.strength*(1-slack/max(slack, along.length())))), stiffness+pull*s.strength
				}
				attract(Point{}, gravity*b.mass)
				if c.groups != nil && c.groups[b.node] >= 0 {
					attract(middles[c.groups[b.node]], cohesion*b.mass)
				}
				// Dividing by the stiffness lets hubs and leaves settle at one pace.
				v := velocities[b.node].times(momentum).plus(force.times(0.7 / stiffness))
				velocities[b.node] = v.times(limit / max(limit, v.length()))
			}
			return nil
		})
		if err != nil {
			return err
		}
		for v, velocity := range velocities {
			c.points[v] = c.points[v].plus(velocity)
		}
	}
	return nil
}

// masses grow with degree, as in ForceAtlas2, and with the area of the disc.
func (c *component) masses() (masses []float64, total float64) {
	var ends, area float64
	for v, r := range c.radii {
		ends, area = ends+float64(1+len(c.springs[v])), area+r*r
	}
	masses = make([]float64, len(c.nodes))
	for v, r := range c.radii {
		masses[v] = (float64(1+len(c.springs[v])) + r*r/area*ends) / 2
	}
	return masses, ends
}

func (c *component) groupMiddles(masses []float64) []Point {
	middles, weights := make([]Point, len(c.groups)), make([]float64, len(c.groups))
	for v, group := range c.groups {
		if group >= 0 {
			weights[group] += masses[v]
			middles[group] = middles[group].plus(c.points[v].minus(middles[group]).times(masses[v] / weights[group]))
		}
	}
	return middles
}
