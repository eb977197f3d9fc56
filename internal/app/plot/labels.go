package plot

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// disc is a node as drawn or, with no radius, a spot to put a label on.
type disc struct {
	at     vg.Point
	radius vg.Length
	ink    color.NRGBA // if it is filled with just one
}

// label names one of the discs.
type label struct {
	disc int
	text string
	lettering
}

// placed is a label with room of its own.
type placed struct {
	label
	frame   vg.Rectangle
	pointer bool // it is not right beside its disc
}

// placeLabels gives each label in turn the spot near its disc that hides the
// least. It leaves out one that would touch another label, a labelled disc or
// the edge.
func placeLabels(labels []label, discs []disc, bounds vg.Rectangle) (done []placed) {
	for _, l := range labels {
		l.text = shorten(l.text, l.lettering, max(90, bounds.Size().X/4))
		width, height := measure(l.text, l.lettering)+2, l.size*1.15
		d := discs[l.disc]
		best, least := placed{}, math.Inf(1)
		try := func(frame vg.Rectangle, pointer bool, cost float64) {
			if cost >= least || !holds(bounds, frame) ||
				slices.ContainsFunc(done, func(other placed) bool { return meet(frame, other.frame) }) ||
				slices.ContainsFunc(labels, func(other label) bool { return other.disc != l.disc && discs[other.disc].under(frame) }) {
				return
			}
			for i, other := range discs {
				if i != l.disc && other.under(frame) {
					cost += min(9, float64(other.radius*other.radius)/3)
				}
			}
			if cost < least {
				best, least = placed{l, frame, pointer}, cost
			}
		}
		if d.radius == 0 || d.ink.A != 0 && math.Hypot(float64(width), float64(height)) < 2.1*float64(d.radius) {
			try(box(d.at, width, height), false, -1)
		}
		for ring, gap := range []vg.Length{0.8, 7, 15} {
			for _, turn := range []float64{0, 0.5, 0.25, 0.75, 0.125, 0.875, 0.375, 0.625} {
				way := around(vg.Point{}, 1.5, turn)
				centre := around(d.at, d.radius+gap, turn).Add(vg.Point{X: max(-1, min(1, way.X)) * width / 2, Y: max(-1, min(1, way.Y)) * height / 2})
				try(box(centre, width, height), ring > 0, 4*float64(ring))
			}
		}
		if !math.IsInf(least, 1) {
			done = append(done, best)
		}
	}
	return done
}

func holds(outer, inner vg.Rectangle) bool {
	return nearestIn(outer, inner.Min) == inner.Min && nearestIn(outer, inner.Max) == inner.Max
}

func meet(a, b vg.Rectangle) bool {
	const gap = 1
	return a.Min.X < b.Max.X+gap && b.Min.X < a.Max.X+gap && a.Min.Y < b.Max.Y+gap && b.Min.Y < a.Max.Y+gap
}

func nearestIn(r vg.Rectangle, p vg.Point) vg.Point {
	return vg.Point{X: max(r.Min.X, min(r.Max.X, p.X)), Y: max(r.Min.Y, min(r.Max.Y, p.Y))}
}

func (d disc) under(r vg.Rectangle) bool {
	away := nearestIn(r, d.at).Sub(d.at)
	return away.Dot(away) < d.radius*d.radius
}

func (p page) drawLabels(labels []label, discs []disc) {
	done := placeLabels(labels, discs, p.Rectangle)
	for _, l := range done {
		// Among many discs only a ring shows which one is meant.
		d := discs[l.disc]
		if len(discs) > 100 && d.radius > 0 && nearestIn(l.frame, d.at) != d.at {
			p.stroke(black, 0.35, sector(d.at, d.radius, 0, 1))
		}
		if end := nearestIn(l.frame, d.at); l.pointer {
			away := end.Sub(d.at)
			p.stroke(black, 0.35, line(between(d.at, end, d.radius/vg.Length(math.Sqrt(float64(away.Dot(away))))), end))
		}
	}
	for _, l := range done {
		if d := discs[l.disc]; d.radius == 0 || nearestIn(l.frame, d.at) != d.at {
			p.fill(color.NRGBA{0xff, 0xff, 0xff, 0xd0}, l.frame.Path())
		} else if color.GrayModel.Convert(d.ink).(color.Gray).Y < 0x88 {
			l.ink = white
		}
		p.text(l.lettering, between(l.frame.Min, l.frame.Max, 0.5), 0.5, l.text)
	}
}
