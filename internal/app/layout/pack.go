package layout

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// separate pushes discs apart until none overlap, aiming at distances of air
// times the sum of their radii. The smaller of two gives way the more.
func separate(ctx context.Context, points []Point, radii []float64, air float64) error {
	type span struct {
		left float64
		disc int
	}
	spans := make([]span, len(points))
	for i := range spans {
		spans[i].disc = i
	}
	for round := 0; ctx.Err() == nil; round++ {
		for i, s := range spans {
			spans[i].left = points[s.disc].X - air*radii[s.disc]
		}
		slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.left, b.left) })
		crowded := false
		for at, s := range spans {
			i := s.disc
			right := s.left + 2*air*radii[i]
			for _, other := range spans[at+1:] {
				if other.left > right {
					break
				}
				j := other.disc
				away, wanted := points[j].minus(points[i]), air*(radii[i]+radii[j])
				if !(away.squared() < wanted*wanted) {
					continue
				}
				if away == (Point{}) {
					away = polar(wanted/100, float64(j))
				}
				// Once discs nearly have their air, they move no more: a last
				// round then proves that none overlap.
				if distance := away.length(); distance < wanted*(1+1/air)/2 {
					crowded = true
					move := away.times((wanted/distance - 1) / (radii[i]*radii[i] + radii[j]*radii[j]))
					points[i] = points[i].minus(move.times(radii[j] * radii[j]))
					points[j] = points[j].plus(move.times(radii[i] * radii[i]))
				}
			}
		}
		if !crowded {
			break
		}
		if round >= 20 { // a crowd spreads slowly by pushing, so let the whole picture grow
			for i := range points {
				points[i] = points[i].times(1.005)
			}
		}
	}
	return ctx.Err()
}

// enclose moves discs so that a nearly smallest circle round them is about the
// origin, and returns its radius (Bădoiu and Clarkson, 2003).
func enclose(points []Point, radii []float64) (radius float64) {
	for step := 0; ; step++ {
		var farthest Point
		radius = 0
		for i, p := range points {
			if reach := p.length() + radii[i]; reach > radius {
				radius, farthest = reach, p
			}
		}
		if step == 30 {
			return radius
		}
		for i := range points {
			points[i] = points[i].minus(farthest.times(1 / float64(step+4)))
		}
	}
}

// pack sorts the components, largest first, and finds a centre for each on a
// sunflower spiral round the first.
func pack(ctx context.Context, components []*component) ([]Point, error) {
	const goldenAngle, density = math.Pi * (3 - 2.2360679774997896), 0.7
	slices.SortStableFunc(components, func(a, b *component) int { return cmp.Compare(b.radius, a.radius) })
	centres, radii := make([]Point, len(components)), make([]float64, len(components))
	used := 0.0 // the square of the radius filled so far
	for i, c := range components {
		radii[i] = c.radius + slices.Min(c.radii)/2
		if i == 0 {
			used = radii[0] * radii[0]
			continue
		}
		used += radii[i] * radii[i] / density
		centres[i] = polar(math.Sqrt(used)+radii[i]/2, float64(i)*goldenAngle)
	}
	return centres, separate(ctx, centres, radii, 1.04)
}

func polar(distance, angle float64) Point {
	sin, cos := math.Sincos(angle)
	return Point{distance * cos, distance * sin}
}
