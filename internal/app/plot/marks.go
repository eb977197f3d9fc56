package plot

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/internal/base/palette"
)

var black, white = tone(0), tone(0xff)

func tone(level uint8) color.NRGBA { return color.NRGBA{level, level, level, 0xff} }

// tint is c thinned with white; a share of 1 is c itself.
func tint(c color.NRGBA, share float64) color.NRGBA {
	thin := func(x uint8) uint8 { return 0xff - uint8(share*float64(0xff-x)) }
	return color.NRGBA{thin(c.R), thin(c.G), thin(c.B), 0xff}
}

// look numbers the ways to draw a community or a curve. Those below distinct
// can be told apart, in grey too: three tones by five shapes.
type look int

const noLook look = -1

const distinct = 15

func (p page) ink(l look) color.NRGBA {
	switch {
	case l == noLook:
		return palette.Colour(-1)
	case p.Grey && l >= distinct:
		return tone(0xd8)
	case p.Grey:
		return tone([]uint8{0x28, 0xb4, 0x74}[l%3])
	case l >= distinct:
		return tint(palette.Colour(distinct+int(l)%(palette.Size-distinct)), 0.6)
	}
	return palette.Colour(int(l))
}

// shape is a disc, or in grey one of five shapes of about its size.
func (p page) shape(l look, at vg.Point, radius vg.Length) vg.Path {
	if !p.Grey || l == noLook || l >= distinct || l%5 == 0 {
		return sector(at, radius, 0, 1)
	}
	s := []struct{ corners, turn float64 }{1: {4, 0.125}, 2: {3, 0.25}, 3: {4, 0}, 4: {3, 0.75}}[l%5]
	var corners []vg.Point
	for i := range int(s.corners) {
		corners = append(corners, around(at, radius*1.15, s.turn+float64(i)/s.corners))
	}
	path := line(corners...)
	path.Close()
	return path
}

// mark draws a member of one community, or an empty ring for none.
func (p page) mark(l look, at vg.Point, radius vg.Length) {
	if l == noLook {
		p.fill(white, sector(at, radius, 0, 1))
		p.stroke(tone(0x90), min(0.5, radius/3), sector(at, radius*0.85, 0, 1))
		return
	}
	p.fill(p.ink(l), p.shape(l, at, radius))
}

func markEntry(label string, l look) entry {
	return entry{label, func(p page, at vg.Point) { p.mark(l, at, 3.2) }}
}

// slice is one community's part of a pie.
type slice struct {
	look  look
	share float64
}

// pie draws slices, whose shares add up to 1, clockwise from the top.
func (p page) pie(slices []slice, at vg.Point, radius vg.Length) {
	turn := 0.25
	for _, s := range slices {
		turn -= s.share
		p.fill(p.ink(s.look), sector(at, radius, turn, s.share))
		if radius > 2.5 {
			p.stroke(white, 0.3, sector(at, radius, turn, s.share))
		}
	}
}

func (p page) cross(at vg.Point, radius vg.Length) {
	p.stroke(black, 0.45, append(
		line(around(at, radius, 0.125), around(at, radius, 0.625)),
		line(around(at, radius, 0.375), around(at, radius, 0.875))...))
}

func (p page) fill(ink color.Color, path vg.Path) {
	p.SetColor(ink)
	p.Fill(path)
}

func (p page) stroke(ink color.Color, width vg.Length, path vg.Path) {
	p.SetColor(ink)
	p.SetLineWidth(width)
	p.Stroke(path)
}

func line(points ...vg.Point) (path vg.Path) {
	path.Move(points[0])
	for _, point := range points[1:] {
		path.Line(point)
	}
	return path
}

// sector is a share of a disc, starting at some turn. It is made of Bézier
// curves because vgpdf does not fill arcs.
func sector(at vg.Point, radius vg.Length, turn, share float64) vg.Path {
	path := line(around(at, radius, turn))
	pieces := math.Ceil(4 * share)
	step := share / pieces
	handle := radius * vg.Length(4.0/3*math.Tan(math.Pi*step/2))
	for range int(pieces) {
		from, to := around(at, radius, turn), around(at, radius, turn+step)
		path.CubeTo(around(from, handle, turn+0.25), around(to, handle, turn+step-0.25), to)
		turn += step
	}
	if share < 1 {
		path.Line(at)
	}
	path.Close()
	return path
}

// around is the point at a distance from another, some share of a full turn
// anticlockwise from its right.
func around(at vg.Point, distance vg.Length, turn float64) vg.Point {
	sin, cos := math.Sincos(2 * math.Pi * turn)
	return vg.Point{X: at.X + distance*vg.Length(cos), Y: at.Y + distance*vg.Length(sin)}
}

func between(a, b vg.Point, share vg.Length) vg.Point { return a.Add(b.Sub(a).Scale(share)) }

func box(centre vg.Point, width, height vg.Length) vg.Rectangle {
	half := vg.Point{X: width / 2, Y: height / 2}
	return vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
}
