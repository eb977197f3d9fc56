package biblio_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/formats"
)

// Each kind is a sum over the lists that two nodes share, which is taken here pair by pair.
func TestFractionalCountsMatchBruteForce(t *testing.T) {
	rng, table := rand.New(rand.NewPCG(3, 4)), "id,title,authors,keywords,references\n"
	lists := map[string]map[string][]string{"authors": {}, "keywords": {}, "cocitation": {}, "coupling": {}}
	for p := range 120 {
		paper := fmt.Sprint("p", p)
		for i, kind := range []string{"authors", "keywords", "cocitation"} {
			for _, item := range rng.Perm(40)[:1+rng.IntN(6)] {
				lists[kind][paper] = append(lists[kind][paper], fmt.Sprint("akr"[i:i+1], item))
			}
		}
		for _, reference := range lists["cocitation"][paper] {
			lists["coupling"][reference] = append(lists["coupling"][reference], paper)
		}
		table += fmt.Sprintf("%s,On %[1]s,%s,%s,%s\n", paper,
			strings.Join(lists["authors"][paper], ";"), strings.Join(lists["keywords"][paper], ";"), strings.Join(lists["cocitation"][paper], ";"))
	}
	for kind, groups := range lists {
		for _, o := range []formats.Options{{MinCount: 1, Threads: 1}, {MinCount: 4, Threads: 3}} {
			want, counts := map[[2]string]float64{}, map[string]int{}
			for _, group := range groups {
				for _, u := range group {
					counts[u]++
				}
			}
			for _, group := range groups {
				for _, u := range group {
					for _, v := range group {
						if u < v && min(counts[u], counts[v]) >= o.MinCount {
							want[[2]string{u, v}] += 1 / float64(len(group)-1)
						}
					}
				}
			}
			o.Network = kind
			d := files{"a.csv": table}.mustRead(t, o)
			for l := range d.Graph.All() {
				u, v := d.IDs.At(int(l.Source)), d.IDs.At(int(l.Target))
				if w := want[[2]string{min(u, v), max(u, v)}]; math.Abs(w-float64(l.Weight)) > 1e-5 {
					t.Fatalf("%s: %s-%s weighs %v, want %v", kind, u, v, l.Weight, w)
				}
			}
			if d.Graph.Links() != len(want) {
				t.Errorf("%s, %d: %d links, want %d", kind, o.MinCount, d.Graph.Links(), len(want))
			}
		}
	}
}

func TestReferencesResolve(t *testing.T) {
	file := files{"a.csv": `id,title,authors,references
p1,A,Ode K.,"Roe T, 1990, J MOSS, V2, P7, DOI 10.1/x; Pym L, 1980, FERNS"
p2,B,Ode K.,"ROE TY, 1990, JOURNAL MOSS, V2, P7"
p3,C,Ode K.,"https://doi.org/10.1/X"
p4,D,Ode K.,"Roe T, 1990, J MOSS, V2, P7, DOI 10.1/other"
p5,E,Ode K.,"Pym L., Ferns, (1980); Roe T, 1990, J MOSS, V2, P8"
`}
	d := file.mustRead(t, formats.Options{Network: "coupling"})
	expectLinks(t, d, "p1-p2:0.5 | p1-p3:0.5 | p1-p5 | p2-p3:0.5")
	expectNote(t, d, "Of 7 references, 43% were identified by DOI or id, 29% by author")
	expectNote(t, d, "left out: 1 of 5")
	d = file.mustRead(t, formats.Options{Network: "coupling", MaxMembers: 2})
	expectLinks(t, d, "p1-p5 | p2 | p3")
	expectNote(t, d, "more than 2 papers cite, which couple none: 1, the most cited by 3")
}

func TestKeywordsAreOneAcrossSpellings(t *testing.T) {
	d := files{"a.csv": `title,authors,keywords,year
A,Ode K.,"Self-organizing maps; data sets; case studies; organ; C++; AIDS",2001
B,Ode K.,"self organizing map, Dataset, Case-Study, organization, C, aid",2002
C,Ode K.,"self-organizing maps; dataset; communities of practice; community of practice",2003
`}.mustRead(t, formats.Options{Network: "keywords", MinCount: 2})
	expectLinks(t, d, "Self-organizing maps-case studies:0.4 | Self-organizing maps-data sets:0.9 | case studies-data sets:0.4")
	expectNote(t, d, "Keywords in fewer than 2 papers, left out: 7 of 10")
}

func TestTheDefaultMapIsReadable(t *testing.T) {
	rng, table := rand.New(rand.NewPCG(5, 6)), "title,authors,keywords\n"
	for p := range 4000 {
		table += fmt.Sprintf("On %d,a%[1]d;b,k%d;k%d;k%d\n", p, rng.IntN(50), rng.IntN(1500), rng.IntN(90000))
	}
	d := files{"a.csv": table}.mustRead(t, formats.Options{Network: "keywords"})
	if expectNote(t, d, "--min-count"); d.Nodes() < 500 || d.Nodes() > 1000 {
		t.Errorf("%d keywords", d.Nodes())
	}
	if d = (files{"a.csv": table}).mustRead(t, formats.Options{}); d.Nodes() != 4001 {
		t.Errorf("%d authors", d.Nodes())
	}
}

func TestIDsAreTheIdentity(t *testing.T) {
	file := files{"a.csv": `Authors,Author(s) ID,Title
"Wu Y., Ode K.",1;3;,A
"Wu Y., Roe T.",2;4;,B
"Wu Y.Z., Ode K., Fern Group",1;3,C
Ode K.,5.7E+10,D
`}
	d := file.mustRead(t, formats.Options{})
	if expectLinks(t, d, "1-3:2 | 2-4"); d.Name(0) != "Wu Y." || d.Report.Authorships != 7 {
		t.Errorf("the first is %q, of %d authorships", d.Name(0), d.Report.Authorships)
	}
	expectLinks(t, file.mustRead(t, formats.Options{Ignore: []string{"author(s) id"}}), "Ode K.-Wu Y. | Ode K.-Wu Y.Z. | Roe T.-Wu Y.")
}

func TestVariantsAreListedAndAThesaurusMergesThem(t *testing.T) {
	folder := files{"a.csv": `authors,title,keywords,year
"Núñez, Ana; Ode, K.",A,svm; humans,2001
"Nunez, Ana; Ode, Kim A.; Wu, Y.",B,Support vector machines; ferns,2002
"Núñez, Ana; Wu, Yan; Wu, Yun",C,,2003
"Roe, T.; Roe, Ty",D,,2004
`}
	d := folder.mustRead(t, formats.Options{})
	if want := [][2]string{{"Nunez, Ana", "Núñez, Ana"}, {"Ode, K.", "Ode, Kim A."}}; d.Nodes() != 9 || !slices.Equal(d.Report.Variants, want) {
		t.Errorf("%d people, with the variants %q", d.Nodes(), d.Report.Variants)
	}
	if d = folder.mustRead(t, formats.Options{MergeIDs: true}); d.Nodes() != 8 {
		t.Errorf("%d people after merging ids", d.Nodes())
	}
	folder["t.txt"] = "label\treplace by\nnunez, ana\tnúñez, ana\node, k.\tode, kim a.\nroe, t.\t\nSVM\tsupport vector machine\nhuman\nnobody\tx\n"
	d = folder.mustRead(t, formats.Options{Thesaurus: "t.txt", MinCount: 2})
	expectLinks(t, d, "Núñez, Ana-Ode, Kim A.:1.5")
	expectNote(t, d, `match nothing: 1 ("nobody")`)
	expectLinks(t, folder.mustRead(t, formats.Options{Thesaurus: "t.txt", Network: "keywords"}), "Support vector machines-ferns")
	if err := os.WriteFile("t.txt", []byte("a,b\nc,d\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := formats.Read(t.Context(), "a.csv", formats.Options{Thesaurus: "t.txt"}); err == nil || !strings.Contains(err.Error(), "not a thesaurus") {
		t.Errorf("error %v", err)
	}
}

func TestASpreadsheetsFillerIsSkipped(t *testing.T) {
	d := files{"a.csv": "My papers\n\nAuthors;Title;Cited by\n;;(times)\nOde K., Roe T.;Ferns;3\n;;\nTotal;;3\n"}.mustRead(t, formats.Options{})
	if expectLinks(t, d, "Ode K.-Roe T."); d.Report.Papers != 1 {
		t.Errorf("%d papers", d.Report.Papers)
	}
}

func TestARowForEachAuthorAndPaper(t *testing.T) {
	d := files{"a.csv": "doi,title,author,year\n10.1/a,Ferns,Ode K.,2001\n10.1/a,Ferns,Roe T.,2001\n10.1/b,Moss,Roe T.,2005\n"}.mustRead(t, formats.Options{})
	if expectLinks(t, d, "Ode K.-Roe T."); d.Papers.Len() != 2 || d.Papers.Title(1) != "Moss" || d.Papers.Year(1) != 2005 {
		t.Errorf("the papers are %+v", d.Papers)
	}
}
