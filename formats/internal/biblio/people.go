package biblio

import (
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/reading/text"
)

// NoSeparator says that each cell is one person.
const NoSeparator = "none"

// listStyle is how a column writes its lists. One cell cannot show whether
// "Ann Lee, Bo Yu" is two people or a Spanish name, but a column can.
type listStyle struct {
	separator string // if set, the only one
	authors   bool   // whether the members are known to be people
	lists     bool   // whether any cell has several
	marked    bool   // whether lists have semicolons, bars or line ends
	commas    bool   // whether a comma alone parts people
	handles   bool   // whether each is then one word
	stops     bool   // whether lists close with a full stop
}

func learnStyle(cells []string, separator string, authors bool) listStyle {
	s := listStyle{separator: separator, authors: authors, lists: separator != "" && separator != NoSeparator}
	if separator != "" {
		return s
	}
	cells = slices.DeleteFunc(cells, missing.Is)
	s.marked = slices.ContainsFunc(cells, func(cell string) bool { return len(items(strings.TrimSuffix(cell, ";"))) > 1 })
	s.learnCommas(cells)
	var inner, innerStops, lastStops, several int
	for _, cell := range cells {
		names := s.split(cell)
		if several += min(max(len(names)-1, 0), 1); strings.HasSuffix(cell, ".") {
			lastStops++
		}
		for _, name := range names[:max(len(names)-1, 0)] {
			if inner++; strings.HasSuffix(name, ".") {
				innerStops++
			}
		}
	}
	s.lists = several > 0 && (s.marked || 20*several > len(cells))
	s.stops = 2*lastStops > len(cells) && 5*innerStops < inner
	return s
}

func (s *listStyle) learnCommas(cells []string) {
	var long, wordy, inverted, parts, words int // pieces of three parts or more, of two long ones, and others of two
	for _, cell := range cells {
		for _, piece := range s.pieces(cell) {
			switch names := s.commaParts(piece); {
			case len(names) > 2 || len(names) == 2 && (strings.Contains(cell, ", and ") || haveInitials(names)):
				long, parts, words = long+1, parts+len(names), words+len(strings.Fields(piece))
			case len(names) == 2 && haveSpaces(names) && len(items(cell)) == 1:
				wordy++
			case len(names) == 2:
				inverted++
			}
		}
	}
	s.handles = 2*words < 3*parts
	s.commas = 9*long > wordy+inverted && 20*(long+wordy+inverted) > len(cells) || wordy > 2*inverted && 20*wordy > len(cells)
}

func haveSpaces(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !strings.Contains(name, " ") })
}

// haveInitials accepts "Curie M" with "Curie, P.", but not "Garcia Marquez" with "Gabriel J.".
func haveInitials(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		_, initials := cutInitials(trimSuffix(name))
		return initials == ""
	})
}

var conjunctions = strings.NewReplacer(", and ", ", ", ", & ", ", ", " and ", "\x00", " AND ", "\x00", " & ", "\x00", "，", ", ", "、", ", ")

// pieces cuts a cell at all but its commas.
func (s *listStyle) pieces(cell string) (pieces []string) {
	if printed, ok := printedList(cell); ok {
		return printed
	}
	for _, item := range items(cell) {
		item = strings.TrimPrefix(strings.TrimPrefix(item, "and "), "& ")
		if !strings.ContainsAny(item, "&，、") && !strings.Contains(item, " and ") && !strings.Contains(item, " AND ") {
			pieces = append(pieces, item)
		} else if sides := strings.Split(conjunctions.Replace(item), "\x00"); !isGroup(item) && (s.authors || !s.marked || haveSpaces(sides)) ||
			isGroup(item) && strings.Count(item, ",") > 1 {
			pieces = append(pieces, sides...)
		} else {
			pieces = append(pieces, item) // "Research and Development; Sales"
		}
	}
	return pieces
}

// commaParts cuts a piece at its commas, but for those before initials and suffixes.
func (s *listStyle) commaParts(piece string) (parts []string) {
	start, last := 0, 0 // of the part in hand, and of the last one listed
	for part := range strings.SplitSeq(piece, ",") {
		end := start + len(part)
		part = text.Trim(part)
		initials := isInitials(part) && strings.Contains(part, ".") || s.authors && (isInitials(part) || isCapitals(part))
		if n := len(parts); n > 0 && (isSuffix(part) || initials && !strings.Contains(parts[n-1], ",")) {
			parts[n-1] = text.Trim(piece[last:end])
		} else if part != "" {
			parts, last = append(parts, part), start
		}
		start = end + 1
	}
	return parts
}

// split lists the names in a cell, placeholders and groups among them.
func (s *listStyle) split(cell string) (names []string) {
	if printed, ok := printedList(cell); ok {
		return printed
	}
	switch s.separator {
	case NoSeparator:
		return []string{cell}
	case "":
	case ",":
		return s.commaParts(strings.Replace(cell, ", and ", ", ", 1))
	default:
		return strings.Split(cell, s.separator)
	}
	if s.stops {
		cell = strings.TrimSuffix(cell, ".")
	}
	for _, piece := range s.pieces(trimEtAl(cell)) {
		parts := s.commaParts(piece)
		switch n := len(names); {
		case n > 0 && isSuffix(piece):
			names[n-1] += ", " + piece
		case len(parts) < 2 || isGroup(parts[0]):
			names = append(names, strings.Trim(piece, ", "))
		case haveInitials(parts) || len(parts) > 2 && (s.commas || haveSpaces(parts)) || s.commas && (s.handles || haveSpaces(parts)):
			names = append(names, parts...)
		default:
			names = append(names, piece)
		}
	}
	return names
}

func trimEtAl(cell string) string {
	bare := strings.TrimRight(cell, ". ")
	for _, ending := range []string{" et al", " et. al", " and others"} {
		if at := len(bare) - len(ending); at > 0 && strings.EqualFold(bare[at:], ending) {
			return strings.TrimRight(bare[:at], ",; ")
		}
	}
	return cell
}

// people adds those of one record, each with its id if the ids pair off with the names.
func (f *File) people(people []Person, names, ids string) []Person {
	if names == "" {
		return people
	}
	for _, name := range f.lists.split(names) {
		if name = text.Trim(name); name != "" {
			if strings.Contains(name, "  ") || strings.Contains(name, "\u00a0") {
				name = strings.Join(strings.Fields(name), " ")
			}
			if f.Kind == webOfScience {
				name = recase(name)
			}
			if people = append(people, Person{Name: name}); f.Authored {
				people[len(people)-1] = CutID(name)
			}
		}
	}
	var idList []string
	if ids != "" {
		if idList = items(strings.ReplaceAll(ids, ", ", ";")); len(idList) > len(people) && idList[len(idList)-1] == "" {
			idList = idList[:len(idList)-1]
		}
	}
	paired := pairOff(people, idList)
	people = slices.DeleteFunc(people, f.isNobody)
	if len(idList) > 0 && !paired && len(people) > 0 && people[0].ID == "" && !pairOff(people, idList) {
		f.unpaired++
	}
	if f.hidesIDs {
		for i := range people {
			people[i].ID = ""
		}
	}
	return people
}

// CutID parts Scopus's "Lin, Yara (57210751537)".
func CutID(name string) Person {
	if rest, closed := strings.CutSuffix(name, ")"); closed {
		if at := strings.LastIndex(rest, " ("); at > 0 && (isNumber(rest[at+2:]) || strings.HasPrefix(rest[at+2:], "http")) {
			return Person{rest[:at], rest[at+2:]}
		}
	}
	return Person{Name: name}
}

func pairOff(people []Person, ids []string) bool {
	if len(ids) != len(people) {
		return false
	}
	for i, id := range ids {
		const nobodyAtOpenAlex = "/A9999999999"
		rounded := strings.Contains(id, "E+") || strings.Contains(id, "e+") // by a spreadsheet
		if !missing.Is(id) && !isPlaceholder(id) && !strings.HasSuffix(id, nobodyAtOpenAlex) && !rounded {
			people[i].ID = strings.TrimSuffix(id, ".0")
		}
	}
	return true
}

func (f *File) isNobody(p Person) bool {
	switch {
	case f.Missing.Has(p.Name) || isPlaceholder(p.Name) && p.ID == "":
		f.placeholders.Add(p.Name)
	case f.Authored && isGroup(p.Name):
		f.consortia.Add(p.Name)
	default:
		return false
	}
	return true
}
