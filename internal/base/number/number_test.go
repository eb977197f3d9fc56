package number

import (
	"errors"
	"math"
	"strconv"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		column []string // the last cell is the one checked
		hint   byte
		want   float64
		err    error
	}{
		{column: []string{"-12.5"}, want: -12.5},
		{column: []string{"1.5E+03"}, want: 1500},
		{column: []string{"0,125"}, want: 0.125},
		{column: []string{"1.234,5"}, want: 1234.5},
		{column: []string{"1\u00a0234,5"}, want: 1234.5},
		{column: []string{"1'234.5"}, want: 1234.5},
		{column: []string{"1,234,567"}, want: 1234567},
		{column: []string{"(１２)"}, want: -12},
		{column: []string{"\u22123"}, want: -3},
		{column: []string{"2,5", "1,234"}, want: 1.234},
		{column: []string{"2,5", "1.234"}, want: 1234},
		{column: []string{"2.5", "1,234"}, want: 1234},
		{column: []string{"1,234"}, hint: ',', want: 1.234},
		{column: []string{"1,234"}, err: ErrAmbiguous},
		{column: []string{"1.234", "2,5"}, err: ErrAmbiguous},
		{column: []string{"2.5", "2,5"}, err: ErrAmbiguous},
		{column: []string{"$1,234.50"}, want: 1234.5},
		{column: []string{"-$5"}, want: -5},
		{column: []string{"$ (5)"}, want: -5},
		{column: []string{"-1.234,5\u00a0€"}, want: -1234.5},
		{column: []string{"12,5 %"}, want: 0.125},
		{column: []string{"-0.30000000000000004", "1.2345678901234567e-05"}, want: 1.2345678901234567e-05},
		{column: []string{"5%%"}, err: ErrSyntax},
		{column: []string{"--5"}, err: ErrSyntax},
		{column: []string{"-Inf"}, err: ErrMissing},
		{column: []string{"1e999"}, err: ErrSyntax},
		{column: []string{"0x10"}, err: ErrSyntax},
		{column: []string{"1,2,3"}, err: ErrSyntax},
		{column: []string{"."}, err: ErrSyntax},
	} {
		p := Parser{Hint: c.hint}
		var got float64
		var err error
		for _, cell := range c.column {
			got, err = p.Parse(cell)
		}
		if got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%q: got %v, %v; want %v, %v", c.column, got, err, c.want, c.err)
		}
	}
}

// What is read is finite, and is what strconv reads wherever both take it.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"0.1", "-123456789.12345", "1e-3", "1 000", "5-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		got, err := (&Parser{Mark: '.'}).Parse(cell)
		want, wantErr := strconv.ParseFloat(cell, 64)
		if err == nil && (math.IsNaN(got-got) || !Is(cell) || wantErr == nil && got != want) {
			t.Errorf("%q: got %v, want %v", cell, got, want)
		}
	})
}
