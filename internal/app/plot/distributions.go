package plot

import (
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/english"
)

// Sizes draws how large the communities are: a bar for each of a few, and for
// many the number that reach each size, on log scales.
func Sizes(c *cover.Cover) (*Figure, error) {
	r := rank(c)
	if len(r.order) == 0 {
		return nil, errNoCommunities
	}
	figure := r.sizeBars()
	if len(r.order) > 2*distinct {
		figure = r.sizeCurve()
	}
	size := func(place int) int { return r.sizes[r.order[place]] }
	figure.Note = english.Sprintf("%s of %d to %d members; median %d, mean %.1f.",
		english.Count(len(r.order), "community"), size(len(r.order)-1), size(0), size(len(r.order)/2), float64(len(c.Communities))/float64(len(r.order)))
	return figure, nil
}

func (r *ranking) sizeBars() *Figure {
	const pitch = 13
	return &Figure{
		height: func(vg.Length) vg.Length { return pitch*vg.Length(len(r.order)) + margin },
		body: func(p page) {
			var gutter vg.Length
			for _, community := range r.order {
				gutter = min(p.Size().X/3, max(gutter, measure(r.name(community), plainText)+5))
			}
			largest := r.sizes[r.order[0]]
			p = p.crop(gutter, measure(english.Sprintf("%d", largest), labelText)+4, 0, 0)
			for place, community := range r.order {
				y, end := p.Max.Y-pitch*(vg.Length(place)+0.5), p.X(float64(r.sizes[community])/float64(largest))
				ink := p.ink(look(place))
				if p.Grey {
					ink = p.ink(2)
				}
				p.fill(ink, box(vg.Point{X: (p.Min.X + end) / 2, Y: y}, end-p.Min.X, pitch-3.5).Path())
				p.text(plainText, vg.Point{X: p.Min.X - 4, Y: y}, 1, shorten(r.name(community), plainText, gutter-4))
				p.text(labelText, vg.Point{X: end + 3, Y: y}, 0, english.Sprintf("%d", r.sizes[community]))
			}
		},
	}
}

func (r *ranking) sizeCurve() *Figure {
	var points plotter.XYs
	for place, community := range r.order {
		if place+1 == len(r.order) || r.sizes[r.order[place+1]] < r.sizes[community] {
			points = append(points, plotter.XY{X: float64(r.sizes[community]), Y: float64(place + 1)})
		}
	}
	return panels(1, func(_ int, p page) chart {
		c := p.newChart("Members", "Communities at least this large")
		c.add(points, func(p page, at func(x, y float64) vg.Point) {
			for _, point := range points {
				p.mark(0, at(point.X, point.Y), 1.6)
			}
		})
		logarithmic(&c.X)
		logarithmic(&c.Y)
		return c
	})
}

// Memberships draws how many nodes are in no community, in one, in two and so on.
func Memberships(c *cover.Cover) (*Figure, error) {
	if len(c.Communities) == 0 {
		return nil, errNoCommunities
	}
	most, several := 0, 0
	for v := range int32(c.Nodes()) {
		if most = max(most, len(c.Of(v))); len(c.Of(v)) > 1 {
			several++
		}
	}
	figure := panels(1, func(_ int, p page) chart {
		last := min(max(most, 2), int(p.Size().X/36)-2) // the last bar takes the rest
		bars, ticks := make(plotter.XYs, last+1), make(plot.ConstantTicks, last+1)
		for i := range bars {
			bars[i].X, ticks[i] = float64(i), plot.Tick{Value: float64(i), Label: strconv.Itoa(i)}
		}
		if last < most {
			ticks[last].Label += "+"
		}
		for v := range int32(c.Nodes()) {
			bars[min(last, len(c.Of(v)))].Y++
		}
		if bars[0].Y == 0 {
			bars, ticks = bars[1:], ticks[1:]
		}
		chart := p.newChart("Communities that a node is in", "Nodes")
		chart.add(bars, func(p page, at func(x, y float64) vg.Point) {
			for _, bar := range bars {
				ink := p.ink(0)
				if bar.X == 0 {
					ink = p.ink(noLook)
				}
				p.fill(ink, vg.Rectangle{Min: at(bar.X-0.38, 0), Max: at(bar.X+0.38, bar.Y)}.Path())
				p.text(labelText, at(bar.X, bar.Y).Add(vg.Point{Y: 5}), 0.5, english.Sprintf("%.0f", bar.Y))
			}
		})
		chart.X.Min, chart.X.Max, chart.X.Tick.Marker, chart.X.Padding = bars[0].X-0.5, float64(last)+0.5, ticks, 0
		chart.Y.Min, chart.Y.Max, chart.Y.Tick.Marker = 0, chart.Y.Max*1.1, roundTicks{whole: true}
		return chart
	})
	figure.Note = english.Sprintf("%d of %d nodes are in several communities; the most is %d.", several, c.Nodes(), most)
	return figure, nil
}
