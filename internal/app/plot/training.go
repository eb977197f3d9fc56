package plot

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
)

// Run is the course of one training, an entry for each epoch.
type Run struct {
	Name     string
	Loss     []float64
	Accuracy []float64 // NaN where it was not measured
}

// Training draws loss by epoch and, where it was measured, accuracy.
func Training(runs []Run) *Figure {
	count := 1
	if slices.ContainsFunc(runs, func(r Run) bool { return len(byEpoch(r.Accuracy)) > 0 }) {
		count++
	}
	figure := panels(count, func(panel int, p page) chart {
		c := p.newChart("Epoch", []string{"Training loss", "Accuracy on held-back nodes"}[panel])
		for i, run := range runs {
			c.curve(look(i), byEpoch([][]float64{run.Loss, run.Accuracy}[panel]))
			c.X.Max = max(c.X.Max, float64(len(run.Loss)))
		}
		c.X.Min, c.X.Tick.Marker = 0, roundTicks{whole: true}
		if c.Y.Min, c.Y.Max = max(0, c.Y.Min-0.01), c.Y.Max+0.01; panel == 0 {
			c.Y.Min = 0
		}
		return c
	})
	for i := 0; len(runs) > 1 && i < len(runs); i++ {
		figure.legend = append(figure.legend, curveEntry(runs[i].Name, look(i)))
	}
	return figure
}

func byEpoch(values []float64) (points plotter.XYs) {
	for i, y := range values {
		if !math.IsNaN(y) && !math.IsInf(y, 0) {
			points = append(points, plotter.XY{X: float64(i + 1), Y: y})
		}
	}
	return points
}
