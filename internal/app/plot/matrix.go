package plot

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/palette"
)

// maxCells is how many rows a matrix has before each stands for several nodes.
const maxCells = 500

// Matrix draws the adjacency matrix with each community's nodes together,
// largest community first. A node counts in its strongest, and one in none is
// left out. If inner is not nil, its communities order and outline the nodes
// within those of outer.
func Matrix(g *graph.Graph, outer, inner *cover.Cover) (*Figure, error) {
	m := &adjacency{outer: rank(cover.FromLabels(outer.Labels(), outer.Names)), order: outer.Assigned()}
	if len(m.outer.order) == 0 {
		return nil, errNoCommunities
	}
	figure := &Figure{body: m.draw, height: func(width vg.Length) vg.Length { return width - m.gutter(width) }}
	figure.legend = []entry{outlineEntry(english.Count(len(m.outer.order), "community"), outerLine)}
	if inner != nil {
		m.inner = rank(cover.FromLabels(inner.Labels(), inner.Names))
		figure.legend = append(figure.legend, outlineEntry("finer communities", innerLine))
	}
	m.cells = min(len(m.order), maxCells)
	m.sortNodes(g)
	figure.Note = english.Sprintf("%d nodes and %d links.", len(m.order), m.count(g))
	if left := g.Nodes() - len(m.order); left > 0 {
		figure.Note += english.Sprintf(" Nodes in no community, left out: %d.", left)
	}
	if len(m.order) >= 2*m.cells {
		figure.Note += english.Sprintf(" A cell is about %.0f nodes a side, and the darker the more links it holds.", float64(len(m.order))/float64(m.cells))
	}
	return figure, nil
}

type adjacency struct {
	outer, inner *ranking
	order        []int32 // the node in each row
	cells        int
	links        []float64 // how many are in each cell
}

func (m *adjacency) innerLook(v int32) look {
	if m.inner == nil {
		return noLook
	}
	return m.inner.lookOf(v)
}

func (m *adjacency) sortNodes(g *graph.Graph) {
	keys := make([]uint64, g.Nodes())
	for v := range int32(len(keys)) {
		keys[v] = uint64(uint32(m.outer.lookOf(v)))<<32 | uint64(uint32(m.innerLook(v))) // noLook sorts last
	}
	slices.SortFunc(m.order, func(u, v int32) int {
		return cmp.Or(cmp.Compare(keys[u], keys[v]), g.Degree(v)-g.Degree(u), cmp.Compare(u, v))
	})
}

func (m *adjacency) count(g *graph.Graph) (drawn int) {
	cellOf := slices.Repeat([]int{-1}, g.Nodes())
	for row, v := range m.order {
		cellOf[v] = row * m.cells / len(m.order)
	}
	m.links = make([]float64, m.cells*m.cells)
	for link := range g.All() {
		if i, j := cellOf[link.Source], cellOf[link.Target]; i >= 0 && j >= 0 {
			m.links[i*m.cells+j]++
			m.links[j*m.cells+i]++
			drawn++
		}
	}
	return drawn
}

// picture has several pixels to a cell, so that viewers do not blur it.
func (m *adjacency) picture(grey bool) image.Image {
	sorted := slices.DeleteFunc(slices.Clone(m.links), func(count float64) bool { return count == 0 })
	slices.Sort(sorted)
	// A lone link must show in a sparse matrix, and not fog a full one.
	faintest, full := 0.05+0.65*math.Pow(1-float64(len(sorted))/float64(len(m.links)), 8), 1.0
	if len(sorted) > 0 {
		full = sorted[len(sorted)*995/1000]
	}
	zoom := max(3, 1500/m.cells)
	picture := image.NewRGBA(image.Rect(0, 0, m.cells*zoom, m.cells*zoom))
	lookAt := func(cell int) look { return m.outer.lookOf(m.order[(2*cell+1)*len(m.order)/(2*m.cells)]) }
	for at, count := range m.links {
		i, j, ink := at/m.cells, at%m.cells, tone(0x60)
		if l := lookAt(i); l == lookAt(j) {
			if ink = palette.Colour(int(l)); grey {
				ink = black
			}
		}
		share := min(count, 1)
		if count > 0 && count < full {
			share = faintest + (1-faintest)*math.Log(count)/math.Log(full)
		}
		shade := color.RGBA(tint(ink, share))
		for pixel := range zoom * zoom {
			picture.SetRGBA(j*zoom+pixel%zoom, i*zoom+pixel/zoom, shade)
		}
	}
	return picture
}

// gutter is the room for the communities' names.
func (m *adjacency) gutter(width vg.Length) (room vg.Length) {
	for _, community := range list.First(m.outer.order, 60) {
		room = max(room, measure(m.outer.name(community), labelText)+4)
	}
	return min(room, width/4)
}

const outerLine, innerLine vg.Length = 0.7, 0.25

func outlineEntry(label string, width vg.Length) entry {
	return entry{label, func(p page, at vg.Point) { p.stroke(black, width, box(at, 7, 7).Path()) }}
}

func (m *adjacency) draw(p page) {
	gutter := m.gutter(p.Size().X)
	p = p.crop(gutter, 0, 0, 0)
	p.DrawImage(p.Rectangle, m.picture(p.Grey))
	p.stroke(tone(0x90), 0.4, p.Path())
	// outline frames each run of rows with the same two looks that is large enough to see.
	outline := func(width vg.Length, within func(int32) look, then func(look, vg.Rectangle)) {
		for lo, hi := 0, 0; lo < len(m.order); lo = hi {
			first := m.order[lo]
			for hi < len(m.order) && m.outer.lookOf(m.order[hi]) == m.outer.lookOf(first) && within(m.order[hi]) == within(first) {
				hi++
			}
			from, to := float64(lo)/float64(len(m.order)), float64(hi)/float64(len(m.order))
			block := vg.Rectangle{Min: vg.Point{X: p.X(from), Y: p.Y(1 - to)}, Max: vg.Point{X: p.X(to), Y: p.Y(1 - from)}}
			if within(first) != noLook && block.Size().X > 1.5 {
				p.stroke(black, min(width, block.Size().X/12), block.Path())
				then(within(first), block)
			}
		}
	}
	outline(innerLine, m.innerLook, func(look, vg.Rectangle) {})
	outline(outerLine, m.outer.lookOf, func(l look, block vg.Rectangle) {
		if block.Size().Y >= labelText.size {
			at := vg.Point{X: p.Min.X - 3, Y: (block.Min.Y + block.Max.Y) / 2}
			p.text(labelText, at, 1, shorten(m.outer.name(m.outer.order[l]), labelText, gutter-3))
		}
	})
}
