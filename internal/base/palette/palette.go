// Package palette gives communities the same colours in figures, the explorer
// and exported files. Number them largest or first-ranked first, since the
// early colours are the easiest to tell apart.
package palette

import (
	"fmt"
	"image/color"
)

// colours starts with six of Okabe and Ito's. Each later one is as far as can
// be, in Oklab, from those before it and from the grey, with normal sight and
// with simulated protanopia and deuteranopia.
var colours = [...]uint32{
	0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00,
	0x962662, 0x785200, 0x80e187, 0x8778e8, 0x623ca5, 0xf8bce8,
	0x8e6280, 0x87b470, 0xdad22d, 0x005a78, 0xbc3c4b, 0x447044,
	0x4b8e00, 0xf087da, 0x5a62d2, 0xe15a69, 0x9e449e, 0xff8e8e,
}

const grey = 0xb4b4b4

// Size is how many colours there are before they repeat.
const Size = len(colours)

// Colour is community i's colour on a light page, or grey if i is negative.
func Colour(i int) color.NRGBA {
	rgb := uint32(grey)
	if i >= 0 {
		rgb = colours[i%Size]
	}
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

// Hex is [Colour] as #rrggbb.
func Hex(i int) string { return hex(Colour(i)) }

// HexOnDark is [Hex] for a dark page: the same hue, with the darkest colours
// brightened and the grey dimmed.
func HexOnDark(i int) string {
	if i < 0 {
		return "#6e6e6e"
	}
	c := Colour(i)
	lift := max(0, 125-(3*int(c.R)+6*int(c.G)+int(c.B))/10) / 2
	brighter := func(x uint8) uint8 { return uint8(min(0xff, int(x)+lift)) }
	return hex(color.NRGBA{R: brighter(c.R), G: brighter(c.G), B: brighter(c.B)})
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
