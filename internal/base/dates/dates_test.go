package dates

import (
	"math"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	const midsummer = 2020.5 // 2 July of a leap year
	for _, c := range []struct {
		column   string // the first cell is the one checked
		want     float64
		doubtful bool
	}{
		{column: "2015|1999.0", want: 2015},
		{column: "2020-07-02T23:10:00+02:00", want: midsummer},
		{column: "2020-07-02 08:00", want: midsummer},
		{column: "Thu, 2 Jul 2020 08:00:00 -0700 (PDT)", want: midsummer},
		{column: "July 2, 2020", want: midsummer},
		{column: "02.07.2020", want: midsummer},
		{column: "2/7/2020|13/7/2020", want: midsummer},
		{column: "7/2/20 9:30 AM|7/13/20 9:30 AM", want: midsummer},
		{column: "7/2/2020", want: midsummer, doubtful: true},
		{column: "2020-01|2020", want: 2020},
		{column: "20200702", want: midsummer},
		{column: "20200702081500", want: midsummer},
		{column: "1593648000", want: midsummer},
		{column: "1593648000000|964982703000", want: midsummer},
		{column: "1593648000000000000", want: midsummer},
		{column: "44014", want: midsummer, doubtful: true},
		{column: "3|0|2500", want: 3, doubtful: true},
		{column: "0|2015", want: math.NaN()},
		{column: "2020-13-01", want: math.NaN()},
		{column: "soon", want: math.NaN()},
	} {
		var p Parser
		cells := strings.Split(c.column, "|")
		for _, cell := range cells {
			p.Learn(cell)
		}
		got, ok := p.Parse(cells[0])
		if ok == math.IsNaN(c.want) || ok && math.Abs(got-c.want) > 1e-9 || c.doubtful != (p.Doubt() != "") {
			t.Errorf("%s: got %v, %v, %q; want %v", c.column, got, ok, p.Doubt(), c.want)
		}
	}
}
