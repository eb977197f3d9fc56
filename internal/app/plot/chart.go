package plot

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/kith/kith/internal/base/english"
)

// chart is a pair of axes in the figures' own lettering.
type chart struct {
	*plot.Plot
	style Style
}

func (p page) newChart(x, y string) chart {
	c := chart{plot.New(), p.Style}
	c.BackgroundColor = nil
	c.X.Label.Text, c.Y.Label.Text = shorten(x, plainText, 200), shorten(y, plainText, 200)
	for _, axis := range []*plot.Axis{&c.X, &c.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = plainText.font(), labelText.font()
		axis.Label.Padding, axis.Padding, axis.Tick.Length, axis.Tick.Marker = 3, 4, 3.5, roundTicks{}
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color, grid.Horizontal.Width = nil, tone(0xe4), 0.4
	c.Add(grid)
	return c
}

// layer draws on a chart, given the place on the page of each pair of values.
type layer func(p page, at func(x, y float64) vg.Point)

type plotterFunc func(draw.Canvas, *plot.Plot)

func (f plotterFunc) Plot(c draw.Canvas, p *plot.Plot) { f(c, p) }

// add stretches the axes to hold some points, and draws a layer.
func (c chart) add(points plotter.XYs, l layer) {
	for _, point := range points {
		c.X.Min, c.X.Max = min(c.X.Min, point.X), max(c.X.Max, point.X)
		c.Y.Min, c.Y.Max = min(c.Y.Min, point.Y), max(c.Y.Max, point.Y)
	}
	c.Add(plotterFunc(func(canvas draw.Canvas, axes *plot.Plot) {
		toX, toY := axes.Transforms(&canvas)
		l(page{canvas, c.style}, func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(y)} })
	}))
}

func (c chart) drawOn(p page) { c.Draw(p.crop(0, 4, 2, 4).Canvas) }

// curve joins points, and marks them if they are few.
func (c chart) curve(l look, points plotter.XYs) {
	c.add(points, func(p page, at func(x, y float64) vg.Point) {
		var corners []vg.Point
		for _, point := range evenly(points, 2000) {
			corners = append(corners, at(point.X, point.Y))
		}
		if len(corners) > 1 {
			p.trace(l, corners...)
		}
		for i := 0; len(corners) <= 30 && i < len(corners); i++ {
			p.mark(l, corners[i], 2.2)
		}
	})
}

func (p page) trace(l look, corners ...vg.Point) {
	if p.Grey {
		p.SetLineDash([][]vg.Length{nil, {4, 1.5}, {1.2, 1.2}, {5, 1.2, 1.2, 1.2}}[l%4], 0)
	}
	p.stroke(p.ink(l), 1.1, line(corners...))
	p.SetLineDash(nil, 0)
}

func curveEntry(label string, l look) entry {
	return entry{label, func(p page, at vg.Point) {
		p.trace(l, around(at, 6.5, 0), around(at, 6.5, 0.5))
		p.mark(l, at, 2.2)
	}}
}

// panels is a figure of several charts, side by side where there is room.
func panels(count int, fill func(i int, p page) chart) *Figure {
	columns := func(width vg.Length) int {
		fit := max(1, min(count, int(width/140)))
		rows := (count + fit - 1) / fit
		return (count + rows - 1) / rows
	}
	rows := func(width vg.Length) int { return (count + columns(width) - 1) / columns(width) }
	return &Figure{
		height: func(width vg.Length) vg.Length {
			each := width / vg.Length(columns(width))
			return vg.Length(rows(width)) * max(each*0.55, min(each*0.8, 170))
		},
		body: func(p page) {
			tiles := draw.Tiles{Cols: columns(p.Size().X), Rows: rows(p.Size().X), PadX: 8, PadY: 4}
			for i := range count {
				tile := page{tiles.At(p.Canvas, i%tiles.Cols, i/tiles.Cols), p.Style}
				fill(i, tile).drawOn(tile)
			}
		},
	}
}

// roundTicks marks an axis at steps of 1, 2 or 5 times a power of ten.
type roundTicks struct{ whole bool }

func (r roundTicks) Ticks(lo, hi float64) (ticks []plot.Tick) {
	power := math.Floor(math.Log10((hi - lo) / 7))
	step := math.Pow(10, power)
	for _, factor := range []float64{2, 2.5, 2} {
		if (hi-lo)/step > 7 {
			step *= factor
		}
	}
	if r.whole {
		step = max(step, 1)
	}
	format := "%." + strconv.Itoa(max(0, -int(math.Floor(math.Log10(step)+1e-9)))) + "f"
	for i := math.Ceil(lo/step - 1e-9); i <= hi/step+1e-9 && len(ticks) < 10; i++ {
		ticks = append(ticks, plot.Tick{Value: max(lo, min(hi, i*step)), Label: english.Sprintf(format, i*step+0)})
	}
	return ticks
}

// logarithmic gives an axis of counts a log scale between round numbers.
func logarithmic(axis *plot.Axis) {
	var ticks plot.ConstantTicks
	labelAll := axis.Max/axis.Min < 300
	lo, hi := 1.0, 0.0
	for decade := 1.0; hi == 0; decade *= 10 {
		for digit := 1.0; digit < 10 && hi == 0; digit++ {
			tick, round := plot.Tick{Value: digit * decade}, digit == 1 || digit == 2 || digit == 5
			if digit == 1 || round && labelAll {
				tick.Label = english.Sprintf("%.0f", tick.Value)
			}
			if round && tick.Value <= axis.Min {
				lo, ticks = tick.Value, nil
			} else if round && tick.Value >= axis.Max {
				hi = tick.Value
			}
			ticks = append(ticks, tick)
		}
	}
	axis.Min, axis.Max, axis.Scale, axis.Tick.Marker = lo, hi, plot.LogScale{}, ticks
}
