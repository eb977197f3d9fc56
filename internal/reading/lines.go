package reading

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/reading/text"
)

// EachWords visits the words of each line, blank ones too, but for lines that
// start with the comment mark. It adds the place to visit's error.
func EachWords(s *text.Scanner, comment string, visit func(words []string) error) error {
	s.SetSeparator(text.Spaces)
	return EachCells(s, comment, visit)
}

// EachCells is eachLine with the scanner's own separator.
func EachCells(s *text.Scanner, comment string, visit func(cells []string) error) error {
	s.Comment = func(line string) bool { return strings.HasPrefix(line, comment) }
	for {
		words, err := s.ReadRow()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(words); err != nil {
			return s.Errorf("%w", err)
		}
	}
}

// ParseCount reads a whole number from 0 up.
func ParseCount(word string) (int, error) {
	n, err := strconv.Atoi(word)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%s is not a count", english.Quote(word))
	}
	return n, nil
}

// ParseNode reads the number of one of n nodes or rows, counted from base, and
// gives it counted from 0.
func ParseNode(word string, base, n int) (int32, error) {
	v, err := strconv.Atoi(word)
	if err != nil || v < base || v-base >= n {
		return 0, fmt.Errorf("%s is not a number from %d to %d", english.Quote(word), base, n-1+base)
	}
	return int32(v - base), nil
}

// FeatureValue gives NaN for a missing value, which dataset.Features counts.
func FeatureValue(numbers *number.Parser, cell string) (float32, error) {
	x, err := numbers.Parse(cell)
	switch {
	case err == nil:
		return float32(x), nil
	case errors.Is(err, number.ErrMissing):
		return float32(math.NaN()), nil
	}
	return 0, fmt.Errorf("value %s %w", english.Quote(cell), err)
}
