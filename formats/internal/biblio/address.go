package biblio

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/missing"
)

var patterns = sync.OnceValue(func() (p struct{ people, mail, printedName *regexp.Regexp }) {
	// Web of Science heads an address with its people: in square brackets, or as "Lee, A (Reprint Author), ".
	p.people = regexp.MustCompile(`\[[^\]]*\]|[^\n.]*\((?i:corresponding|reprint) author\),`)
	p.mail = regexp.MustCompile(`(?i)(electronic address|e-?mail)?:?\s*\S+@\S+`)
	p.printedName = regexp.MustCompile(`'display_name': (?:'([^']*)'|"([^"]*)")`)
	return p
})

// addresses lists the parts of each address.
func (r *Record) addresses() (addresses [][]string) {
	cell := r.Cells[Addresses]
	if strings.ContainsAny(cell, "[(") {
		cell = patterns().people.ReplaceAllString(cell, "")
	}
	if strings.Contains(cell, "@") {
		cell = patterns().mail.ReplaceAllString(cell, "")
	}
	for _, address := range items(cell) {
		parts := strings.Split(address, ",")
		for i, part := range parts {
			parts[i] = strings.Trim(part, ". ")
		}
		if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) > 0 {
			addresses = append(addresses, parts)
		}
	}
	return addresses
}

// Institutions lists those that the export names, else the main one of each address.
func (r *Record) Institutions() (names []string) {
	cell := r.Cells[Institutions]
	if strings.HasPrefix(strings.TrimLeft(cell, "[|"), "{'") { // OpenAlex's CSV has Python's dictionaries
		for _, match := range patterns().printedName.FindAllStringSubmatch(cell, -1) {
			names = append(names, match[1]+match[2])
		}
		return names
	}
	if cell != "" {
		return slices.DeleteFunc(items(cell), missing.Is)
	}
	for _, parts := range r.addresses() {
		if name := mainInstitution(parts); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// institutionWords mark a part of an address, from those of a whole institution
// down to those that may be a unit within one. A * stands for any ending.
var institutionWords = [][]string{
	strings.Fields("univ universit* universid* uniwersytet polytech* politecn* hochschule"),
	strings.Fields("acad academ* akadem* cnrs inria inserm csic conicet nasa council corp corporation inc ltd gmbh company ministry agency survey"),
	strings.Fields("inst institu* istitut* museum museo museu hosp hospital* hopital clinic foundation fundaci* observ*"),
	strings.Fields("coll college school sch ecole cent center centre centro ctr lab labs laborat*"),
}

var unitWords = strings.Fields("dept depart* dipartimento div division fac facul* section unit program* chair")

func mentions(part string, marks []string) bool {
	for word := range strings.FieldsFuncSeq(part, func(r rune) bool { return !unicode.IsLetter(r) }) {
		for _, mark := range marks {
			if stem, open := strings.CutSuffix(mark, "*"); word == stem || open && strings.HasPrefix(word, stem) {
				return true
			}
		}
	}
	return false
}

// mainInstitution picks "Univ Kent" from "Sch Biosci, Univ Kent, Canterbury, England".
func mainInstitution(parts []string) string {
	folded := make([]string, len(parts))
	for i, part := range parts {
		folded[i] = lexicon.Fold(part)
	}
	for rank, marks := range institutionWords {
		at := slices.IndexFunc(folded, func(part string) bool { return mentions(part, marks) && (rank == 0 || !mentions(part, unitWords)) })
		switch {
		case at < 0:
		case at == 1 && rank > 1 && isCapitals(parts[0]): // "MIT, Media Lab"
			return parts[0]
		case strings.HasSuffix(folded[at], "university of california") && at+2 < len(parts) && !mentions(folded[at+1], unitWords):
			return parts[at] + ", " + parts[at+1] // its campus
		default:
			name, _, _ := strings.Cut(parts[at], " (") // an acronym that only some addresses give
			return name
		}
	}
	// With no such word it is the first that is no unit, unless that is a country.
	at := slices.IndexFunc(folded, func(part string) bool { return !mentions(part, unitWords) })
	if at < 0 || country(parts[at]) != "" {
		return ""
	}
	return parts[at]
}

// Countries lists those that the export names, else that of each address.
func (r *Record) Countries() (names []string) {
	if cell := r.Cells[Countries]; cell != "" {
		for _, name := range items(cell) {
			if known := countryNames().byCode[name]; known != "" { // so NA is Namibia
				names = append(names, known)
			} else if known := countryNames().byName[key(lexicon.Fold(name))]; known != "" {
				names = append(names, known)
			} else if !missing.Is(name) {
				names = append(names, name)
			}
		}
		return names
	}
	for _, parts := range r.addresses() {
		const postcodeAndCountry = 2
		for i := len(parts) - 1; i >= max(len(parts)-postcodeAndCountry, 0); i-- {
			if name := country(parts[i]); name != "" {
				names = append(names, name)
				break
			}
		}
	}
	return names
}
