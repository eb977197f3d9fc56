package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Method is a way to form communities from a query's candidates.
type Method string

// The methods.
const (
	Density Method = "density" // DBSCAN on the embeddings: fields, and the communities in them
	Groups  Method = "groups"  // Leiden on the links: connected teams
	Core    Method = "core"    // connected k-cores: every member has k links inside
)

// Rank is a way to give a community one influence.
type Rank string

// The ranks.
const (
	Sum  Rank = "sum"  // its members' total: its share of the topic
	Mean Rank = "mean" // its members' average
	Min  Rank = "min"  // its weakest member's; with Core, the model of Li, Qin, Yu and Mao (2015)
	KICQ Rank = "kicq" // with Core only: Islam et al.'s blend of cohesion and relevance
)

// Methods lists the methods.
func Methods() []Method { return []Method{Density, Groups, Core} }

// Ranks lists the ranks.
func Ranks() []Rank { return []Rank{Sum, Mean, Min, KICQ} }

// Options steers a search. The zero value is the default.
type Options struct {
	Top    int    // how many communities to give; 0 means 5
	K      int    // Density: points within the radius of a core point; Groups: least size; Core: least degree; 0 means 5
	Method Method // "" means Density, or Core with KICQ, or Groups where there are no embeddings
	Rank   Rank   // "" means Sum
	Weight string // a column of numbers; influence is then relevance times it, and not what links give
	Around string // the id or name of a node; only its surroundings are searched

	Fields bool   // rank whole fields, however much of the influence one holds
	Open   string // the ID of a community of this same search, whose parts are then ranked

	Radius     float64  // Density's; 0 chooses one for each query
	Paper      bool     // Density as in the paper: on the unaltered last layer of all nodes
	Resolution float64  // Leiden's, where higher gives smaller groups; 0 estimates one
	Beta       *float64 // KICQ's weight of cohesion, from 0 to 1; nil means 0.5

	MatchesOnly   bool // relevance does not spread, so every member matches the query
	WordsOnly     bool // the corpus's Meaning is not used
	MaxCandidates int  // keep the most relevant; 0 means 100,000 for Density, 500,000 for Groups, all for Core
	ListOutliers  bool // fill in Result.OutlierMembers

	Seed    uint64
	Threads int // 0 means every core
}

// NeedsEmbeddings reports whether the options ask for a method that only a
// trained model has. The default, Density, does.
func (o Options) NeedsEmbeddings() bool {
	return strings.EqualFold(string(o.Method), string(Density)) ||
		o.Method == "" && !strings.EqualFold(string(o.Rank), string(KICQ))
}

// isPublished reports whether the options ask for a method as its paper has it:
// communities stay whole, and influence is PageRank.
func (o Options) isPublished() bool { return o.Paper || o.Method == Core }

// Validate reports options that no search could accept, as an [*InputError].
func (o Options) Validate() error {
	_, err := o.resolve(true)
	return err
}

// resolve fills in the defaults.
func (o Options) resolve(trained bool) (Options, error) {
	o.Top, o.K = cmp.Or(o.Top, 5), cmp.Or(o.K, 5)
	o.Rank = cmp.Or(Rank(strings.ToLower(string(o.Rank))), Sum)
	switch {
	case o.Method != "":
		o.Method = Method(strings.ToLower(string(o.Method)))
	case o.Rank == KICQ:
		o.Method = Core
	case trained || o.Paper || o.Radius != 0:
		o.Method = Density
	default:
		o.Method = Groups
	}
	o.MaxCandidates = cmp.Or(o.MaxCandidates, map[Method]int{Density: 100_000, Groups: 500_000, Core: math.MaxInt}[o.Method])
	o.Beta = cmp.Or(o.Beta, new(0.5))

	switch {
	case !slices.Contains(Methods(), o.Method):
		return o, invalidf("there is no method %q; choose density, groups or core", o.Method)
	case !slices.Contains(Ranks(), o.Rank):
		return o, invalidf("there is no rank %q; choose sum, mean, min or kicq", o.Rank)
	case o.Top < 0 || o.K < 0 || o.MaxCandidates < 0:
		return o, invalidf("r, k and the limit on candidates must be positive")
	case o.K > math.MaxInt32/2:
		return o, invalidf("k of %d is more than any graph has nodes", o.K)
	case !(o.Radius >= 0) || math.IsInf(o.Radius, 0):
		return o, invalidf("the radius must be a positive number, not %g", o.Radius)
	case !(o.Resolution >= 0) || math.IsInf(o.Resolution, 0):
		return o, invalidf("the resolution must be a positive number, not %g", o.Resolution)
	case !(*o.Beta >= 0 && *o.Beta <= 1):
		return o, invalidf("beta must be from 0 to 1, not %g", *o.Beta)
	case o.Rank == KICQ && o.Method != Core:
		return o, invalidf("the rank kicq scores cores, so it needs the method core, not %s", o.Method)
	case (o.Paper || o.Radius != 0) && o.Method != Density:
		return o, invalidf("a radius and the paper preset belong to the method density, not %s", o.Method)
	case o.Method == Density && !trained:
		return o, invalidf("the method density needs a fitted model; fit one, or choose groups or core")
	}
	return o, nil
}

// InputError is a fault in a query or its options, which their author can mend.
type InputError struct {
	Reason      string
	Query       string   // set if the fault is in the query
	Offset      int      // of the fault in Query, in bytes
	Suggestions []string // what may have been meant
}

func invalidf(format string, args ...any) *InputError {
	return &InputError{Reason: fmt.Sprintf(format, args...)}
}

func (e *InputError) Error() string {
	message := e.Reason
	if e.Query != "" {
		message = fmt.Sprintf("query, character %d: %s", utf8.RuneCountInString(e.Query[:e.Offset])+1, message)
	}
	return message + didYouMean(e.Suggestions)
}

func didYouMean(suggestions []string) string {
	if len(suggestions) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(suggestions, " or ") + "?"
}
