package search

// Result is the answer to a query. It shares no memory with the corpus.
type Result struct {
	Query   string  `json:"query"` // as it was understood
	Method  Method  `json:"method"`
	Rank    Rank    `json:"rank"`
	K       int     `json:"k"`
	Radius  float64 `json:"radius,omitempty"` // Density's, given or chosen
	Seconds float64 `json:"seconds"`

	Matches    int  `json:"matches"`           // nodes that match the query outright
	Candidates int  `json:"candidates"`        // those, and the nodes relevant through them
	Limited    bool `json:"limited,omitempty"` // candidates were capped or sampled; Notes says how

	Meaning   bool `json:"meaning,omitempty"`    // the search went by meaning as well as by words
	ByMeaning int  `json:"by_meaning,omitempty"` // candidates that words and links alone would not have found

	// Fields are Density's leading fields, without their members, and all those
	// that Communities lie in. There are none if Communities are whole fields.
	Fields []Community `json:"fields,omitempty"`
	// Leaders are the topic's most influential nodes, whatever their community.
	Leaders []Member `json:"leaders,omitempty"`
	// FromTree says that Communities are the model's own, with its ids and names.
	FromTree bool `json:"from_tree,omitempty"`
	// Opened is the community of Options.Open, without its members. Communities are then its parts.
	Opened *Community `json:"opened,omitempty"`

	Communities    []Community `json:"communities"`     // the most influential, in order
	Found          int         `json:"found,omitempty"` // how many there are in all; Core with Min stops before it knows
	Covered        float64     `json:"covered"`         // the share of all influence that those listed hold
	Outliers       int         `json:"outliers"`        // candidates in none of those found; 0 for Core with Min
	OutlierMembers []Member    `json:"outlier_members,omitempty"`

	Related     []string     `json:"related,omitempty"`     // keywords that lent relevance to nodes without the query's own
	Suggestions []Suggestion `json:"suggestions,omitempty"` // for each word that occurs nowhere
	Notes       []string     `json:"notes,omitempty"`       // what was assumed, or why nothing was found; a sentence each
}

// Community is a set of nodes that belong together.
type Community struct {
	Rank      int     `json:"rank"` // from 1
	Influence float64 `json:"influence"`
	Size      int     `json:"size"`
	ID        string  `json:"id,omitempty"`    // for Options.Open: a path of ranks such as "2.1", or the model's id
	Field     int     `json:"field,omitempty"` // the rank of the one of Result.Fields that it lies in

	Name     string   `json:"name,omitempty"`
	Keywords []string `json:"keywords"`         // what sets its members apart, most telling first
	Label    string   `json:"label,omitempty"`  // the model's community of level 1 that over half its members are in, if any
	Within   *Place   `json:"within,omitempty"` // where it lies among the model's communities

	Matched int     `json:"matched"`        // members that match the query outright
	Links   int     `json:"links"`          // between members
	Density float64 `json:"density"`        // the share of pairs of members that are linked
	Core    int     `json:"core,omitempty"` // for Core: the fewest links that a member has inside

	ByMeaning int `json:"by_meaning,omitempty"` // members that words and links alone would not have found

	Members []Member    `json:"members,omitempty"` // all of them, most influential first
	Groups  []Community `json:"groups,omitempty"`  // a large community's leading parts
}

// Place is the model's smallest community that holds over half of some nodes,
// or else the one of level 1 that holds the most.
type Place struct {
	ID    string  `json:"id"`
	Name  string  `json:"name"`
	Share float64 `json:"share"` // of the nodes
}

// Member is a node of a community.
type Member struct {
	ID        string  `json:"id"`
	Name      string  `json:"name,omitempty"`
	Node      int32   `json:"node"`                 // its number in the dataset
	Influence float64 `json:"influence"`            // sums to 1 over the candidates
	Relevance float32 `json:"relevance"`            // to the query, up to 1
	Matched   bool    `json:"matched"`              // it matches the query outright
	ByMeaning bool    `json:"by_meaning,omitempty"` // words and links alone would not have found it

	Papers   int32  `json:"papers,omitempty"`   // of its own that match, in a graph made from papers
	Links    int32  `json:"links,omitempty"`    // of its own whose text matches
	Evidence string `json:"evidence,omitempty"` // the title of the best of those papers, or the text of the best link
}

// Suggestion offers known words in place of an unknown one.
type Suggestion struct {
	Word    string   `json:"word"`
	Nearest []string `json:"nearest"` // likeliest first; may be empty
}

// Completion is a way to finish a word of a query.
type Completion struct {
	Text  string `json:"text"`  // a word, or a phrase in its quotes
	Nodes int    `json:"nodes"` // how many match it
}
