package community

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/list"
)

const (
	longestName = 48 // characters, unless its first phrase is longer
	mostInName  = 3
	// A phrase joins the first of a name if it scores the one share of it; or the
	// other, while the name is a mere word or holds for few of the documents.
	besideFirst, besideWeak = 0.45, 0.2
	// The phrase that sets a name apart from its siblings' scores at least this share.
	leastOwn = 0.08
	// A word of less merit, such as "data", is followed by leaders, unless it is in most of the documents.
	leastAloneMerit = 0.5
	// A phrase of a name is in this share of the documents.
	leastNamingShare = 0.03
	// A name whose phrases are in fewer of the documents than this says that they are only examples.
	leastCovered = 0.1
)

// word describes siblings, with names that are not yet taken, and takes them.
func (d *Describer) word(parts []Part, profiles []profile, taken map[string]bool) []Description {
	// A phrase is the own of one sibling: of those that it could name, the one that has it most often.
	claim := func(i int, s telling) float64 { return float64(s.share) * float64(len(parts[i].Members)) }
	owners, usable := map[int32]float64{}, make([]profile, len(parts))
	for i, p := range profiles {
		usable[i] = slices.DeleteFunc(slices.Clone(p), func(s telling) bool { return !s.sure || s.share < leastNamingShare })
		for _, s := range d.pick(usable[i], nil) {
			owners[s.phrase] = max(owners[s.phrase], claim(i, s))
		}
	}
	descriptions := make([]Description, len(parts))
	for i, p := range usable {
		own := slices.DeleteFunc(slices.Clone(p), func(s telling) bool { return claim(i, s) < owners[s.phrase] || s.score < leastOwn*p[0].score })
		descriptions[i] = Description{d.name(p, own, parts[i].Leaders, taken), d.keywords(profiles[i], keywordsShown)}
		taken[strings.ToLower(descriptions[i].Name)] = true // as labels are compared when read back
	}
	return descriptions
}

// name has the first of the part's own phrases that makes it new. Without one, leaders set it apart.
func (d *Describer) name(p, own profile, leaders []int32, taken map[string]bool) string {
	isFree := func(name string) bool { return !taken[strings.ToLower(name)] }
	for i := range own {
		said := d.pick(p, own[i:i+1])
		if len(said) > 1 && said[1].share > 2*said[0].share && said[1].share > 0.5 { // most of it is that
			said[0], said[1] = said[1], said[0]
		}
		texts, covered := make([]string, len(said)), float32(0)
		for i, s := range said {
			texts[i], covered = d.text(s), covered+s.share
		}
		name := capitalised(strings.Join(texts, ", "))
		if max(covered, p[0].share) < leastCovered {
			name = "Mixed: " + strings.Join(texts, ", ")
		} else if len(said) == 1 && d.isMereWord(said[0]) && d.phrases().Merit[said[0].phrase] < leastAloneMerit && said[0].share < 0.5 {
			if longer := d.joinLeaders(name+": ", leaders, mostInName); utf8.RuneCountInString(longer) <= longestName {
				name = longer
			}
		}
		if isFree(name) {
			return strings.Clone(name)
		}
	}
	subject := ""
	if len(p) > 0 {
		subject = capitalised(d.text(p[0])) + ": "
	}
	name := d.joinLeaders(subject, leaders, mostInName)
	for n, base := 1, name; !isFree(name); n++ {
		if name = fmt.Sprintf("%s (%d)", base, n-mostInName+2); n < mostInName { // a part is often led by its parent's leaders
			name = d.joinLeaders(subject, leaders, mostInName-n)
		}
	}
	return name
}

// pick adds to those said the best phrases that fit in a name, and share no word.
func (d *Describer) pick(p, said profile) profile {
	said = slices.Clone(said)
	for _, s := range p {
		length, covered, least := utf8.RuneCountInString(d.text(s)), float32(0), float32(besideFirst)
		for _, other := range said {
			length, covered = length+len(", ")+utf8.RuneCountInString(d.text(other)), covered+other.share
		}
		if covered < 0.6 || len(said) == 1 && d.isMereWord(said[0]) {
			least = besideWeak
		}
		if covered < 0.15 { // alone it would name a corner of the part
			least = 0
		}
		if len(said) == mostInName || s.score < least*p[0].score {
			break
		}
		trails := len(said) == 1 && d.isMereWord(s) && d.length(said[0]) == 1 && !d.isMereWord(said[0]) && s.score < besideFirst*p[0].score // "Perl, module"
		if trails || slices.ContainsFunc(said, func(other telling) bool {
			return d.shared(s, other) > 0 || d.abbreviates(s, other) || d.abbreviates(other, s)
		}) {
			continue
		}
		if length > longestName && len(said) > 0 {
			break
		}
		said = append(said, s)
	}
	return said
}

// abbreviates reports whether a is the initials of b.
func (d *Describer) abbreviates(a, b telling) bool {
	if d.length(a) != 1 || d.length(b) < 2 {
		return false
	}
	var initials []byte
	for word := range lexicon.Tokens(d.text(b)) {
		initials = append(initials, word[0])
	}
	return strings.EqualFold(strings.TrimSuffix(d.text(a), "s"), string(initials))
}

// complete puts a longer phrase in the place of one that mostly occurs within it.
func (d *Describer) complete(p profile) profile {
	const longest = 3
	for i := range list.First(p, 2*keywordsShown) {
		for j := i + 1; j < len(p); j++ {
			short, long := p[i], p[j]
			holds := d.length(long) > d.length(short) && d.length(long) <= longest && d.shared(short, long) == d.length(short)
			if holds && long.score >= short.score/4 && (long.share >= 0.5*short.share || long.share >= 0.3*short.share && d.isMereWord(short)) {
				long.score, short.score = short.score, long.score
				p[i], p[j] = long, short
			}
		}
	}
	return p
}

// keywords leaves out a phrase that holds a better one, lies within it, or runs on from it.
func (d *Describer) keywords(p profile, n int) []string {
	keywords, said := make([]string, 0, keywordsShown), make(profile, 0, keywordsShown)
	for _, s := range p {
		repeats := func(other telling) bool {
			shared := d.shared(s, other)
			if shared == 0 {
				return false
			}
			a, b := d.phrases().TermsOf(s.phrase), d.phrases().TermsOf(other.phrase)
			return shared >= min(len(a), len(b), 2) || a[0] == b[len(b)-1] || b[0] == a[len(a)-1]
		}
		if len(keywords) < n && (s.sure || s.share > leastNamingShare) && !slices.ContainsFunc(said, repeats) {
			keywords, said = append(keywords, strings.Clone(d.text(s))), append(said, s)
		}
	}
	return keywords
}

// text is a view of the table, which may be mapped.
func (d *Describer) text(s telling) string { return d.phrases().Texts.View(int(s.phrase)) }

func (d *Describer) length(s telling) int { return len(d.phrases().TermsOf(s.phrase)) }

// isMereWord is true of "software", and not of "Haskell".
func (d *Describer) isMereWord(s telling) bool {
	return d.length(s) == 1 && !strings.ContainsFunc(d.text(s), unicode.IsUpper)
}

// shared counts the stems of a that b has too.
func (d *Describer) shared(a, b telling) (count int) {
	t := d.phrases()
	for _, term := range t.TermsOf(a.phrase) {
		count += list.OneIf(slices.Contains(t.TermsOf(b.phrase), term))
	}
	return count
}

// capitalised leaves alone a first word with capitals of its own, such as mRNA.
func capitalised(s string) string {
	if word, _, _ := strings.Cut(s, " "); word != strings.ToLower(word) {
		return s
	}
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToTitle(first)) + s[size:]
}
