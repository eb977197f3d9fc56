package biblio_test

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/fixture"
	"github.com/kith/kith/internal/reading"
)

// twoPapers is the same collection in each format. The second paper cites the first.
var twoPapers = files{
	"scopus.csv": `Authors,Title,Year,Volume,Page start,Cited by,DOI,Affiliations,Abstract,Author Keywords,References,EID
"Ode, Kim; Roe, Ty",On ferns,2001,4,12,7,10.1/a,"Botany, Univ Kent, Canterbury, England; Univ Oslo, Oslo, Norway",Ferns are green.,ferns; spores,,2-s2.0-1
"Roe, Ty; Pym, Lu",On moss,2005,8,3,0,10.1/b,"Univ Oslo, Oslo, Norway",Moss too.,moss; Spore,"Ode K., Roe T., On ferns, J. Fern, 4, pp. 12-19, (2001)",2-s2.0-2
`,
	"plain.txt": `FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Ode, K
   Roe, T
AF Ode, Kim
   Roe, Ty
TI On
   ferns
DE ferns; spores
AB Ferns are green.
C1 [Ode, Kim] Univ Kent, Canterbury, England.
   [Roe, Ty] Univ Oslo, Oslo, Norway.
TC 7
PY 2001
VL 4
BP 12
DI 10.1/a
ER

PT J
AF Roe, Ty
   Pym, Lu
TI On moss
DE moss;
   Spore
CR Ode K, 2001, J FERN, V4, P12
PY 2005
DI 10.1/b
ER

EF
`,
	"tabbed.txt": "PT\tAF\tTI\tDE\tAB\tC1\tCR\tTC\tPY\tDI\r\n" +
		"J\tOde, Kim; Roe, Ty\tOn ferns\tferns; spores\tFerns are green.\t[Ode, Kim; Roe, Ty] Univ Kent, England; Univ Oslo, Norway\t\t7\t2001\t10.1/a\t\r\n" +
		"J\tRoe, Ty; Pym, Lu\tOn moss\tmoss; Spore\t\"Moss too.\t\tOde K, 2001, J FERN, DOI 10.1/A\t0\t2005\t10.1/b\t\r\n",
	"refs.ris": `Provider: A library

TY  - JOUR
AU  - Ode, Kim
AU  - Roe, Ty
T1  - On ferns
Y1  - 2001/03/01
N2  - Ferns are
green.
KW  - ferns
spores
AD  - Univ Kent, England
AD  - Univ Oslo, Norway
DO  - https://doi.org/10.1/a
N1  - Cited By :7
ER  -

TY  - JOUR
A1  - Roe, Ty
A1  - Pym, Lu
TI  - On moss
PY  - 2005
KW  - moss
KW  - Spore
DO  - 10.1/b
N1  - References: Ode, K., Roe, T., On ferns (2001) J. Fern
ER  -
`,
	"refs.bib": `% made by hand, so write to me@example.org
@String{kent = "Univ Kent"}
@Article{ode01, author = "Ode, Kim AND Roe, Ty", title = {On {f}erns}, year = 2001, month = mar,
  % pages = {?},
  abstract = {Ferns are green.}, keywords = {ferns, spores}, note = {Cited by: 7},
  affiliation = kent # ", England; Univ Oslo, Norway", doi = {10.1/a}}
@comment{jabref-meta: {x}}
@inproceedings(roe05,
  author = {Roe, Ty and
     Pym, Lu and {Moss and Fern Society} and others},
  title = {On moss}, date = {2005-06}, keywords = {moss; Spore}, doi = {10.1/b}, references = {10.1/a},
)
`,
	"works.jsonl": `{"id":"https://openalex.org/W1","doi":"https://doi.org/10.1/a","title":"On ferns","publication_year":2001,"cited_by_count":7,` +
		`"abstract_inverted_index":{"green.":[2],"Ferns":[0],"are":[1]},"keywords":[{"display_name":"ferns"},{"display_name":"spores"}],"authorships":[` +
		`{"author":{"id":null,"display_name":"Ode, Kim"},"institutions":[{"display_name":"Univ Kent","country_code":"GB"}]},` +
		`{"author":{},"raw_author_name":"Roe, Ty","institutions":[{"display_name":"Univ Oslo"}],"countries":["NO"]}]}
{"meta":{},"results":[{"id":"https://openalex.org/W2","doi":"10.1/b","title":"On moss","publication_year":2005,"biblio":{"volume":8},"referenced_works":["https://openalex.org/W1"],` +
		`"keywords":[{"display_name":"moss"},{"display_name":"Spore"}],"authorships":[{"author":{"display_name":"Roe, Ty"}},{"author":{"display_name":"Pym, Lu"}}]}]}
`,
	"dimensions.csv": `"About the data: Exported on Jan 1, 2020. Criteria: 'ferns'."
Publication ID,DOI,Title,Abstract,Keywords,PubYear,Authors,Authors Affiliations - Name of Research organization,Authors Affiliations - Country of Research organization,Times cited,Cited references
pub.1,10.1/a,On ferns,Ferns are green.,ferns; spores,2001,"Ode, Kim; Roe, Ty",Univ Kent; Univ Oslo,United Kingdom; Norway,7,
pub.2,10.1/b,On moss,,moss; Spore,2005,"Roe, Ty; Pym, Lu",,,0,"[Ode, Kim; Roe, Ty]|[ur.1; ur.2]|J Fern|2001|4||12-19||pub.1|7"
`,
	"scopus.bib": `Scopus
EXPORT DATE: 1 May 2024

@ARTICLE{O'de 2001,
	author = {Ode, Kim and Roe, Ty},
	title = {On ferns},
	year = {2001},
	doi = {10.1/a},
	affiliations = {Botany, Univ Kent, Canterbury, United Kingdom; Univ Oslo, Oslo, Norway},
	abstract = {Ferns are green. © 2001 Fern Press.},
	author_keywords = {ferns; spores},
	keywords = {article; nonhuman},
	source = {Scopus},
	note = {Cited by: 7; All Open Access}
}
@CONFERENCE{Roe2005, author = {Roe, Ty and Pym, Lu}, title = {On moss}, year = {2005}, doi = {10.1/b},
	author_keywords = {moss; Spore}, references = {Ode K., Roe T., On ferns, J. Fern, 4, (2001)}, source = {Scopus}}
`,
	"sheet.csv": `Authors,Author Full Names,Article Title,Author Keywords,Abstract,Addresses,Affiliations,Cited References,"Times Cited, WoS Core",Publication Year,DOI,UT (Unique WOS ID)
"Ode, K; Roe, T","Ode, Kim; Roe, Ty",On ferns,ferns; spores,Ferns are green.,"[Ode, Kim] Kent Bot, England; [Roe, Ty] Oslo Bot, Norway",Univ Kent; Univ Oslo,,7,2001,10.1/a,WOS:1
"Roe, T; Pym, L","Roe, Ty; Pym, Lu",On moss,moss; Spore,,,,"Ode K, 2001, J FERN, DOI 10.1/a",0,2005,10.1/b,WOS:2
`,
	"own.json": `[{"title":"On ferns","authors":["Ode, Kim","Roe, Ty"],"year":2001,"abstract":"Ferns are green.","keywords":["ferns","spores"],"citations":7,
"doi":"10.1/a","institutions":["Univ Kent","Univ Oslo"],"countries":["UK","Norway"]},
{"title":"On moss","authors":["Roe, Ty","Pym, Lu"],"year":2005,"keywords":["moss","Spore"],"doi":"10.1/b","references":["10.1/a"]}]`,
}

const medline = `PMID- 1
DP  - 2001 Mar
TI  - On
      ferns
LID - S01 [pii]
LID - 10.1/a [doi]
FAU - Ode, Kim
AU  - Ode K
AD  - School of Botany, University of Kent, Canterbury,
      UK.
FAU - Roe, Ty
AU  - Roe T
CN  - Fern Group
MH  - *Ferns/growth & development
MH  - Spores, Fungal
SO  - J Fern. 2001

PMID- 2
TI  - On moss
FAU - Roe, Ty
SO  - J Fern. 2005
`

func TestEveryFormatGivesTheSameNetworks(t *testing.T) {
	for name, content := range twoPapers {
		t.Run(name, func(t *testing.T) {
			for network, want := range map[string]string{
				"authors": "Ode, Kim-Roe, Ty | Pym, Lu-Roe, Ty", "citations": "10.1/b>10.1/a", "keywords": "ferns-spores | moss-spores",
				"institutions": "Univ Kent-Univ Oslo", "countries": "Norway-United Kingdom",
			} {
				expectLinks(t, files{name: content}.mustRead(t, formats.Options{Network: network}), want)
			}
			d := files{"misnamed.tsv": content}.mustRead(t, formats.Options{})
			if p := d.Papers; p.Title(0) != "On ferns" || p.Year(1) != 2005 || p.Citations(0) != 7 || d.Column("abstract").Cells.At(0) != "Ferns are green." {
				t.Errorf("the first paper is %q, cited %v, with %q; the second is of %d", p.Title(0), p.Citations(0), d.Column("abstract").Cells.At(0), p.Year(1))
			}
		})
	}
}

func TestMEDLINE(t *testing.T) {
	file := files{"pubmed.txt": medline}
	expectLinks(t, file.mustRead(t, formats.Options{}), "Ode, Kim-Roe, Ty")
	expectLinks(t, file.mustRead(t, formats.Options{Network: "keywords"}), "Ferns-Spores, Fungal")
	expectLinks(t, file.mustRead(t, formats.Options{Network: "countries"}), "United Kingdom")
}

func TestFilesMerge(t *testing.T) {
	all := maps.Clone(twoPapers)
	all["pubmed.nbib"], all["README.txt"] = medline, "Searched in May.\n"
	d := all.mustRead(t, formats.Options{Network: "citations"})
	expectLinks(t, d, "10.1/b>10.1/a | 2") // with no year, nothing shows that it is the second paper
	expectNote(t, d, "Merged 11 files: 22 records, 3 papers")
	expectNote(t, d, "skipped: README.txt")
	if got := d.Column("abstract").Cells.At(1); got != "Moss too." {
		t.Errorf("a repeat should have brought the abstract, not %q", got)
	}
}

func TestRepeats(t *testing.T) {
	d := files{"a.csv": `Authors,Title,Year,DOI
Ode K.; Roe T.,On ferns,2001,10.1/A
Ode K.; Roe T.,Ferns,2002,https://doi.org/10.1/a
Kim Ode; Ty Roe,ON FERNS.,2001,NA
Ode K.; Roe T.,On ferns,2003,NA
Ode K.; Roe T.,On ferns,2001,10.1/b
Pym L.,Editorial,2001,
Roe T.,Editorial,2001,
Roe T.,Editorial,2001,
`}.mustRead(t, formats.Options{})
	expectLinks(t, d, "Ode K.-Roe T.:3 | Pym L.")
	expectNote(t, d, "DOI or id, counted once: 1")
	expectNote(t, d, "title and year, counted once: 2")
	meetings := files{"a.csv": "who,title,year\na;b,Weekly,2020\na;b,Weekly,2020\n"}
	expectLinks(t, meetings.mustRead(t, formats.Options{Members: "who"}), "a-b:2")
}

func TestDamageIsNamed(t *testing.T) {
	cut := func(name, at string) string { return twoPapers[name][:strings.LastIndex(twoPapers[name], at)] }
	for _, c := range [][3]string{
		{"a.txt", cut("plain.txt", "PY"), "a.txt:21: the file ends inside this record, before its ER line; the export may have been cut short"},
		{"a.txt", cut("tabbed.txt", "\t0"), "a.txt:3: the last row lacks some of its cells"},
		{"a.csv", cut("scopus.csv", ",10.1/b"), "a.csv:3: the last row lacks some of its cells"},
		{"a.csv", cut("scopus.csv", "(2001)"), "cut short"},
		{"a.ris", cut("refs.ris", "ER"), "cut short"},
		{"a.ris", strings.Replace(twoPapers["refs.ris"], "ER  -\n", "", 1), "before the one on line 3 has ended"},
		{"a.bib", cut("refs.bib", "doi"), "a.bib:8: the file ends inside this entry"},
		{"a.bib", strings.Replace(twoPapers["refs.bib"], "{f}", "{f", 1), "the entry on line 3"},
		{"a.nbib", medline[:strings.LastIndex(medline, "SO")], "cut short"},
		{"a.jsonl", cut("works.jsonl", "keywords"), "after 1 whole works"},
		{"a.json", "[" + cut("works.jsonl", `{"meta`), "cut short"},
		{"a.ris", "a,b\nb,c\n", "is named as a .ris export"},
		{"a.csv", "<!DOCTYPE html>\n<html>Sign in</html>", "is a web page"},
		{"a.txt", "1: Ode K. On ferns. J Fern. 2001.\nPMID: 123.\n", "summary or abstract text"},
		{"a.txt", "FN Web of Science\nVR 1.0\nEF\n", "has no records"},
	} {
		if _, err := (files{c[0]: c[1]}).read(t, formats.Options{}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("error %v, want %q", err, c[2])
		}
	}
	expectNote(t, files{"a.txt": cut("plain.txt", "PT")}.mustRead(t, formats.Options{}), "cut short after its 1 record")
}

func TestNoPrefixPanics(t *testing.T) {
	for name, content := range twoPapers {
		for end := 1; end < len(content); end += 7 {
			if d, err := (files{name: content[:end]}).read(t, formats.Options{Network: "cocitation"}); err == nil && d.Nodes() > 1 {
				t.Errorf("%d bytes of %s have %d references", end, name, d.Nodes())
			}
		}
	}
}

func TestOptionsThatDoNotApply(t *testing.T) {
	for _, o := range []formats.Options{{Network: "keywords"}, {MinCount: 2}, {Network: "friends"}} {
		if _, err := (files{"a.csv": "source,target\na,b\n"}).read(t, o); !errors.As(err, new(formats.OptionError)) {
			t.Errorf("%+v: error %v", o, err)
		}
	}
	for _, o := range []formats.Options{{Keep: []string{"XY"}}, {Time: "XY"}, {Ignore: []string{"XY"}}} {
		if _, err := (files{"a.nbib": medline}).read(t, o); err == nil || !strings.Contains(err.Error(), `"XY"`) {
			t.Errorf("%+v: error %v", o, err)
		}
	}
	if _, err := (files{"a.nbib": medline}).read(t, formats.Options{Network: "coupling"}); err == nil || !strings.Contains(err.Error(), "no cited references") {
		t.Errorf("error %v", err)
	}
}

func TestAGraphOfWorksStaysAGraph(t *testing.T) {
	graph := `{"nodes":[{"id":"a","referenced_works":["b"]},{"id":"b"}],"links":[{"source":"a","target":"b"}]}`
	expectLinks(t, files{"g.json": graph}.mustRead(t, formats.Options{}), "a-b")
}

func TestAnIgnoredColumnGivesNothing(t *testing.T) {
	for name, content := range twoPapers {
		for _, network := range []string{"authors", "citations"} {
			d := files{name: content}.mustRead(t, formats.Options{Network: network, Ignore: []string{"abstract", "Year"}})
			columns := d.Columns
			if d.Papers != nil {
				columns = slices.Concat(columns, d.Papers.Columns)
			}
			leaks := func(c dataset.Column) bool {
				return strings.Contains(string(c.Cells.Bytes), "green") || c.Role == dataset.Time
			}
			if slices.ContainsFunc(columns, leaks) || d.Papers != nil && d.Papers.Years != nil {
				t.Errorf("%s, %s: an ignored column is in the dataset", name, network)
			}
		}
	}
}

func TestRealExports(t *testing.T) {
	dir := fixture.Data(t, "exports")
	err := reading.EachRow(t.Context(), filepath.Join(dir, "expected.csv"), func(_, row []string) error {
		d, err := formats.Read(t.Context(), filepath.Join(dir, row[0]), formats.Options{})
		if err == nil && (strconv.Itoa(d.Report.Papers) != row[1] || strconv.Itoa(d.Report.Authorships) != row[2]) {
			t.Errorf("%s: %d papers and %d authorships, want %s and %s", row[0], d.Report.Papers, d.Report.Authorships, row[1], row[2])
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestRealCitations(t *testing.T) {
	dir := fixture.Data(t, "vis")
	got, err := formats.Read(t.Context(), filepath.Join(dir, "papers.csv.gz"), formats.Options{Network: "citations"})
	if err != nil {
		t.Fatal(err)
	}
	want, err := formats.Read(t.Context(), dir, formats.Options{Directed: true})
	if err != nil {
		t.Fatal(err)
	}
	if links(got) != links(want) {
		t.Errorf("the %d links are not the %d of edges.csv", got.Graph.Links(), want.Graph.Links())
	}
}

func FuzzExports(f *testing.F) {
	for i, name := range slices.Sorted(maps.Keys(twoPapers)) {
		f.Add(twoPapers[name], uint8(i))
	}
	f.Add(medline, uint8(4))
	f.Fuzz(func(t *testing.T, content string, network uint8) {
		networks := formats.Networks()
		d, err := files{"export.txt": content}.read(t, formats.Options{Network: networks[int(network)%len(networks)], Threads: 1})
		if err == nil && (!d.Graph.Valid() || !d.Papers.Valid(d.Nodes())) {
			t.Error("the dataset does not fit together")
		}
	})
}
