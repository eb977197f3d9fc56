package reading

// Trait is something that the input proved to have, and that an option needs.
type Trait uint32

// The traits. The first nine are of the main file.
const (
	Separated   Trait = 1 << iota // cells with a separator between them
	Workbook                      // sheets
	MaybeHeaded                   // a first row that may be a header or data
	Tabular                       // rows of any kind
	LinkRows                      // a row for each link
	NamedEnds                     // links whose ends have keys
	PaperRows                     // a record for each paper or event
	TwoEnded                      // links whose ends can be of two kinds
	Attributed                    // links with named values
	NodeTable
	Text  // any file that needs decoding
	Cells // any table
)

// Meet records traits. Jobs may call it side by side.
func (f *Findings) Meet(traits Trait) {
	if f != nil {
		f.traits.Or(uint32(traits))
	}
}

// needs has a row for each option that some inputs have no use for. The others
// apply to every input, or name a column and fail if there is none.
var needs = []struct {
	flags []string
	anyOf Trait
	what  string
}{
	{[]string{"separator"}, Separated, "delimited text"},
	{[]string{"sheet"}, Workbook, "a workbook"},
	{[]string{"header"}, Tabular, "a table"},
	{[]string{"no-header"}, MaybeHeaded, "delimited text or a workbook"},
	{[]string{"source", "target"}, LinkRows | NamedEnds, "a table of links, or JSON"},
	{[]string{"list-separator"}, LinkRows, "a table of links"},
	{[]string{"members", "group", "members-separator", "max-members"}, PaperRows, "an export, or a table with lists of people (--members)"},
	{[]string{"two-mode"}, TwoEnded, "a list or a matrix of links"},
	{[]string{"edge-weight"}, LinkRows | Attributed, "links that have columns or attributes"},
	{[]string{"id"}, NodeTable, "a table of nodes (--nodes)"},
	{[]string{"encoding"}, Text, "a text file"},
	{[]string{"decimal", "missing"}, Text | Cells, "a text file or a table"},
}

// Unheeded gives what each option needs that the input lacks, by the name of its flag.
func (f *Findings) Unheeded() map[string]string {
	lacks := map[string]string{}
	for _, need := range needs {
		for _, flag := range need.flags {
			if Trait(f.traits.Load())&need.anyOf == 0 {
				lacks[flag] = need.what
			}
		}
	}
	return lacks
}
