package text

import (
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kith/kith/internal/base/list"
)

// Separators with a meaning of their own.
const (
	Spaces    = ' '  // any run of spaces and tabs
	OneColumn = '\n' // none: a line is one cell
)

// MaxCells is the most cells in a row.
const MaxCells = 1 << 22

type dialect struct {
	// Comment, if set, says whether a line that starts with # or % is to be skipped.
	Comment func(line string) bool

	separator byte
	stops     [256]bool // bytes that end an unquoted cell
	careful   [256]bool // first or last bytes that keep a cell from being used as it stands
	cells     []string
	quoted    []int // positions in cells, in order
}

// SetSeparator sets the byte between cells.
func (s *Scanner) SetSeparator(separator byte) {
	s.separator, s.stops = separator, [256]bool{'\n': true, '\r': true, '\t': separator == Spaces}
	s.stops[separator] = true
	for c := range s.careful {
		s.careful[c] = c <= ' ' || c == '"' || c == '\'' || c >= utf8.RuneSelf
	}
}

// ReadRow gives the next row's cells, or io.EOF. Quoting follows RFC 4180.
// Spaces outside quotes are dropped, and so is the mark that [Escape] adds.
func (s *Scanner) ReadRow() ([]string, error) {
	for {
		if s.pos >= s.whole {
			if err := s.moreLines(); err != nil {
				return nil, err
			}
		}
		s.line = s.passed + 1
		if c := s.data[s.pos]; (c == '#' || c == '%') && s.Comment != nil {
			if line := s.restOfLine(); s.Comment(line) {
				s.endLine(s.pos + len(line))
				continue
			}
		}
		if s.splitRow() {
			if len(s.cells) > MaxCells {
				return nil, s.Errorf("the row has more than %d cells, which is the limit", MaxCells)
			}
			return s.cells, nil
		}
		if err := s.moreLines(); errors.Is(err, io.EOF) {
			return nil, s.Errorf(`a quote (") opens here and is never closed; the file may have been cut short`)
		} else if err != nil {
			return nil, err
		}
	}
}

// Quoted reports whether a cell of the last row was in quotes.
func (s *Scanner) Quoted(cell int) bool {
	return list.Has(s.quoted, cell)
}

// splitRow cuts the row at pos into cells, unless a quote is still open where
// the buffered lines end.
func (s *Scanner) splitRow() bool {
	data, cells, spaced := s.data[:s.whole], s.cells[:0], s.separator == Spaces
	s.quoted = s.quoted[:0]
	inner := 0 // line ends within quotes
	for i := s.pos; ; i++ {
		start := i
		for !s.stops[data[i]] {
			i++
		}
		switch cell := data[start:i]; {
		case cell == "":
			if !spaced {
				cells = append(cells, "")
			}
		case !s.careful[cell[0]] && !s.careful[cell[len(cell)-1]]:
			cells = append(cells, cell)
		default:
			if rest := strings.TrimLeft(cell, " \t"); strings.HasPrefix(rest, `"`) {
				content, end, closed := s.unquote(data, i-len(rest)+1)
				if !closed {
					return false
				}
				if end >= 0 {
					inner += countLines(content)
					s.quoted = append(s.quoted, len(cells))
					cells, i = append(cells, unescape(content)), end
					break
				}
			}
			cells = append(cells, unescape(Trim(cell)))
		}
		if c := data[i]; c == '\n' || c == '\r' || len(cells) > MaxCells {
			s.cells = cells
			s.passed += inner
			s.endLine(i)
			return true
		}
	}
}

// unquote reads the quoted cell whose content begins at start. End is where the
// cell stops, or -1 if text follows the closing quote, as in `"Al" Smith`.
func (s *Scanner) unquote(data string, start int) (content string, end int, closed bool) {
	for end = start; ; end++ {
		next := strings.IndexByte(data[end:], '"')
		if next < 0 {
			return "", 0, false
		}
		if end += next + 1; data[end] != '"' {
			break
		}
	}
	content = data[start : end-1]
	for !s.stops[data[end]] {
		if data[end] != ' ' && data[end] != '\t' {
			return "", -1, true
		}
		end++
	}
	return strings.ReplaceAll(content, `""`, `"`), end, true
}

// Trim drops the spaces around a cell, and any byte-order mark that joining
// files has left there.
func Trim(cell string) string {
	if cell == "" || cell[0]-'!' <= '~'-'!' && cell[len(cell)-1]-'!' <= '~'-'!' { // printable ASCII
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

// Escape keeps a spreadsheet from running cell as a formula, by putting a '
// before it. Cells that already look escaped get one too, so that all read back.
func Escape(cell string) string {
	if !isFormula(cell) || cell[0] == '-' && len(cell) > 1 && strings.Trim(cell[1:], "0123456789.") == "" {
		return cell
	}
	return "'" + cell
}

func unescape(cell string) string {
	if strings.HasPrefix(cell, "'") && isFormula(cell) {
		return cell[1:]
	}
	return cell
}

func isFormula(cell string) bool {
	cell = strings.TrimLeft(cell, "' ")
	return cell != "" && strings.IndexByte("=+-@\t\r", cell[0]) >= 0
}
