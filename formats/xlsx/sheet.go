package xlsx

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/kith/kith/formats/internal/markup"
	"github.com/kith/kith/internal/reading/table"
)

// sheet streams the rows of a worksheet.
type sheet struct {
	*book
	next func() ([]string, bool)
	stop func()
	err  error

	line  int
	cells []string
	// Of the cell that is being read.
	column, style int
	kind          string
	formula       bool
	content       richText

	merges     []merge       // still to come, by their first row
	covered    map[int]merge // by first column, those that reach this row
	uncomputed int           // formulas that were saved without a value
}

// merge is a range of cells that share the value of its first. Columns count from 0.
type merge struct {
	left, top, right, bottom int
	value                    string
}

func (b *book) Open(name string) (table.Rows, error) {
	merges, err := b.findMerges(b.paths[name])
	s := &sheet{book: b, merges: merges, covered: map[int]merge{}}
	if err != nil {
		return nil, err
	}
	s.next, s.stop = iter.Pull(func(yield func([]string) bool) {
		s.err = b.each(b.paths[name], func(t *markup.Token) error {
			whole, err := s.see(t)
			if whole && !yield(s.cells) {
				return io.ErrClosedPipe // nobody reads on
			}
			return err
		})
	})
	return s, nil
}

func (s *sheet) Line() int { return s.line }

func (s *sheet) ReadRow() ([]string, error) {
	if row, ok := s.next(); ok {
		return row, nil
	}
	if s.uncomputed > 0 {
		s.file.Notef("formulas that were saved without a value, read as empty: %d; a spreadsheet computes them when it saves.", s.uncomputed)
		s.uncomputed = 0
	}
	return nil, cmp.Or(s.err, io.EOF)
}

func (s *sheet) Close() error {
	s.stop()
	return nil
}

// see takes the next token, and reports whether it ends a row.
func (s *sheet) see(t *markup.Token) (whole bool, err error) {
	switch s.content.see(t); {
	case opens(t) == "row":
		line, _ := strconv.Atoi(t.Get("r"))
		s.line, s.cells, s.column = cmp.Or(line, s.line+1), s.cells[:0], -1
	case opens(t) == "c":
		if s.column++; t.Get("r") != "" {
			s.column = columnOf(t.Get("r"))
		}
		s.style, _ = strconv.Atoi(t.Get("s"))
		s.kind, s.formula = strings.Clone(t.Get("t")), false
	case opens(t) == "f":
		s.formula = true
	case t.Kind == markup.End && t.Name == "c":
		return false, s.endCell()
	case t.Kind == markup.End && t.Name == "row":
		s.fillMerges()
		return true, nil
	}
	return false, nil
}

// columnOf gives 1 for B7.
func columnOf(reference string) (column int) {
	for _, letter := range []byte(reference[:min(len(reference), 4)]) {
		if letter >= 'A' && letter <= 'Z' {
			column = 26*column + int(letter-'A') + 1
		}
	}
	return column - 1
}

func (s *sheet) endCell() error {
	value := s.content.take()
	switch {
	case s.column < 0 || s.column >= excelize.MaxColumns:
		return errors.New("the file is damaged: a cell lies outside the sheet")
	case value == "":
		if s.formula && s.kind != "str" {
			s.uncomputed++
		}
		return nil
	case s.kind == "s":
		at, err := strconv.Atoi(value)
		if err != nil || at < 0 || at >= s.shared.Len() {
			return fmt.Errorf("the file is damaged: there is no shared string %q", value)
		}
		value = s.shared.View(at)
	case s.kind == "b":
		value = strings.ToUpper(strconv.FormatBool(value != "0"))
	case s.kind == "d":
		value = strings.TrimSuffix(strings.Replace(strings.TrimSuffix(value, "Z"), "T", " ", 1), " 00:00:00")
	case s.kind == "" || s.kind == "n":
		value = s.spell(value, s.style)
	}
	s.set(s.column, value)
	return nil
}

func (s *sheet) set(column int, value string) {
	for len(s.cells) <= column {
		s.cells = append(s.cells, "")
	}
	s.cells[column] = value
}

// fillMerges gives each row of a merged range its value. Across a row it is
// repeated only between other cells, so that a title stays one cell.
func (s *sheet) fillMerges() {
	for ; len(s.merges) > 0 && s.merges[0].top <= s.line; s.merges = s.merges[1:] {
		if m := s.merges[0]; m.top == s.line && m.left < len(s.cells) {
			m.value = s.cells[m.left]
			s.covered[m.left] = m
		}
	}
	width, only := len(s.cells), slices.IndexFunc(s.cells, func(cell string) bool { return cell != "" })
	if only < 0 {
		return
	}
	for left, m := range s.covered {
		if m.bottom < s.line {
			delete(s.covered, left)
			continue
		}
		s.set(left, m.value)
		for column := left + 1; column <= m.right && (only < left || m.right < width-1); column++ {
			if _, overlaps := s.covered[column]; overlaps {
				break
			}
			s.set(column, m.value)
		}
	}
}

// findMerges looks ahead, since a sheet lists its merged ranges after its rows.
func (b *book) findMerges(name string) (merges []merge, err error) {
	part := b.parts[strings.ToLower(name)]
	if part == nil {
		return nil, nil // which reading the rows reports
	}
	r, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	tag := regexp.MustCompile(`^(?:\w+:)?mergeCell\s+ref\s*=\s*["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})`)
	for tags := bufio.NewReader(r); err == nil || errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		if piece, err = tags.ReadSlice('<'); !bytes.Contains(piece, []byte("mergeCell")) {
			continue
		}
		if at := tag.FindStringSubmatch(string(piece)); at != nil {
			top, _ := strconv.Atoi(at[2])
			bottom, _ := strconv.Atoi(at[4])
			merges = append(merges, merge{left: columnOf(at[1]), top: top, right: columnOf(at[3]), bottom: bottom})
		}
	}
	slices.SortStableFunc(merges, func(a, b merge) int { return a.top - b.top })
	return merges, nil
}
