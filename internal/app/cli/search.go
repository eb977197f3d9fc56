package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/search"
)

// searchFlags are the flags of the search command that are its own.
type searchFlags struct {
	options search.Options
	queries string
	show    int
}

func searchCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search MODEL|DATA [QUERY]",
		Short: "Find the communities that lead on a topic",
		Long: `Find the most influential communities for QUERY. With no query, rank the model's own.

A query is words, "phrases", prefix*, column:value, AND, OR, NOT and parentheses.
Words side by side mean AND. If that finds nothing, some are dropped, and in the
end they mean OR. Letter case and word endings do not matter. Nodes that are
linked to the matches, or share their vocabulary, count as relevant too. So do
those that say it in other words, in a model from fit --meaning.

Methods:
  density  the topic's fields, by a model's embeddings, and the communities in
           them; given DATA, it fits a model first
  groups   connected teams, by links
  core     groups in which every member has at least k links`,
		Example: `  kith search model.kith radio
  kith search model.kith radio --open 1
  kith search model.kith '"dark matter" NOT review year:>2010' --show 10
  kith search links.csv --around ada --method groups
  kith search data/ --method core --rank min --weight citations -k 8 -o top.csv`,
		Args: cobra.MinimumNArgs(1),
	}
	f := addSearchFlags(cmd)
	out := addOutputFlag(cmd, "every member of the communities", reading.GraphExtensions()...)
	data := addDataFlags(cmd).withSeeds(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		options, err := f.resolve(a)
		if err != nil {
			return err
		}
		if err := out.check(append(data.inputs(args[0]), f.queries)...); err != nil {
			return err
		}
		if a.json && out.path == "-" {
			return usagef("--json and -o - cannot share stdout")
		}
		queries, err := a.readQueries(ctx, args[1:], f.queries)
		if err != nil {
			return err
		}
		model, err := a.openOrFit(ctx, args[0], data, options.NeedsEmbeddings(), kith.Settings{Paper: options.Paper})
		if err != nil {
			return err
		}
		defer model.Close()

		results := make([]*search.Result, len(queries))
		for i, q := range queries {
			if results[i], err = model.Search(ctx, q.text, options); err != nil {
				return a.blame(q, err)
			}
			if !a.json && out.path != "-" {
				a.showSearch(results[i], f.show, i > 0)
			} else {
				a.printSearchNotes(results[i])
			}
		}
		if out.path != "" {
			err := model.View(func(c *kith.Contents) error {
				return a.writeTable(ctx, out, memberTable(c.Data, results, f.queries != ""))
			})
			if err != nil {
				return err
			}
		}
		switch {
		case !a.json:
			if r := results[0]; len(results) == 1 && out.path == "" && !listsGroups(r) && len(r.Communities) > 0 && r.Communities[0].Groups != nil {
				a.statusf("\nTo look inside a community, add --open %s.", r.Communities[0].ID)
			}
			return nil
		case f.queries == "":
			return a.printJSON(results[0])
		default:
			return a.printJSON(newSearchBatch(results))
		}
	}
	return cmd
}

func addSearchFlags(cmd *cobra.Command) *searchFlags {
	f := &searchFlags{}
	o, flags := &f.options, cmd.Flags()
	flags.SortFlags = false
	flags.IntVarP(&o.Top, "top", "r", 5, "how many communities to give")
	flags.IntVarP(&o.K, "k", "k", 5, "density: points within the radius; groups: least size; core: least links of a member")
	flags.StringVar((*string)(&o.Method), "method", "", "`METHOD` to form communities: density, groups or core (default density)")
	flags.StringVar((*string)(&o.Rank), "rank", "sum", "`RANK` by the sum, mean or min of members' influence; or cores by kicq")
	flags.StringVar(&o.Weight, "weight", "", "`COLUMN` of numbers, such as citations, to use as influence in place of links")
	flags.BoolVar(&o.Fields, "fields", false, "rank the topic's whole fields, and not the communities inside them")
	flags.StringVar(&o.Open, "open", "", "rank the parts of the community with this `ID` in the answer, such as 2 or 2.1")
	flags.StringVar(&o.Around, "around", "", "search only around this `NODE`, given by id or name")
	flags.StringVar(&f.queries, "queries", "", "answer each line of `FILE`, or of stdin for -")
	flags.IntVar(&f.show, "show", 0, "also list each community's leading `N` members")
	flags.BoolVar(&o.ListOutliers, "outliers", false, "also list the candidates that are in no community")
	flags.BoolVar(&o.MatchesOnly, "matches-only", false, "leave out the nodes that do not match the query themselves")
	flags.BoolVar(&o.WordsOnly, "words-only", false, "go by words and links alone, though the model was fitted with --meaning")
	addMeaningFlags(cmd, true)
	flags.Float64Var(&o.Radius, "radius", 0, "density: DBSCAN's radius `R` (default: chosen for each query)")
	addPresetFlag(cmd, &o.Paper, "density on the unaltered last layer of all nodes, as in InfACom-GCN")
	flags.Float64Var(&o.Resolution, "resolution", 0, "groups: a higher `NUMBER` gives smaller groups (default: estimated)")
	o.Beta = flags.Float64("beta", 0.5, "kicq: the weight of cohesion against relevance, from 0 to 1")
	flags.IntVar(&o.MaxCandidates, "max-candidates", 0, "search the `N` most relevant nodes at most (default: density 100,000, groups 500,000, core all)")
	return f
}

func (f *searchFlags) resolve(a *app) (search.Options, error) {
	o := f.options
	o.Seed, o.Threads = a.seed, a.threads
	switch {
	case o.Top < 1 || o.K < 1:
		return o, usagef("-r and -k must be at least 1")
	case f.show < 0:
		return o, usagef("--show must not be negative")
	}
	if err := a.unused("weighs --rank kicq only", "beta"); err != nil && !strings.EqualFold(string(o.Rank), string(search.KICQ)) {
		return o, err
	}
	if err := o.Validate(); err != nil {
		return o, usageError{err}
	}
	return o, nil
}

// query is a query and, if it came from a file, its place there.
type query struct{ text, place string }

// readQueries gives the query in the arguments, or those in a file, and checks
// them before any long work.
func (a *app) readQueries(ctx context.Context, words []string, path string) (queries []query, err error) {
	add := func(q query) error {
		queries = append(queries, q)
		return a.blame(q, search.CheckQuery(q.text))
	}
	switch {
	case path == "":
		err = add(query{text: strings.Join(words, " ")})
	case len(words) > 0:
		err = usagef("give a query or --queries, not both")
	default:
		err = reading.EachLine(ctx, path, func(number int, line string) error {
			return add(query{line, fmt.Sprintf("%s:%d", path, number)})
		})
		if err == nil && len(queries) == 0 {
			err = fmt.Errorf("%s has no queries", path)
		}
	}
	return queries, err
}

// blame points at the place in q that a search's error, if any, is about.
func (a *app) blame(q query, err error) error {
	var fault *search.InputError
	if !errors.As(err, &fault) {
		return err
	}
	if before := runewidth.StringWidth(printable(fault.Query[:fault.Offset])); fault.Query != "" && before < a.pageWidth()-3 {
		a.statusf("  %s\n  %s^", shorten(fault.Query, a.pageWidth()-2), strings.Repeat(" ", before))
	}
	if q.place != "" && (fault.Query != "" || len(q.text) > search.MaxQueryBytes) {
		return fmt.Errorf("%s: %w", q.place, err)
	}
	return usageError{err}
}

// showSearch prints a result and the lists of members that were asked for.
func (a *app) showSearch(r *search.Result, members int, followsAnother bool) {
	if followsAnother {
		a.printf("")
	}
	a.printSearch(r)
	if members > 0 {
		for _, c := range r.Communities {
			a.printMembers("Community "+c.ID, c.Members, members)
		}
	}
	if len(r.OutlierMembers) > 0 {
		a.printMembers("Outliers", r.OutlierMembers, len(r.OutlierMembers))
	}
}

// searchBatch is the answer to --queries.
type searchBatch struct {
	Seconds float64          `json:"seconds"`
	Results []*search.Result `json:"results"`
}

func newSearchBatch(results []*search.Result) searchBatch {
	batch := searchBatch{Results: results}
	for _, r := range results {
		batch.Seconds += r.Seconds
	}
	return batch
}
