package plot

import (
	"image/color"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// lettering is a font and an ink.
type lettering struct {
	size   vg.Length
	italic bool
	ink    color.Color
}

var (
	titleText  = lettering{size: 10, ink: black}
	plainText  = lettering{size: 8, ink: black}
	noteText   = lettering{size: 7, ink: tone(0x55)}
	labelText  = lettering{size: 7, ink: black}
	bridgeText = lettering{size: 7, italic: true, ink: black}
)

func (l lettering) font() font.Font {
	f := font.Font{Typeface: "Liberation", Variant: "Sans", Size: l.size}
	if l.italic {
		f.Style = xfont.StyleItalic
	}
	return f
}

// clean makes users' text one line of characters that XML allows.
func clean(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, s)
}

// measure is the width of s, unkerned. A character that the font lacks gets over an em,
// which a browser may need for it.
func measure(s string, l lettering) (width vg.Length) {
	face := font.DefaultCache.Lookup(l.font(), l.size)
	for _, r := range clean(s) {
		if glyph, _ := face.Face.GlyphIndex(nil, r); glyph == 0 {
			width += l.size * 1.2
		} else {
			width += face.Width(string(r))
		}
	}
	return width
}

// shorten cuts s to fit a width.
func shorten(s string, l lettering, width vg.Length) string {
	runes := []rune(clean(s))
	if len(runes) < 300 && measure(s, l) <= width {
		return string(runes)
	}
	for runes = runes[:min(len(runes), 300)]; len(runes) > 1 && measure(string(runes)+"...", l) > width; {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + "..."
}

func wrap(s string, l lettering, width vg.Length) (lines []string) {
	for _, word := range strings.Fields(s) {
		if last := len(lines) - 1; last >= 0 && measure(lines[last]+" "+word, l) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, shorten(word, l, width))
		}
	}
	return lines
}

// text writes s with its middle height at a point. An align of 0 starts it
// there, 0.5 centres it and 1 ends it there.
func (p page) text(l lettering, at vg.Point, align vg.Length, s string) {
	p.SetColor(l.ink)
	p.FillString(font.DefaultCache.Lookup(l.font(), l.size), vg.Point{X: at.X - align*measure(s, l), Y: at.Y - 0.34*l.size}, clean(s))
}
