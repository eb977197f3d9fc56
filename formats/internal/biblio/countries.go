package biblio

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/kith/kith/internal/base/lexicon"
)

// countryAliases has, after each code, what addresses say besides the name in Unicode's CLDR.
// The first takes the place of that name if it has a + before it.
const countryAliases = `
US USA, United States of America, Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Hawaii, Idaho, Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota, Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, New York, North Carolina, North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island, South Carolina, South Dakota, Tennessee, Texas, Utah, Vermont, Virginia, Washington, Wisconsin, Wyoming
GB UK, England, Scotland, Wales, North Ireland, Northern Ireland, Great Britain
AU New South Wales
CN Peoples R China, PR China, PRC
KR Korea, Republic of Korea
KP Democratic People's Republic of Korea
RU Russian Federation
DE Fed Rep Ger, Deutschland, Ger Dem Rep
NL The Netherlands, Holland
CZ Czech Republic
TR Turkiye
AE U Arab Emirates, UAE
VN Viet Nam
BR Brasil
ES Espana
IT Italia
CI Ivory Coast, Cote Ivoire
BA +Bosnia and Herzegovina, Bosnia & Herceg
TT +Trinidad and Tobago
HK +Hong Kong
MO +Macao, Macau
MK +North Macedonia
SZ +Eswatini
MM +Myanmar
PS +Palestine
CD +Democratic Republic of the Congo, Dem Rep Congo, Democratic Republic Congo
CG +Congo, Rep Congo
DO Dominican Rep
PG Papua N Guinea
SY Syrian Arab Republic
BN Brunei Darussalam`

var countryNames = sync.OnceValue(func() (names struct{ byCode, byName map[string]string }) {
	names.byCode, names.byName = map[string]string{}, map[string]string{}
	for a := 'A'; a <= 'Z'; a++ {
		for b := 'A'; b <= 'Z'; b++ {
			code := string([]rune{a, b})
			if region, err := language.ParseRegion(code); err == nil && region.IsCountry() {
				names.byCode[code] = display.English.Regions().Name(region)
			}
		}
	}
	for _, name := range names.byCode {
		names.byName[key(lexicon.Fold(name))] = name
	}
	for line := range strings.Lines(strings.TrimSpace(countryAliases)) {
		code, aliases := line[:2], strings.Split(strings.TrimSpace(line[2:]), ", ")
		aliases = append(aliases, names.byCode[code])
		if better, found := strings.CutPrefix(aliases[0], "+"); found {
			names.byCode[code] = better
		}
		for _, alias := range aliases {
			names.byName[key(alias)] = names.byCode[code]
		}
	}
	delete(names.byName, "")
	return names
})

// country names the country with which a part of an address ends, or gives "".
func country(part string) string {
	const longestName = 6 // in words
	words := strings.FieldsFunc(lexicon.Fold(part), func(r rune) bool { return !unicode.IsLetter(r) })
	for start := max(len(words)-longestName, 0); start < len(words); start++ {
		if name := countryNames().byName[strings.Join(words[start:], "")]; name != "" && (start == 0 || !mentions(words[start-1], []string{"of", "univ"})) {
			return name
		}
	}
	// Older records end an address in the United States with its state and ZIP code.
	if before, zip := cutLastWord(part); len(before) >= 2 && len(zip) == 5 && isNumber(zip) {
		if _, state := cutLastWord(before); len(state) == 2 && isCapitals(state) {
			return countryNames().byCode["US"]
		}
	}
	return ""
}
