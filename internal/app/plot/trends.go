package plot

import (
	"errors"
	"fmt"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/trends"
)

// MaxTrends is the most communities that [Trends] draws.
const MaxTrends = 60

// Trends draws a panel of bars for each of the most active communities, all on one scale.
func Trends(r *trends.Trends, most int, share bool) (*Figure, error) {
	shown, active := r.MostActive(min(most, MaxTrends))
	if len(shown) == 0 {
		return nil, errors.New("nothing that has a date is in a community, so there is nothing to draw")
	}
	height := func(c trends.Community, period int) float64 {
		if share {
			return 100 * float64(c.Counts[period]) / float64(max(r.Totals[period], 1))
		}
		return float64(c.Counts[period])
	}
	top := 0.0
	for _, i := range shown {
		for period := range r.Periods {
			top = max(top, height(r.Communities[i], period))
		}
	}
	figure := panels(len(shown), func(panel int, p page) chart {
		community, c := r.Communities[shown[panel]], p.newChart("", "")
		ink := p.ink(look(shown[panel]))
		c.add(plotter.XYs{{X: float64(r.Starts[0]) - 0.5}, {X: float64(r.Last) + 0.5, Y: top}}, func(p page, at func(x, y float64) vg.Point) {
			for period, start := range r.Starts {
				const gap = 0.08 // of a period, on either side
				end := r.Last - (len(r.Starts)-1-period)*r.Period
				margin := gap * float64(end+1-start)
				p.fill(ink, vg.Rectangle{Min: at(float64(start)-0.5+margin, 0), Max: at(float64(end)+0.5-margin, height(community, period))}.Path())
			}
		})
		c.Title.Text = shorten(community.ID+" "+community.Name, plainText, p.Size().X-8) + "\n" + describeTrend(community, r.RecentFrom)
		c.Title.TextStyle.Font, c.Title.Padding = plainText.font(), 2
		c.X.Tick.Marker, c.Y.Tick.Marker = fewTicks{years: true}, fewTicks{}
		return c
	})
	figure.Note = r.Summary()
	if share {
		figure.Note += " Bars are percentages of each period's " + r.Noun + "s."
	}
	if r.RecentFrom != 0 {
		figure.Note += fmt.Sprintf(" Under each name is its share before %d, and since.", r.RecentFrom)
	}
	if active > len(shown) {
		figure.Note += english.Sprintf(" The %d most active of %d communities are shown.", len(shown), active)
	}
	return figure, nil
}

func describeTrend(c trends.Community, recentFrom int) string {
	if recentFrom == 0 {
		return " "
	}
	shares := fmt.Sprintf("%.0f%% to %.0f%%", 100*c.EarlierShare, 100*c.RecentShare)
	if c.Trend == trends.Steady {
		return shares
	}
	return string(c.Trend) + ": " + shares
}

// fewTicks suits a small panel. Years have no thousands separator.
type fewTicks struct{ years bool }

func (f fewTicks) Ticks(lo, hi float64) []plot.Tick {
	const most = 4
	ticks := roundTicks{whole: true}.Ticks(lo, hi)
	for i, tick := range ticks {
		if f.years {
			ticks[i].Label = strconv.Itoa(int(tick.Value))
		}
		if len(ticks) > most && i%2 == 1 {
			ticks[i].Label = ""
		}
	}
	return ticks
}
