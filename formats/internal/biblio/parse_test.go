package biblio

import (
	"slices"
	"strings"
	"testing"
)

func TestListsOfPeople(t *testing.T) {
	for _, c := range []struct{ column, want string }{ // cells are parted by " / ", and people by " + "
		{"Ode K, Pym LM, Roe T. / Roe T, Ode K. / Pym LM.", "Ode K + Pym LM + Roe T / Roe T + Ode K / Pym LM"},
		{"Ode K, Roe T; FERN Trial Group. / Roe T, Ode K Jr, Pym L 3rd.", "Ode K + Roe T / Roe T + Ode K Jr + Pym L 3rd"},
		{"Kim Ode, Lu Pym and Ty Roe / Kim Ode & Lu Pym / Kim Ode, Ty Roe et al.", "Kim Ode + Lu Pym + Ty Roe / Kim Ode + Lu Pym / Kim Ode + Ty Roe"},
		{"Ode, Kim; Pym, Lu & Roe, Ty / Ode, Kim and Roe, Ty and others", "Ode, Kim + Pym, Lu + Roe, Ty / Ode, Kim + Roe, Ty"},
		{"Ode, K., Pym, L.-M., & Roe, T. / Ode, K., Jr., Roe, T.", "Ode, K. + Pym, L.-M. + Roe, T. / Ode, K., Jr. + Roe, T."},
		{"Ode K., Jr., Roe T. / Ode K.; Jr.; Roe T.", "Ode K., Jr. + Roe T. / Ode K., Jr. + Roe T."},
		{"Kim Ode, Jr., Ty Roe, Lu Pym", "Kim Ode, Jr. + Ty Roe + Lu Pym"},
		{"Sanz Gil, Ana Luz; van der Aa, Jan Piet / Sanz Gil, Ana Luz", "Sanz Gil, Ana Luz + van der Aa, Jan Piet / Sanz Gil, Ana Luz"},
		{"Ode K.; Pym L. / Ode K., Roe T. / Ode K.|Roe T. / Ode K.\nPym L.", "Ode K. + Pym L. / Ode K. + Roe T. / Ode K. + Roe T. / Ode K. + Pym L."},
		{"Kim Ode, Lu Pym, Ty Roe / Ode, Kim; Roe, Ty", "Kim Ode + Lu Pym + Ty Roe / Ode, Kim + Roe, Ty"},
		{"Ode, Kim / Roe, Ty / Force, Al", "Ode, Kim / Roe, Ty / Force, Al"},
		{"[Anonymous] / NA / Ode K.; et al.; Unknown / Na Li; Li Nan / Food and Drug Administration; Board J.; Al Force", " /  / Ode K. / Na Li + Li Nan / Board J. + Al Force"},
		{`['Ode, Kim', "O'Roe, Ty"] / ["Ode, Kim","Pym, Lu"] / []`, "Ode, Kim + O'Roe, Ty / Ode, Kim + Pym, Lu / "},
		{"王伟，李娜，张敏 / 王伟；张敏", "王伟 + 李娜 + 张敏 / 王伟 + 张敏"},
	} {
		cells := strings.Split(c.column, " / ")
		f := &File{Authored: true, lists: learnStyle(slices.Clone(cells), "", true)}
		for i, cell := range cells {
			var names []string
			for _, p := range f.people(nil, cell, "") {
				names = append(names, p.Name)
			}
			cells[i] = strings.Join(names, " + ")
		}
		if got := strings.Join(cells, " / "); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.column, got, c.want)
		}
	}
}

func TestOtherMembersKeepTheirAnds(t *testing.T) {
	const cell = "Research and Development; Sales; Board of Trade"
	f := &File{lists: learnStyle([]string{cell}, "", false)}
	if got := f.people(nil, cell, ""); len(got) != 3 {
		t.Errorf("got %v", got)
	}
}

func TestSplitName(t *testing.T) {
	for name, want := range map[string]string{
		"Ode, Kim A.": "Ode|Kim A.", "Ode K.A.": "Ode|K.A.", "ODE KA": "ODE|KA", "van der Aa J. P.": "van der Aa|J. P.",
		"Jan van der Aa": "van der Aa|Jan", "K. A. Ode": "Ode|K. A.", "Kim Ode Jr.": "Ode|Kim", "Ode Jr., K.": "Ode|K.", "Plato": "Plato|",
	} {
		if surname, given := SplitName(name); surname+"|"+given != want {
			t.Errorf("%s: got %s|%s, want %s", name, surname, given, want)
		}
	}
}

func TestReferences(t *testing.T) {
	for cell, want := range map[string]string{
		"Ode KA, 2001, J FERN, V4, P12, DOI 10.1/a; Roe Ty, 1990, FERNS":                                    "Ode KA, 2001, J FERN, V4, P12 <10.1/a> + Roe, Ty, 1990, FERNS",
		"Ode K, 2001, J FERN, V4, pE1, DOI [10.1/a, 10.1/b]\nRoe T, 1990, J MOSS, V2, ARTN 77":              "Ode K, 2001, J FERN, V4, PE1 <10.1/a> + Roe T, 1990, J MOSS, V2, P77",
		"Ode K.A., Roe T., Et al., On ferns, J. Fern, 4, 2, pp. 12-19, (2001); Pym L., Moss, (1990)":        "Ode K.A., 2001, On ferns, V4, P12 + Pym L., 1990, Moss",
		"Ode, K., Roe, T., On ferns (2001) J. Fern, 4 (2), pp. 12-19; Pym, L., (1990) Moss, , Oslo":         "Ode, K., 2001, On ferns, V4, P12 + Pym, L., 1990, Moss",
		"Ode K.; Roe T.; On ferns, J. Fern, 4, pp. 12-19, (2001); Pym L., Moss, (1990)":                     "Ode K., 2001, On ferns, V4, P12 + Pym L., 1990, Moss",
		"[Ode, Kim; Roe, Ty]|[ur.1; ur.2]|J Fern|2001|4|2|12-19|10.1/a|pub.1|7;[]|[]|Moss|1990|||||pub.2|0": "Ode, Kim, 2001, J Fern, V4, P12 <10.1/a> + pub.2",
		"10.1002/(SICI)1<7::AID>3.0.CO;2-K;https://doi.org/10.1/b":                                          "10.1002/(SICI)1<7::AID>3.0.CO;2-K <10.1002/(SICI)1<7::AID>3.0.CO;2-K> + 10.1/b <10.1/b>",
		"Ode, Kim Lu, On ferns, J. Fern, 4, 2, pp. 12-19, (2001); UNESCO, Ferns, (1990)":                    "Ode, Kim Lu, 2001, On ferns, V4, P12 + UNESCO, 1990, Ferns",
		"W1|W2": "W1 + W2", "p1, p2": "p1 + p2", "['W1', 'W2']": "W1 + W2",
	} {
		var r Record
		var got []string
		r.Cells[References] = cell
		for text := range r.References() {
			ref := ParseReference(text)
			got = append(got, strings.TrimSuffix(ref.Label()+" <"+ref.DOI+">", " <>"))
		}
		if strings.Join(got, " + ") != want {
			t.Errorf("%s\n got %s\nwant %s", cell, strings.Join(got, " + "), want)
		}
	}
}

func TestAddresses(t *testing.T) {
	for cell, want := range map[string]string{
		"[Ode, Kim; Roe, Ty] Univ Kent, Sch Biosci, Canterbury, England; MIT, Media Lab, Cambridge, MA 02139 USA.": "Univ Kent + MIT / United Kingdom + United States",
		"Institute of Botany, Chinese Academy of Sciences, Beijing, 100093, China":                                 "Chinese Academy of Sciences / China",
		"Department of Biology, University of New Mexico, Albuquerque, New Mexico. Electronic address: a@b.org.":   "University of New Mexico / United States",
		"Dept of Soil, University of California, Davis, CA, United States":                                         "University of California, Davis / United States",
		"Ode, K (Corresponding Author), Univ Ulster, Belfast, North Ireland.\nKew, Richmond, Surrey, England.":     "Univ Ulster + Kew / United Kingdom + United Kingdom",
		"YALE UNIV,DEPT BOT,NEW HAVEN,CT 06520; Tbilisi State Univ, Tbilisi, Georgia":                              "YALE UNIV + Tbilisi State Univ / United States + Georgia",
	} {
		var r Record
		r.Cells[Addresses] = cell
		if got := strings.Join(r.Institutions(), " + ") + " / " + strings.Join(r.Countries(), " + "); got != want {
			t.Errorf("%s\n got %s\nwant %s", cell, got, want)
		}
	}
}

func TestPlainText(t *testing.T) {
	for latex, want := range map[string]string{
		`N{\'u}{\~n}ez M\"{u}ller Fran\c cois Garc{\'\i}a`: "Núñez Müller François García",
		`{DNA} in \emph{E.~coli} \& {[}sic] 5\%`:           "DNA in E. coli & [sic] 5%",
		`S{\o}ren Gau\ss{} {\L}ukasz \v{S}ip`:              "Søren Gauß Łukasz Šip",
	} {
		if got := plainText(latex); got != want {
			t.Errorf("%s: got %s", latex, got)
		}
	}
}

func TestClean(t *testing.T) {
	var r Record
	r.Cells[Title], r.Cells[Keywords] = "<i>E. coli</i>&amp;#8212;p<0.05 in H<inf>2</inf>O", "R&amp;D; AT&T; x"
	r.Cells[Abstract] = "We test (c) and (d). (C) 2010 Fern Press Inc. All rights reserved."
	r.clean()
	if got := strings.Join(r.Cells[Title:IndexTerms], " | "); got != "E. coli—p<0.05 in H2O | We test (c) and (d). | R&D; AT&T; x" {
		t.Errorf("got %s", got)
	}
}

func TestFindYear(t *testing.T) {
	for _, cell := range []string{"2019", "2019.0", "2,019", "2019 Mar-Apr", "25/03/2019", "20190325", "2019///", "MAR 2019", "1553500000"} {
		if got := findYear(cell); got != 2019 {
			t.Errorf("%s: got %d", cell, got)
		}
	}
	if got := findYear("in press") + findYear("") + findYear("12"); got != 0 {
		t.Errorf("got %d", got)
	}
}
