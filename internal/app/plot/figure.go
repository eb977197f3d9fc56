// Package plot draws communities, embeddings and training runs as figures for
// a paper. However large the data, what a figure draws is capped.
package plot

import (
	"cmp"
	"io"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Style is how a figure is put on the page. The zero value is the default.
type Style struct {
	Width vg.Length // default 160 mm; text keeps its size at any width
	DPI   int       // of a PNG; default 300
	Grey  bool      // tell things apart by tone, shape and dashes alone
	Title string
}

// Figure is ready to be written in any format and style.
type Figure struct {
	// Note says what a reader of the figure should know, such as what it leaves out.
	Note string

	height func(width vg.Length) vg.Length // of the body
	body   func(page)
	legend []entry
}

// entry is one item of a legend.
type entry struct {
	label  string
	symbol func(p page, at vg.Point)
}

// page is the part of a figure being drawn.
type page struct {
	draw.Canvas
	Style
}

const (
	margin     vg.Length = 4
	lineHeight vg.Length = 11
	symbolRoom vg.Length = 16
)

// Write renders f in the format of one of [Extensions]. The same figure gives the same bytes.
func (f *Figure) Write(w io.Writer, extension string, style Style) error {
	style.Width, style.DPI = cmp.Or(style.Width, 160*vg.Millimeter), cmp.Or(style.DPI, 300)
	width := style.Width - 2*margin
	title, note := wrap(style.Title, titleText, width), wrap(f.Note, noteText, width)
	spots, legendHeight := flow(f.legend, width)
	above, below := 1.4*lineHeight*vg.Length(len(title)), legendHeight+lineHeight*vg.Length(len(note))
	canvas, err := newCanvas(extension, style, 2*margin+above+f.height(width)+below)
	if err != nil {
		return err
	}
	p := page{draw.New(canvas), style}
	p.fill(white, p.Path())
	p = p.crop(margin, margin, margin, margin)

	f.body(p.crop(0, 0, below, above))
	for i, line := range title {
		p.text(titleText, vg.Point{X: p.Center().X, Y: p.Max.Y - 1.4*lineHeight*(vg.Length(i)+0.4)}, 0.5, line)
	}
	for i, e := range f.legend {
		at := spots[i].Add(vg.Point{X: p.Min.X, Y: p.Min.Y + below})
		e.symbol(p, at.Add(vg.Point{X: symbolRoom/2 - 1}))
		p.text(plainText, at.Add(vg.Point{X: symbolRoom}), 0, shorten(e.label, plainText, width-symbolRoom))
	}
	for i, line := range note {
		p.text(noteText, vg.Point{X: p.Center().X, Y: p.Min.Y + lineHeight*(vg.Length(len(note)-i)-0.6)}, 0.5, line)
	}
	_, err = canvas.WriteTo(w)
	return err
}

// flow sets a legend in centred rows of about equal length. It gives each
// entry's left middle, from the legend's top left corner.
func flow(legend []entry, width vg.Length) (spots []vg.Point, height vg.Length) {
	const gap = 8
	if len(legend) == 0 {
		return nil, 0
	}
	rows := func(limit vg.Length) (spots []vg.Point) {
		at, first := vg.Point{Y: -lineHeight}, 0
		endRow := func() {
			for ; first < len(spots); first++ {
				spots[first].X += (width - at.X + gap) / 2
			}
			at = vg.Point{Y: at.Y - lineHeight}
		}
		for _, e := range legend {
			length := min(width, symbolRoom+measure(e.label, plainText))
			if at.X > 0 && at.X+length > limit {
				endRow()
			}
			spots = append(spots, at)
			at.X += length + gap
		}
		endRow()
		return spots
	}
	spots = rows(width)
	last := len(legend) - 1
	for limit := width; limit > width/2 && rows(limit)[last].Y == spots[last].Y; limit -= gap {
		spots = rows(limit)
	}
	return spots, lineHeight*0.6 - spots[last].Y
}

func (p page) crop(left, right, bottom, top vg.Length) page {
	return page{draw.Crop(p.Canvas, left, -right, bottom, -top), p.Style}
}
