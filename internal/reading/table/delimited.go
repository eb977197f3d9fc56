package table

import (
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/reading/text"
)

// OpenText finds the table in delimited text, and its separator if o has none.
func OpenText(s *text.Scanner, o Options) (*Table, error) {
	if head, _ := s.Head(8); len(head) > 5 && strings.EqualFold(head[:4], "sep=") && (head[5] == '\r' || head[5] == '\n') {
		o.Separator = head[4] // Excel's own hint
		if _, err := s.ReadLine(); err != nil {
			return nil, err
		}
	}
	var remark string
	if head, _ := s.Head(1); strings.HasPrefix(head, "%") || strings.HasPrefix(head, "#") {
		remark = strings.Clone(head[:max(strings.IndexAny(head, "\r\n"), 0)])
	}
	comments := &comments{separator: o.Separator}
	if o.Separator == 0 {
		comments.separator, comments.width = findSeparator(s, o)
	}
	s.SetSeparator(comments.separator)
	s.Comment = comments.match
	t, err := Open(s.Name, &firstRow{s, comments}, o)
	if err != nil {
		return nil, err
	}
	t.delimited, t.Remark = true, remark
	switch comments.separator {
	case ';': // spreadsheets use it where the comma is the decimal mark
		t.decimal.Hint = ','
	case ',':
		t.decimal.Hint = '.'
	}
	return t, nil
}

// comments tells comment lines from rows whose first id starts with # or %.
type comments struct {
	separator byte
	width     int  // of the table, if known
	started   bool // whether a row has been read
}

func (c *comments) match(line string) bool {
	spaced := len(line) == 1 || line[1] == ' ' || line[1] == line[0]
	switch c.separator {
	case text.OneColumn:
		return strings.HasPrefix(line[1:], " ") || spaced && !c.started
	case text.Spaces:
		return spaced || line[1] == '\t' || !strings.ContainsAny(line, " \t")
	}
	cells := strings.Count(line, string(c.separator)) + 1
	return cells == 1 || spaced && (!c.started || cells != c.width || c.separator == '\t')
}

// firstRow tells comments when the rows have started.
type firstRow struct {
	*text.Scanner
	comments *comments
}

func (f *firstRow) ReadRow() ([]string, error) {
	row, err := f.Scanner.ReadRow()
	f.comments.started = f.comments.started || filled(row) > 0
	return row, err
}

// findSeparator tries each usual separator on the start of the text. One that
// reveals a known header wins; then the one that splits most rows, and splits
// them most evenly. Spaces are the last resort, since names hold them.
func findSeparator(s *text.Scanner, o Options) (separator byte, width int) {
	head := firstLines(s)
	if rows := split(head, text.OneColumn); len(rows) > 0 && !strings.ContainsAny(rows[0][0], "\t;,|") &&
		!o.NoHeader && judge(rows[0], o) == Certain {
		return text.OneColumn, 1
	}
	if rows := split(head, text.Spaces); len(rows) > 0 && !strings.Contains(head, "\t") && !slices.ContainsFunc(rows, lacksWeight) {
		return text.Spaces, len(rows[0])
	}
	separator, width = text.OneColumn, 1
	best := 0.0
	for _, candidate := range []byte{'\t', ';', ',', '|', text.Spaces} {
		if candidate == text.Spaces && best > 0 {
			break
		}
		rows := split(head, candidate)
		widths, usual, cut := map[int]int{}, 0, 0
		for _, row := range rows {
			if n := len(row); n > 1 {
				if cut, widths[n] = cut+1, widths[n]+1; widths[n] > widths[usual] {
					usual = n
				}
			}
		}
		header := slices.IndexFunc(rows[:min(len(rows), maxTitleRows)], func(row []string) bool {
			return len(row) > 1 && judge(row, o) == Certain
		})
		score := float64(2*cut+widths[usual]) / float64(max(len(rows), 1))
		if header >= 0 && (candidate != text.Spaces || len(rows[header]) == usual) {
			score, usual = score+4, len(rows[header])
		} else if 2*cut < len(rows) {
			continue
		}
		if score > best {
			best, separator, width = score, candidate, usual
		}
	}
	return separator, width
}

// lacksWeight is false for words such as `a b 1,5` and NetworkX's `a b {'x': 1, 'y': 2}`,
// whose commas are no separators.
func lacksWeight(words []string) bool {
	return len(words) < 3 || strings.ContainsAny(words[0]+words[1], ";,|") ||
		!strings.HasPrefix(words[2], "{") && (len(words) > 3 || !number.Is(words[2]))
}

// firstLines gives whole lines from the start of the text, enough to pass long comments.
func firstLines(s *text.Scanner) string {
	for size := 16 << 10; ; size *= 8 {
		head, all := s.Head(size)
		if all && len(head) <= size {
			return head
		}
		head = head[:min(size, len(head))]
		head = head[:strings.LastIndexAny(head, "\r\n")+1]
		if size > text.MaxLine/8 || len(split(head, text.OneColumn)) >= 8 {
			return head
		}
	}
}

// split gives the first rows of head that hold anything.
func split(head string, separator byte) [][]string {
	s := text.NewScanner("", strings.NewReader(head))
	s.SetSeparator(separator)
	s.Comment = (&comments{separator: separator}).match
	var rows [][]string
	for len(rows) < 200 {
		row, err := s.ReadRow()
		if err != nil {
			break
		}
		if filled(row) > 0 {
			rows = append(rows, clone(row))
		}
	}
	return rows
}
