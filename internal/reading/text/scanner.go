package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// MaxLine is the longest line, or quoted cell, in bytes.
const MaxLine = 64 << 20

// Scanner reads valid UTF-8 by line, by row of cells or as a stream. Lines end
// in LF, CRLF or CR. The strings that it returns point into its buffer and are
// valid only until the next call.
//
// With encoding/csv in its place, reading 3 million weighted links into a graph
// takes 1.4 times as long, and "NA" cannot be told from NA.
type Scanner struct {
	Name string

	r      io.Reader
	closer io.Closer
	buf    []byte
	data   string // the start of buf, checked to be text
	pos    int    // in data
	whole  int    // data[:whole] ends with a line end
	err    error  // what follows data
	line   int    // where the last result started
	passed int    // line ends before pos

	dialect
}

// NewScanner scans r, which messages call name.
func NewScanner(name string, r io.Reader) *Scanner { return &Scanner{Name: name, r: r} }

// Close releases the file.
func (s *Scanner) Close() error {
	if s.closer == nil {
		return nil
	}
	return s.closer.Close()
}

// Line is the line, from 1, on which the last line or row started.
func (s *Scanner) Line() int { return s.line }

// Errorf makes an error that points at the last line or row.
func (s *Scanner) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", s.Name, max(s.line, 1), fmt.Errorf(format, args...))
}

// Head gives the text to come, at least size bytes of it if there are so many,
// and whether that is all. It may stop within a line.
func (s *Scanner) Head(size int) (head string, all bool) {
	for len(s.data)-s.pos < size && s.err == nil {
		s.fill()
	}
	return s.data[s.pos:], errors.Is(s.err, io.EOF)
}

// Skip passes over the first n bytes of Head.
func (s *Scanner) Skip(n int) {
	skipped := s.data[s.pos : s.pos+n]
	s.pos, s.passed = s.pos+n, s.passed+countLines(skipped)
	if strings.HasSuffix(skipped, "\r") && strings.HasPrefix(s.data[s.pos:], "\n") {
		s.passed-- // the line feed will count
	}
	s.line = s.passed + 1
}

// Err is what stops the text after Head: io.EOF, a fault, or nil if nothing does yet.
func (s *Scanner) Err() error { return s.err }

// Read implements io.Reader.
func (s *Scanner) Read(p []byte) (int, error) {
	head, _ := s.Head(1)
	if head == "" {
		return 0, s.err
	}
	n := copy(p, head)
	s.Skip(n)
	return n, nil
}

// ReadLine gives the next line without its end, or io.EOF.
func (s *Scanner) ReadLine() (string, error) {
	if s.pos >= s.whole {
		if err := s.moreLines(); err != nil {
			return "", err
		}
	}
	line := s.restOfLine()
	s.line = s.passed + 1
	s.endLine(s.pos + len(line))
	return line, nil
}

func (s *Scanner) restOfLine() string {
	end := s.pos
	for s.data[end] != '\n' && s.data[end] != '\r' {
		end++
	}
	return s.data[s.pos:end]
}

// endLine moves past the line end at i.
func (s *Scanner) endLine(i int) {
	if s.data[i] == '\r' && i+1 < len(s.data) && s.data[i+1] == '\n' {
		i++
	}
	s.pos = i + 1
	s.passed++
}

// moreLines reads until there are more whole lines than there were.
func (s *Scanner) moreLines() error {
	for had := max(s.whole-s.pos, 0); s.whole-s.pos <= had; s.fill() {
		if s.err != nil {
			return s.err
		}
		if len(s.data)-s.pos > MaxLine {
			s.line = s.passed + 1
			return s.Errorf("the line, or a quoted cell, is longer than %d MiB, which is the limit", MaxLine>>20)
		}
	}
	return nil
}

// fill drops what has been used and reads on: at least as much again as is
// left, so that a long line is not scanned over and over.
func (s *Scanner) fill() {
	checked := len(s.data) - s.pos
	s.buf = s.buf[:copy(s.buf, s.buf[s.pos:])]
	s.pos = 0
	want := len(s.buf) + max(min(len(s.buf), MaxLine+1-len(s.buf)), chunkSize)
	var err error
	for len(s.buf) < want && err == nil {
		s.buf = slices.Grow(s.buf, min(want-len(s.buf), max(len(s.buf), 4096)))
		var n int
		n, err = s.r.Read(s.buf[len(s.buf):min(want, cap(s.buf))])
		s.buf = s.buf[:len(s.buf)+n]
	}
	end := len(s.buf)
	switch {
	case err == io.EOF: //nolint:errorlint // readers return it bare
		if s.err = err; end > 0 && s.buf[end-1] != '\n' {
			s.buf = append(s.buf, '\n')
			end++
		}
	case err != nil:
		s.err = Plain(s.Name, err)
		fallthrough
	default:
		// Hold back the last character: it may be cut, or be the CR of a CRLF.
		for end = max(end-1, checked); end > max(checked, len(s.buf)-utf8.UTFMax) && !utf8.RuneStart(s.buf[end]); {
			end--
		}
		if end > checked && s.buf[end-1] == '\r' && s.buf[end] == '\n' {
			end++
		}
	}
	s.data = unsafe.String(unsafe.SliceData(s.buf), end)
	if fresh := s.buf[checked:end]; !utf8.Valid(fresh) || bytes.IndexByte(fresh, 0) >= 0 {
		s.refuse(checked)
	}
	s.whole = strings.LastIndexAny(s.data, "\r\n") + 1
}

// refuse ends the text at the first byte after from that is not text.
func (s *Scanner) refuse(from int) {
	for {
		r, size := utf8.DecodeRuneInString(s.data[from:])
		if r == 0 || r == utf8.RuneError && size <= 1 {
			break
		}
		from += size
	}
	s.err = fmt.Errorf("%s:%d: byte %#02x is not UTF-8 text; if this is a text file, name its encoding, as in --encoding windows-1252 or utf-16le",
		s.Name, s.passed+countLines(s.data[:from])+1, s.data[from])
	s.data = s.data[:from]
}

func countLines(s string) int {
	n := strings.Count(s, "\n")
	if strings.IndexByte(s, '\r') >= 0 {
		n += strings.Count(s, "\r") - strings.Count(s, "\r\n")
	}
	return n
}
