package cli

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kith/kith/internal/app/explorer"
	"github.com/kith/kith/internal/base/atomicfile"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/search"
)

func reportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report MODEL [FOUND] [QUERY...] | DATA [FOUND]",
		Short: "Write the explorer as one HTML file to send to someone",
		Long: `Write the explorer as one HTML file, which needs no server and no network.

It holds the map of all communities and the result of each query. The map shows
FOUND, a node,community file such as 'kith overlap' writes; else the model's
communities; else those that 'kith fit' finds.

Whoever has the file can read the ids and names of the members, and the
attributes of those drawn, except for ignored columns.`,
		Example: `  kith report model.kith radio '"text editor"' -o report.html
  kith overlap data/ -o found.csv && kith report data/ found.csv -o report.html
  kith report data/ --query radio --method core -k 3 -o report.html`,
		Args: cobra.MinimumNArgs(1),
	}
	var title string
	var words []string
	f := addSearchFlags(cmd)
	for _, name := range []string{"show", "outliers"} { // about what search prints
		cmd.Flags().Lookup(name).Hidden = true
	}
	cmd.Flags().StringArrayVar(&words, "query", nil, "also hold the result of `QUERY`; may be repeated")
	cmd.Flags().StringVar(&title, "title", "", "`TEXT` to head the page (default: the input's name)")
	out := addOutputFlag(cmd, "the report", ".html", ".htm")
	_ = cmd.MarkFlagRequired("output") // fails only for an unknown flag
	names, data := addSubjectNames(cmd), addDataFlags(cmd).withSeeds(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, source := cmd.Context(), subjectSource{path: args[0], names: *names, data: data}
		switch rest := args[1:]; {
		case isModel(source.path):
			if at := slices.IndexFunc(rest, namesFile); at >= 0 {
				source.found = rest[at]
				rest = slices.Delete(rest, at, at+1)
			}
			words = append(rest, words...)
		case len(rest) > 1:
			return usagef("after DATA comes one node,community file; give each query with --query")
		case len(rest) == 1:
			source.found = rest[0]
		}
		if err := a.unused("is about what kith search prints", "show", "outliers"); err != nil {
			return err
		}
		options, err := f.resolve(a)
		if err != nil {
			return err
		}
		if err := out.check(append(data.inputs(source.path), source.path, source.found, source.names, f.queries)...); err != nil {
			return err
		}
		queries, err := a.reportQueries(cmd, words, f.queries, options)
		if err != nil {
			return err
		}
		subject, err := a.openSubject(ctx, source)
		if err != nil {
			return err
		}
		defer subject.Release()
		if title != "" {
			subject.Title = title
		}

		var summary explorer.ReportSummary
		var failure error // of the report, as opposed to the file
		err = atomicfile.Write(ctx, out.path, func(w io.Writer) error {
			summary, failure = explorer.WriteReport(ctx, w, subject, explorer.ReportOptions{Queries: queries, Search: options})
			return failure
		})
		if failure != nil {
			return a.blame(query{}, failure)
		}
		if err != nil {
			return err
		}
		a.noteAll(summary.Notes)
		a.statusf("Wrote %s, with %s and %s. Open it in a browser.", out.path, english.Count(summary.Communities, "community"), english.Count(summary.Nodes, "node"))
		if a.json {
			return a.printJSON(summary)
		}
		return nil
	}
	return cmd
}

// namesFile tells a file from a query, such as welle.io. A table that is missing is still meant as one.
func namesFile(word string) bool {
	extension := strings.ToLower(filepath.Ext(word))
	_, err := os.Stat(word)
	return extension != "" && err == nil || slices.Contains([]string{".csv", ".tsv", ".xlsx", ".parquet"}, extension)
}

// reportQueries checks and joins the queries given as words and in a file.
func (a *app) reportQueries(cmd *cobra.Command, words []string, path string, options search.Options) ([]string, error) {
	for _, word := range words {
		if err := a.blame(query{text: word}, search.CheckQuery(word)); err != nil {
			return nil, err
		}
	}
	if path != "" {
		listed, err := a.readQueries(cmd.Context(), nil, path)
		if err != nil {
			return nil, err
		}
		for _, q := range listed {
			words = append(words, q.text)
		}
	}
	if len(words) == 0 && options.Around != "" {
		return []string{""}, nil
	}
	return words, nil
}
