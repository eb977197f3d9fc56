package plot

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/vg"
)

// ramp runs from dark blue through green to yellow, ever lighter, so that its order survives colour blindness.
var ramp = []color.NRGBA{{0x3b, 0x2a, 0x75, 0xff}, {0x2f, 0x68, 0x9b, 0xff}, {0x22, 0x9c, 0x8b, 0xff}, {0x7d, 0xc7, 0x55, 0xff}, {0xf2, 0xd9, 0x2a, 0xff}}

// yearScale colours by year.
type yearScale struct {
	first, last float64
	undated     bool // some year is NaN
}

// newYearScale spans the middle nine tenths of some years, so that a few early ones do not take up the colours.
func newYearScale(years []float64) yearScale {
	known := slices.DeleteFunc(slices.Sorted(slices.Values(years)), math.IsNaN)
	s := yearScale{undated: len(known) < len(years)}
	if len(known) > 0 {
		s.first = math.Floor(stat.Quantile(0.05, stat.Empirical, known, nil))
		s.last = max(s.first+1, math.Ceil(stat.Quantile(0.95, stat.Empirical, known, nil)))
	}
	return s
}

// mark draws a disc in its year's colour, or a ring if it has none, and gives that colour.
func (s yearScale) mark(p page, year float64, at vg.Point, radius vg.Length) color.NRGBA {
	if math.IsNaN(year) {
		p.mark(noLook, at, radius)
		return p.ink(noLook)
	}
	share := max(0, min(1, (year-s.first)/(s.last-s.first)))
	step := min(int(share*float64(len(ramp)-1)), len(ramp)-2)
	from, to, part := ramp[step], ramp[step+1], share*float64(len(ramp)-1)-float64(step)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + part*(float64(b)-float64(a))) }
	ink := color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
	if p.Grey {
		ink = tone(uint8(0x20 + share*0xb0))
	}
	p.fill(ink, sector(at, radius, 0, 1))
	return ink
}

func (s yearScale) legend() (entries []entry) {
	add := func(label string, year float64) {
		entries = append(entries, entry{label, func(p page, at vg.Point) { s.mark(p, year, at, 3.2) }})
	}
	if s.last > s.first {
		add(fmt.Sprintf("mean year %.0f or earlier", s.first), s.first)
		step := math.Ceil((s.last - s.first) / float64(len(ramp)-1))
		for year := s.first + step; year < s.last; year += step {
			add(fmt.Sprintf("%.0f", year), year)
		}
		add(fmt.Sprintf("%.0f or later", s.last), s.last)
	}
	if s.undated {
		add("undated", math.NaN())
	}
	return entries
}

// meanYears averages the known years of each of some sets of nodes.
func meanYears(years []float64, sets [][]int32) []float64 {
	means := make([]float64, len(sets))
	for i, nodes := range sets {
		count := 0.0
		for _, v := range nodes {
			if !math.IsNaN(years[v]) {
				means[i], count = means[i]+years[v], count+1
			}
		}
		means[i] /= count // NaN if there are none
	}
	return means
}
