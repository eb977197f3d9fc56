package reading

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/kith/kith/formats/options"
	"github.com/kith/kith/internal/reading/text"
)

// EachRow visits the rows of any table that has a header. The cells are valid
// only during the call. An error from visit stops the reading and is returned.
func EachRow(ctx context.Context, path string, visit func(header, row []string) error) error {
	r := &Reader{Options: &options.Options{Header: true}, Ctx: ctx}
	t, err := r.OpenTable(path, Suffix(path), r.MainTable(NodeRows))
	if err != nil {
		return err
	}
	return r.CloseTable(t, t.Each(func(row []string) error { return visit(t.Header, row) }))
}

// EachLine calls visit with each line of a text file that is not blank, without
// its outer spaces, and with its number from 1. It stops at the first error.
func EachLine(ctx context.Context, path string, visit func(number int, line string) error) error {
	f, err := text.Open(path)
	if err != nil {
		return err
	}
	s, err := f.Scan(ctx, "")
	if err != nil {
		return err
	}
	defer s.Close()
	for {
		line, err := s.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if line = strings.TrimSpace(line); err == nil && line != "" {
			err = visit(s.Line(), strings.Clone(line))
		}
		if err != nil {
			return err
		}
	}
}
