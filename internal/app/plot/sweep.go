package plot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/internal/base/list"
)

// Sweep draws a table of runs. The result is the column named accuracy, or
// else the last; those before it are settings, and those after are ignored.
//
// One varied setting gives a curve, and two give a curve for each value of the
// one with fewer; runs with the same settings are averaged. More give a panel
// each, with every run as a dot and a curve through the best.
func Sweep(header []string, rows [][]string) (*Figure, error) {
	if len(header) < 2 || len(rows) == 0 {
		return nil, errors.New("a sweep needs a header of settings and then a result, and a row for each run")
	}
	result := slices.IndexFunc(header, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), "accuracy") })
	if result < 1 {
		result = len(header) - 1
	}
	s := sweep{name: header[result]}
	for i, row := range rows {
		if len(row) <= result {
			return nil, fmt.Errorf("run %d has no %s", i+1, s.name)
		}
		value, ok := number(row[result])
		if !ok {
			return nil, fmt.Errorf("run %d: %s %q is not a number", i+1, s.name, row[result])
		}
		s.results = append(s.results, value)
	}
	for column := range result {
		if setting := newSetting(header[column], rows, column); len(setting.values) > 1 {
			s.varied = append(s.varied, setting)
		}
	}
	if len(s.varied) == 0 {
		s.varied = []setting{newSetting(header[0], rows, 0)}
	}
	if len(s.varied) > 12 {
		return nil, fmt.Errorf("%d settings vary, and a sweep shows at most 12", len(s.varied))
	}
	if len(s.varied) == 1 || len(s.varied) == 2 && min(len(s.varied[0].values), len(s.varied[1].values)) <= distinct {
		return s.curves(), nil
	}
	return s.bests(), nil
}

func number(cell string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.TrimSpace(cell), 64)
	return x, err == nil && math.Abs(x) < 1e100
}

type sweep struct {
	name    string
	results []float64
	varied  []setting
}

// setting is one column of a sweep.
type setting struct {
	name   string
	values []string
	places []float64 // of the values along an axis
	of     []int     // each run's value
}

// newSetting puts numbers in order, and to scale unless that would crowd them,
// as it does a list such as 0.001, 0.01, 0.1.
func newSetting(name string, rows [][]string, column int) setting {
	s := setting{name: name}
	index, numeric := map[string]int{}, true
	for _, row := range rows {
		if _, seen := index[row[column]]; !seen {
			index[row[column]], s.values = 0, append(s.values, row[column])
			_, ok := number(row[column])
			numeric = numeric && ok
		}
	}
	value := func(cell string) float64 { x, _ := number(cell); return x }
	toScale := numeric && len(s.values) > 1
	if numeric {
		slices.SortStableFunc(s.values, func(a, b string) int { return cmp.Compare(value(a), value(b)) })
		span := value(s.values[len(s.values)-1]) - value(s.values[0])
		for i := 1; i < len(s.values); i++ {
			toScale = toScale && value(s.values[i])-value(s.values[i-1]) > span/float64(3*len(s.values))
		}
	}
	for i, cell := range s.values {
		index[cell], s.places = i, append(s.places, float64(i))
		if toScale {
			s.places[i] = value(cell)
		}
	}
	for _, row := range rows {
		s.of = append(s.of, index[row[column]])
	}
	return s
}

// chartAlong makes axes with a tick for each value, named where there is room.
func (s *sweep) chartAlong(x setting, p page) chart {
	c := p.newChart(x.name, s.name)
	span := max(x.places[len(x.places)-1]-x.places[0], 1e-100)
	var ticks plot.ConstantTicks
	free := vg.Length(math.Inf(-1))
	for i, value := range x.values {
		tick := plot.Tick{Value: x.places[i], Label: shorten(value, labelText, 50)}
		at, half := vg.Length((tick.Value-x.places[0])/span)*(p.Size().X-55), measure(tick.Label, labelText)/2+1.5
		if at-half >= free {
			free, ticks = at+half, append(ticks, tick)
		}
	}
	c.X.Tick.Marker = ticks
	pad := max(0.005, (slices.Max(s.results)-slices.Min(s.results))/25, math.Abs(s.results[0])/1000)
	c.Y.Min, c.Y.Max = slices.Min(s.results)-pad, slices.Max(s.results)+pad
	return c
}

// reduce sums up the chosen runs' results at each value of x.
func (s *sweep) reduce(x setting, chosen func(run int) bool, summary func([]float64) float64) (points plotter.XYs) {
	results := make([][]float64, len(x.values))
	for run, result := range s.results {
		if chosen(run) {
			results[x.of[run]] = append(results[x.of[run]], result)
		}
	}
	for i, at := range results {
		if len(at) > 0 {
			points = append(points, plotter.XY{X: x.places[i], Y: summary(at)})
		}
	}
	return points
}

func mean(values []float64) float64 { return floats.Sum(values) / float64(len(values)) }

func (s *sweep) curves() *Figure {
	x, by := s.varied[0], setting{values: []string{""}, of: make([]int, len(s.results))}
	if len(s.varied) == 2 {
		if by = s.varied[1]; len(by.values) > len(x.values) {
			x, by = by, x
		}
	}
	figure := panels(1, func(_ int, p page) chart {
		c := s.chartAlong(x, p)
		for i := range by.values {
			c.curve(look(i), s.reduce(x, func(run int) bool { return by.of[run] == i }, mean))
		}
		return c
	})
	for i := 0; len(by.values) > 1 && i < len(by.values); i++ {
		label := by.values[i]
		if _, bare := number(label); bare {
			label = by.name + " " + label
		}
		figure.legend = append(figure.legend, curveEntry(label, look(i)))
	}
	return figure
}

func (s *sweep) bests() *Figure {
	figure := panels(len(s.varied), func(i int, p page) chart {
		x := s.varied[i]
		c := s.chartAlong(x, p)
		c.add(nil, func(p page, at func(x, y float64) vg.Point) {
			for _, run := range evenly(list.Indices[int32](len(s.results)), 2000) {
				p.mark(noLook, at(x.places[x.of[run]], s.results[run]), 1.6)
			}
		})
		c.curve(0, s.reduce(x, func(int) bool { return true }, slices.Max))
		return c
	})
	figure.legend = []entry{curveEntry("best run", 0), markEntry("each run", noLook)}
	return figure
}
