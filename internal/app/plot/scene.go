package plot

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/internal/app/layout"
)

// scene is discs in a layout's units, to be fitted to a page.
type scene struct {
	points []layout.Point
	radii  []float64
}

func (s scene) bounds() (low, size layout.Point) {
	low, high := layout.Point{X: math.Inf(1), Y: math.Inf(1)}, layout.Point{X: math.Inf(-1), Y: math.Inf(-1)}
	for i, p := range s.points {
		low = layout.Point{X: min(low.X, p.X-s.radii[i]), Y: min(low.Y, p.Y-s.radii[i])}
		high = layout.Point{X: max(high.X, p.X+s.radii[i]), Y: max(high.Y, p.Y+s.radii[i])}
	}
	return low, layout.Point{X: high.X - low.X, Y: high.Y - low.Y}
}

// labelRoom is kept clear round a scene for the labels of its outermost discs.
const labelRoom vg.Length = 8

func (s scene) height(width vg.Length) vg.Length {
	_, size := s.bounds()
	return (width-2*labelRoom)*vg.Length(max(0.25, min(0.9, size.Y/size.X))) + 2*labelRoom
}

// fit scales the scene to fill a page, but lets no disc grow past a radius.
func (s scene) fit(p page, largest vg.Length) []disc {
	low, size := s.bounds()
	room := p.Size().Sub(vg.Point{X: 2 * labelRoom, Y: 2 * labelRoom})
	scale := min(room.X/vg.Length(size.X), room.Y/vg.Length(size.Y))
	discScale := min(scale, largest/vg.Length(slices.Max(s.radii)))
	discs := make([]disc, len(s.points))
	for i, at := range s.points {
		fromCentre := vg.Point{X: vg.Length(at.X - low.X - size.X/2), Y: vg.Length(at.Y - low.Y - size.Y/2)}
		discs[i] = disc{at: p.Center().Add(fromCentre.Scale(scale)), radius: discScale * vg.Length(s.radii[i])}
	}
	return discs
}

// wire is a link as drawn.
type wire struct {
	from, to int32
	look     look
	width    vg.Length // in multiples of the usual
}

// drawWires draws links the fainter and finer the more there are, with those in
// no community underneath.
func (p page) drawWires(wires []wire, discs []disc) {
	crowding := math.Sqrt(float64(len(wires))) / float64(p.Size().X) // about 0.02 for a hundred
	width, strength := vg.Length(max(0.2, min(0.8, 0.04/crowding))), max(0.45, min(0.7, 0.09/crowding))
	wires = slices.Clone(wires)
	slices.SortStableFunc(wires, func(a, b wire) int {
		return cmp.Or(cmp.Compare(min(a.look, 0), min(b.look, 0)), cmp.Compare(a.look, b.look), cmp.Compare(a.width, b.width))
	})
	var path vg.Path
	for i, w := range wires {
		path.Move(discs[w.from].at)
		path.Line(discs[w.to].at)
		// Shared paths keep vector files small, but long ones are slow to rasterise.
		if i+1 == len(wires) || len(path) == 64 || wires[i+1].look != w.look || wires[i+1].width != w.width {
			p.stroke(tint(p.ink(w.look), strength), width*w.width, path)
			path = path[:0]
		}
	}
}

// thickness steps a weight, relative to a typical one, to a few line widths.
func thickness(weight, typical float64) vg.Length {
	return vg.Length(max(0.5, min(4, math.Round(2*math.Sqrt(weight/typical))/2)))
}
