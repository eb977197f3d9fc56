// Package arrays reads numbered nodes from NumPy, Matrix Market and Open Graph
// Benchmark files.
package arrays

import (
	"fmt"
	"math"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/npy"
	"github.com/kith/kith/internal/reading/text"
)

// ReadNPY reads an array of links, or a square matrix.
func ReadNPY(r *reading.Reader, files reading.Sources) error {
	f, err := text.Open(files.Graph)
	if err != nil {
		return err
	}
	defer f.Close()
	a, err := npy.Read(f, r.Space)
	if err != nil {
		return text.Plain(f.Name, err)
	}
	if len(a.Shape) == 2 && a.Shape[0] == a.Shape[1] && a.Shape[0] > 2 && !a.IsText() {
		if m := denseEntries(r, a); a.Shape[0] > 3 || m.Imbalance == 0 {
			return links.AddAdjacency(r, f.Name, m, links.CountFrom(0))
		}
	}
	p := links.NewPairs(r, f.Name, nil, false)
	r.CountRepeats()
	defer p.Finish()
	if err := eachPair(a, func(_, source, target, weight int) error {
		cell := ""
		if weight >= 0 {
			cell = a.Text(weight)
		}
		_, err := p.Add(a.Text(source), a.Text(target), cell, links.Unstated)
		return err
	}); err != nil {
		return text.Plain(f.Name, err)
	}
	return nil
}

// eachPair visits an array with a link in each row, or in each column as PyTorch
// Geometric has it. It gives the link's number and its elements' positions; that
// of the weight is -1 if there is none.
func eachPair(a *npy.Array, visit func(link, source, target, weight int) error) error {
	if len(a.Shape) != 2 || a.Shape[0] != 2 && a.Shape[1] != 2 && a.Shape[1] != 3 {
		return fmt.Errorf("an array of shape %v is neither a list of links nor a square matrix; give features with --features", a.Shape)
	}
	byColumn := a.Shape[0] == 2 && a.Shape[1] != 2
	links, at := a.Shape[0], a.Index
	if byColumn {
		links, at = a.Shape[1], func(link, end int) int { return a.Index(end, link) }
	}
	for i := range links {
		weight := -1
		if !byColumn && a.Shape[1] == 3 {
			weight = at(i, 2)
		}
		if a.Kind == 'f' && (isFraction(a.Number(at(i, 0))) || isFraction(a.Number(at(i, 1)))) {
			return fmt.Errorf("link %d: its ends are not whole numbers; give features with --features", i)
		}
		if err := visit(i, at(i, 0), at(i, 1), weight); err != nil {
			return fmt.Errorf("link %d: %w", i, err)
		}
	}
	return nil
}

func isFraction(x float64) bool { return x != math.Trunc(x) && !math.IsNaN(x) }

// denseEntries reads NaN as it does 0.
func denseEntries(r *reading.Reader, a *npy.Array) *links.Matrix {
	m := links.NewMatrix(r, a.Shape[0], a.Shape[1])
	for row := 0; row < m.Rows && m.Cols > 0; row++ {
		for col := range m.Cols {
			if x := a.Number(a.Index(row, col)); !math.IsNaN(x) {
				m.Add(int32(row), int32(col), x)
			}
		}
	}
	return m
}
