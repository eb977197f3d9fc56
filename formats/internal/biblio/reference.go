package biblio

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kith/kith/internal/base/missing"
)

// Reference is what can be told of a cited work. Any part may be missing.
type Reference struct {
	DOI, ID      string
	Author       string // the first
	Year         int
	Title        string // up to its first comma
	Untitled     bool   // whether Title is the source, since the export has no titles
	Volume, Page string
	Text         string // the whole
}

// AsReference describes r as a reference to it would.
func (r *Record) AsReference() Reference {
	ref := Reference{
		DOI: r.DOI, ID: cmp.Or(r.Cells[ServiceID], r.Cells[OwnID]), Year: r.Year, Volume: r.Cells[Volume], Page: firstPage(r.Cells[Page]),
	}
	if ref.Title, _, _ = strings.Cut(r.Cells[Title], ", "); len(r.Authors) > 0 {
		ref.Author = r.Authors[0].Name
	}
	return ref
}

func firstPage(pages string) string {
	if end := strings.IndexAny(pages, "-–., "); end >= 0 {
		return pages[:end]
	}
	return pages
}

// Label is short enough for a map.
func (r *Reference) Label() string {
	if r.Author == "" || r.Year == 0 {
		return cmp.Or(r.DOI, r.ID, r.Text)
	}
	label := r.Author + ", " + strconv.Itoa(r.Year)
	for _, part := range [][2]string{{", ", r.Title}, {", V", r.Volume}, {", P", r.Page}} {
		if part[1] != "" {
			label += part[0] + part[1]
		}
	}
	return label
}

// References yields the text of each reference.
func (r *Record) References() iter.Seq[string] {
	cell := r.Cells[References]
	return func(yield func(string) bool) {
		if printed, ok := printedList(cell); ok {
			cell = strings.Join(printed, "\n")
		}
		separator := referenceSeparator(cell)
		for start, from := 0, 0; start < len(cell); {
			end := len(cell)
			if at := strings.Index(cell[from:], separator); at >= 0 {
				end = from + at
			}
			piece := cell[from:end]
			if from = min(end+len(separator), len(cell)); end < len(cell) && continues(piece, separator) {
				continue
			}
			if text := strings.Trim(cell[start:end], "; \r\n"); !missing.Is(text) && !yield(text) {
				return
			}
			start = from
		}
	}
}

func referenceSeparator(cell string) string {
	switch {
	case strings.Contains(cell, "]|"): // Dimensions
		return ";["
	case strings.Contains(cell, "\n") && strings.Count(cell, "\n") >= strings.Count(cell, "; "):
		return "\n"
	case strings.Contains(cell, "; "):
		return "; "
	case strings.Contains(cell, "|"):
		return "|"
	case !strings.Contains(cell, ";") && strings.Count(cell, " ") <= strings.Count(cell, ", ") && !strings.Contains(cell, ", 19") && !strings.Contains(cell, ", 20"):
		return ","
	}
	return ";"
}

// continues reports a piece after which a semicolon ends no reference: one of
// its authors, or the start of a DOI such as 10.1002/(SICI)...3.0.CO;2-K.
func continues(piece, separator string) bool {
	const longestName = 40
	if separator == ";" {
		return strings.HasSuffix(piece, ".CO") || strings.HasSuffix(piece, ".co")
	}
	return separator == "; " && len(piece) < longestName && strings.HasSuffix(piece, ".") && !strings.ContainsAny(piece, digits) && isAuthor(piece)
}

// ParseReference reads an id or DOI, or a reference as Web of Science, Scopus or Dimensions write it.
func ParseReference(text string) Reference {
	ref := Reference{Text: text, DOI: findDOI(text)}
	first, rest, _ := strings.Cut(text, ", ")
	switch {
	case !strings.ContainsAny(text, " |"):
		if ref.DOI == "" {
			ref.ID = text
		}
	case strings.Contains(text, "]|"):
		ref.readDimensions(text)
	case yearOf(first) != 0:
		ref.readWoS(text)
	case len(rest) >= 4 && yearOf(rest[:4]) != 0 && (len(rest) == 4 || rest[4] == ','):
		ref.Author = strings.TrimPrefix(first, "*")
		if _, initials := cutInitials(ref.Author); initials == "" { // "Saaty Thomas": the surname is always first
			ref.Author = strings.Replace(ref.Author, " ", ", ", 1)
		}
		ref.readWoS(rest)
	default:
		ref.readScopus(text)
	}
	return ref
}

// readDimensions reads "[authors]|[their ids]|source|year|volume|issue|pages|DOI|id|citations".
func (r *Reference) readDimensions(text string) {
	parts := append(strings.Split(text, "|"), make([]string, 9)...)
	r.Author, _, _ = strings.Cut(strings.Trim(parts[0], "[]"), ";")
	r.Untitled = true
	r.Title, r.Year, r.Volume, r.Page, r.ID = parts[2], yearOf(parts[3]), parts[4], firstPage(parts[6]), parts[8]
}

// readWoS reads "2000, ADMIN SCI QUART, V45, P425, DOI 10.2307/2667105".
func (r *Reference) readWoS(text string) {
	r.Year, r.Untitled = yearOf(text[:4]), true
	for part := range strings.SplitSeq(strings.TrimSuffix(text[min(len("2000, "), len(text)):], "."), ", ") {
		switch numbered := len(part) > 1 && !strings.Contains(part, " ") && strings.ContainsAny(part, digits); {
		case strings.HasPrefix(part, "DOI "):
			return
		case numbered && part[0] == 'V':
			r.Volume = part[1:]
		case numbered && (part[0] == 'P' || part[0] == 'p'):
			r.Page = part[1:]
		case strings.HasPrefix(part, "ARTN "):
			r.Page = part[len("ARTN "):]
		case r.Title == "":
			r.Title = part
		}
	}
}

// readScopus reads "Lee A., Yu B., Title, Source, 16, 2, pp. 49-62, (1996)" and
// the older "Lee, A., Yu, B., Title (1996) Source, 16 (2), pp. 49-62".
func (r *Reference) readScopus(text string) {
	inAuthors, afterNumber := true, false
	for part := range strings.SplitSeq(strings.ReplaceAll(text, "; ", ", "), ", ") {
		if at := strings.LastIndexByte(part, '('); at >= 0 && at+5 < len(part) && part[at+5] == ')' && yearOf(part[at+1:at+5]) != 0 {
			r.Year = cmp.Or(r.Year, yearOf(part[at+1:at+5]))
			part = cmp.Or(strings.TrimSpace(part[:at]), strings.TrimSpace(part[at+6:]))
		}
		number, _, _ := strings.Cut(strings.TrimSuffix(part, "."), " (")
		switch {
		case part == "":
		case r.Author == "" && r.Title == "" && strings.Count(part, " ") < 4:
			r.Author = part
		case inAuthors && r.Author != "" && isInitials(part):
			if _, given := cutInitials(r.Author); given == "" && !strings.Contains(r.Author, ",") {
				r.Author += ", " + part
			}
		case inAuthors && !strings.ContainsAny(r.Author, " ,") && strings.HasPrefix(text, r.Author+", "+part+", ") && isGivenName(part, text):
			r.Author += ", " + part
		case inAuthors && (isAuthor(part) || isSurname(part, text)):
		case inAuthors:
			r.Title, inAuthors = part, false
		case strings.HasPrefix(part, "pp. ") || strings.HasPrefix(part, "p. "):
			_, pages, _ := strings.Cut(part, " ")
			r.Page = cmp.Or(r.Page, firstPage(pages))
		case isNumber(number) && !afterNumber && r.Page == "":
			r.Volume = number
		}
		afterNumber = isNumber(number)
	}
}

func isAuthor(part string) bool {
	_, initials := cutInitials(trimSuffix(part))
	return initials != "" && strings.Count(part, " ") < 5 || isSuffix(part) || isInitials(part) || strings.EqualFold(part, "et al.")
}

// isGivenName tells "Lee, Ann, Title, (1996)" from "UNESCO, Title, (1996)".
func isGivenName(part, text string) bool {
	_, after, _ := strings.Cut(text, part+", ")
	words := strings.Fields(part)
	return len(words) <= 3 && strings.IndexFunc(after, unicode.IsLetter) == 0 && !strings.HasPrefix(after, "pp. ") &&
		!slices.ContainsFunc(words, func(word string) bool { return strings.IndexFunc(word, unicode.IsUpper) != 0 })
}

// isSurname reports whether initials follow the part in text, as they do "Yu" in "Lee, A., Yu, B., Title".
func isSurname(part, text string) bool {
	const longestName = 40
	if len(part) > longestName {
		return false
	}
	_, after, _ := strings.Cut(text, ", "+part+", ")
	after, _, _ = strings.Cut(after, ",")
	return isInitials(after) && strings.Contains(after, ".")
}
