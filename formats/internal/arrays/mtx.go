package arrays

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
)

// ReadMatrixMarket reads a square matrix as a graph on the nodes 1 to n.
func ReadMatrixMarket(r *reading.Reader, s *text.Scanner) error {
	m, err := parseMatrixMarket(r, s, r.TwoMode)
	if err != nil {
		return err
	}
	return links.AddAdjacency(r, s.Name, m, links.CountFrom(1))
}

// marketParser reads the Matrix Market exchange format of Boisvert, Pozo and
// Remington (1996), in coordinate or array form.
type marketParser struct {
	*links.Matrix
	whole          bool
	array, pattern bool
	mirror         float64 // what turns an entry into its twin across the diagonal; 0 if general
	sized          bool
	want, got      int
	row, col       int // of an array's next value
}

// parseMatrixMarket gives only the stored triangle of a symmetric matrix, unless whole is set.
func parseMatrixMarket(r *reading.Reader, s *text.Scanner, whole bool) (*links.Matrix, error) {
	line, _ := s.ReadLine()
	banner := strings.Fields(strings.ToLower(line))
	if len(banner) < 5 || strings.TrimLeft(banner[0], "%") != "matrixmarket" || banner[1] != "matrix" {
		return nil, s.Errorf("a Matrix Market file starts like %q", "%%MatrixMarket matrix coordinate real general")
	}
	if !slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, banner[3]) {
		return nil, s.Errorf("kith reads real, integer and pattern matrices, not %s", english.Quote(banner[3]))
	}
	p := &marketParser{Matrix: links.NewMatrix(r, 0, 0), whole: whole, array: banner[2] == "array", pattern: banner[3] == "pattern"}
	p.mirror = map[string]float64{"symmetric": 1, "hermitian": 1, "skew-symmetric": -1}[banner[4]]
	p.Mirrored = p.mirror != 0 && !whole
	err := reading.EachWords(s, "%", func(words []string) error {
		switch {
		case len(words) == 0:
			return nil
		case !p.sized:
			return p.readSize(words)
		case p.got == p.want:
			return fmt.Errorf("there are more entries than the %d that the size line gives", p.want)
		}
		p.got++
		return p.readEntry(words)
	})
	if err == nil && (!p.sized || p.got < p.want) {
		err = s.Errorf("the file ends after %d of %d entries; it may have been cut short", p.got, p.want)
	}
	return p.Matrix, err
}

func (p *marketParser) readSize(words []string) error {
	if len(words) < 2 || !p.array && len(words) < 3 {
		return errors.New("want the numbers of rows, columns and entries")
	}
	var errs [3]error
	p.Rows, errs[0] = reading.ParseCount(words[0])
	p.Cols, errs[1] = reading.ParseCount(words[1])
	switch {
	case !p.array:
		p.want, errs[2] = reading.ParseCount(words[2])
	case p.mirror == 0:
		p.want = p.Rows * p.Cols
	case p.mirror > 0:
		p.want = p.Rows * (p.Rows + 1) / 2
	default:
		p.want, p.row = p.Rows*(p.Rows-1)/2, 1
	}
	if p.sized = true; p.mirror != 0 && p.Rows != p.Cols {
		return errors.New("a symmetric matrix must be square")
	}
	return cmp.Or(cmp.Or(errs[:]...), links.CheckClaim(max(p.Rows, p.Cols), p.want, "rows or columns"))
}

func (p *marketParser) readEntry(words []string) error {
	row, col := int32(p.row), int32(p.col)
	if p.array { // column by column, and only the lower triangle if it is mirrored
		if p.row++; p.row == p.Rows {
			p.col++
			p.row = map[float64]int{1: p.col, -1: p.col + 1}[p.mirror]
		}
	} else {
		if len(words) < 2 {
			return errors.New("want a row and a column")
		}
		var rowErr, colErr error
		row, rowErr = reading.ParseNode(words[0], 1, p.Rows)
		col, colErr = reading.ParseNode(words[1], 1, p.Cols)
		if words = words[2:]; rowErr != nil || colErr != nil {
			return cmp.Or(rowErr, colErr)
		}
	}
	value := 1.0
	if !p.pattern {
		if len(words) == 0 {
			return errors.New("the entry has no value")
		}
		var err error
		if value, err = strconv.ParseFloat(words[0], 64); err != nil {
			return fmt.Errorf("%s is not a number", english.Quote(words[0]))
		}
	}
	if p.Add(row, col, value); row != col && p.mirror != 0 && p.whole {
		p.Add(col, row, p.mirror*value)
	}
	return nil
}
