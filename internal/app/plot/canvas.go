package plot

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"io"
	"strings"
	"sync"
	"time"
	"unicode"

	"codeberg.org/go-pdf/fpdf"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Extensions name the formats that a figure can be written in.
var Extensions = []string{".svg", ".png", ".pdf"}

// maxPixels keeps a PNG within a few hundred megabytes while it is drawn.
const maxPixels = 50e6

func newCanvas(extension string, style Style, height vg.Length) (vg.CanvasWriterTo, error) {
	switch extension {
	case ".svg":
		return svgCanvas{vgsvg.New(style.Width, height)}, nil
	case ".png":
		if dpi := float64(style.DPI); style.Width.Dots(dpi)*height.Dots(dpi) > maxPixels {
			return nil, fmt.Errorf("the PNG would have over %.0f million pixels; lower its width or resolution", maxPixels/1e6)
		}
		return pngCanvas{vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(style.Width, height), vgimg.UseDPI(style.DPI))}}, nil
	case ".pdf":
		makePDFsRepeatable()
		return pdfCanvas{vgpdf.New(style.Width, height)}, nil
	}
	return nil, fmt.Errorf("a figure is one of %s, not %q", strings.Join(Extensions, ", "), extension)
}

type svgCanvas struct{ *vgsvg.Canvas }

// WriteTo names stand-ins for the font, which have its widths, and corrects
// the type that vgsvg gives its images. Users' text cannot match either
// pattern, since its quotation marks are escaped.
func (c svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var svg bytes.Buffer
	if _, err := c.Canvas.WriteTo(&svg); err != nil {
		return 0, err
	}
	n, err := strings.NewReplacer(
		`"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
		`"data:image/jpg;`, `"data:image/png;`,
	).WriteString(w, svg.String())
	return int64(n), err
}

type pngCanvas struct{ vgimg.PngCanvas }

// FillString draws outlines, since vgimg kerns as if all text had one size.
func (c pngCanvas) FillString(face font.Face, at vg.Point, s string) { c.Fill(outlines(face, at, s)) }

var makePDFsRepeatable = sync.OnceFunc(func() {
	fpdf.SetDefaultCatalogSort(true)
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
})

// pdfCanvas mends what vgpdf draws wrongly.
type pdfCanvas struct{ *vgpdf.Canvas }

// SetColor undoes the multiplication by alpha, which vgpdf leaves in.
func (c pdfCanvas) SetColor(ink color.Color) {
	c.Canvas.SetColor(color.RGBA(color.NRGBAModel.Convert(ink).(color.NRGBA)))
}

// DrawImage turns the image over, since vgpdf's page is upside down.
func (c pdfCanvas) DrawImage(frame vg.Rectangle, picture image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: frame.Min.Y + frame.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(frame, picture)
}

// FillString draws outlines for italics, which vgpdf refuses, and for text
// beyond ASCII, which it garbles.
func (c pdfCanvas) FillString(face font.Face, at vg.Point, s string) {
	if face.Font.Style == xfont.StyleNormal && !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }) {
		c.Canvas.FillString(face, at, s)
		return
	}
	c.Fill(outlines(face, at, s))
}

func outlines(face font.Face, at vg.Point, s string) (path vg.Path) {
	em := fixed.Int26_6(face.Face.UnitsPerEm())
	point := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: vg.Length(-p.Y)}.Scale(face.Font.Size / vg.Length(em)))
	}
	for _, r := range s {
		glyph, _ := face.Face.GlyphIndex(nil, r) // the font is built in and whole
		segments, _ := face.Face.LoadGlyph(nil, glyph, em, nil)
		for _, segment := range segments {
			switch to := segment.Args; segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(point(to[0]))
			case sfnt.SegmentOpLineTo:
				path.Line(point(to[0]))
			default: // TrueType has no cubic curves
				from, control, end := path[len(path)-1].Pos, point(to[0]), point(to[1])
				path.CubeTo(between(from, control, 2.0/3), between(end, control, 2.0/3), end)
			}
		}
		at.X += face.Width(string(r))
	}
	return path
}
