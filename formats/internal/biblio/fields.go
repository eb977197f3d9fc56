package biblio

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kith/kith/dataset"
)

// Field is something that exports say of a paper.
type Field uint8

// The fields.
const (
	Other Field = iota
	Title
	Abstract
	Keywords   // the authors' own
	IndexTerms // those that a service assigned
	Authors
	Source
	Year
	Cited
	AuthorIDs
	DOI
	ServiceID
	PMID
	OwnID // in a plain table, which means nothing outside it
	Volume
	Page
	Addresses
	Institutions
	Countries
	References
	Fields // how many there are
)

// String is the field's name as a column.
func (f Field) String() string {
	return [...]string{
		"", "Title", "Abstract", "Keywords", "Index terms", "Authors", "Source", "Year", "Cited by", "Author ids", "DOI",
		"Record id", "PMID", "Id", "Volume", "Page", "Addresses", "Institutions", "Countries", "References",
	}[f]
}

// Column is a column of a table, or a tag.
type Column struct {
	Name  string
	Field Field
	// Asked says that the user named it, and Carried that it is one of a plain
	// table's own, which may say something of the paper.
	Asked, Carried bool
	coded          bool // whether Name is no name to show
}

// A dialect lists for each field the keys of its columns, the best first.
type dialect [Fields]string

var tableNames = dialect{
	Title:    "title articletitle documenttitle papertitle primarytitle displayname",
	Abstract: "abstract abstractnote",
	Keywords: "authorkeywords authorskeywords keywords keyword keywordsdisplayname manualtags",
	IndexTerms: `indexkeywords indexedkeywords indexterms keywordsplus meshterms meshdescriptorname ieeeterms fieldsofstudy
		topicsdisplayname conceptsdisplayname automatictags`,
	Authors: `authorfullnames dedupedauthornames authornamesdeduped authorshipsauthordisplayname authors author authornames authorname authorlist
		authorshipsrawauthorname coauthors autores autoren auteurs`,
	Source: `sourcetitle sourcetitleanthologytitle journal journalbook journalname publicationtitle primarylocationsourcedisplayname
		hostvenuedisplayname booktitle venue conference`,
	Year: "publicationyear pubyear year yearpublished publicationdate datepublished date earlyaccessdate",
	Cited: `citedby citedbycount timescited timescitedwoscore timescitedalldatabases citingworkscount citationcount
		articlecitationcount citations cites`,
	AuthorIDs:    "authorsid authorids authorid authorsids authorshipsauthorid",
	DOI:          "doi paperdoi idsdoi doilink",
	ServiceID:    "eid utuniquewosid uniqueid lensid publicationid idsopenalex workid",
	PMID:         "pmid pubmedid idspmid",
	OwnID:        "id paperid",
	Volume:       "volume bibliovolume",
	Page:         "pagestart startpage firstpage bibliofirstpage pages pagination artno articlenumber",
	Addresses:    "addresses affiliations affiliation authoraffiliations authoraffiliation authorshipsrawaffiliationstrings",
	Institutions: "researchorganizationsstandardized authorsaffiliationsnameofresearchorganization authorshipsinstitutionsdisplayname authorshipsinstitutions institutions institution",
	Countries: `countryofstandardizedresearchorganization countryofresearchorganization authorsaffiliationscountryofresearchorganization
		authorshipscountries authorshipsinstitutionscountrycode countries country`,
	References: "references citedreferences referencedworks internalreferences",
}

// The field tags of Web of Science, in its plain and tab-delimited files alike.
var wosTags = dialect{
	Title: "ti", Abstract: "ab", Keywords: "de", IndexTerms: "id", Authors: "af au", Source: "so", Year: "py ey ea", Cited: "tc z9",
	DOI: "di", ServiceID: "ut", PMID: "pm", Volume: "vl", Page: "bp ar", Addresses: "c1 rp", Institutions: "c3", References: "cr",
}

// key reduces a name to its letters and digits. Unlike table.Key it keeps what
// is in brackets, which tells "Author(s) ID" from "Authors".
func key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// columns lists for each field the names that hold it, the best first.
func (d *dialect) columns(names []string) (byField [Fields][]int) {
	first := map[string]int{}
	for c, name := range slices.Backward(names) {
		first[key(name)] = c
	}
	for field, keys := range d {
		for key := range strings.FieldsSeq(keys) {
			if c, found := first[key]; found {
				byField[field] = append(byField[field], c)
			}
		}
	}
	return byField
}

// setColumns names the columns, and gives each field its own. Nothing is read
// from one that is ignored, by its own name or by its field's.
func (f *File) setColumns(names []string, byField [Fields][]int, coded bool) {
	f.Columns = make([]Column, len(names))
	for c, name := range names {
		f.Columns[c] = Column{Name: name, Asked: dataset.Names(f.Asked, name), coded: coded || strings.Contains(name, "_")}
	}
	for field, columns := range byField {
		for _, c := range columns {
			f.Columns[c].Field = Field(field)
		}
		hidden := len(columns) > 0 && f.Ignores(Field(field).String())
		f.byField[field] = slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return f.Ignores(names[c]) || hidden })
	}
	f.hidesIDs = len(byField[AuthorIDs]) > 0 && !f.Has(AuthorIDs)
	const manyColumns = 20 // a reference manager writes more
	f.Plain = f.Kind == "" && len(byField[ServiceID])+len(byField[PMID]) == 0 && (len(names) <= manyColumns || f.Members != "")
	for c := range f.Columns {
		column := &f.Columns[c]
		column.Carried = !f.Ignores(column.Name) && f.Plain && column.Field == Other && !isCatalogued(key(column.Name))
	}
}

// FieldName is what to call a field: the name of its column, unless that is a code.
func (f *File) FieldName(field Field) string {
	for _, c := range f.byField[field] {
		if f.Columns[c].Asked {
			return f.Columns[c].Name
		}
	}
	if !f.Has(field) || field == Authors || f.Columns[f.byField[field][0]].coded {
		return field.String()
	}
	return cmp.Or(f.Columns[f.byField[field][0]].Name, field.String())
}

var catalogueWords = sync.OnceValue(func() []string {
	return strings.Fields(`author reference funding correspondence editor documenttype itemtype openaccess publicationstage
		publisher language issue issn isbn page artno year dateadded datemodified accessdate url attachment catalog`)
})

// isCatalogued reports a column that describes a record more than its subject.
func isCatalogued(key string) bool {
	return key == "source" || key == "link" || key == "key" ||
		slices.ContainsFunc(catalogueWords(), func(word string) bool { return strings.Contains(key, word) })
}
