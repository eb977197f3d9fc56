package formats

import (
	"errors"
	"io"
	"strings"

	"github.com/kith/kith/formats/internal/text"
)

// eachLine visits the words of each line, blank ones too, but for lines that
// start with the comment mark. It adds the place to visit's error.
func eachLine(s *text.Scanner, comment string, visit func(words []string) error) error {
	s.SetSeparator(text.Spaces)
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
