package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"
	"golang.org/x/text/number"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
)

func infoCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info DATA...",
		Short: "Show what kith reads from your files",
		Long: `Show what kith reads from DATA: nodes, links, features, labels, the role of each
column, and whatever was merged, dropped or assumed.

DATA is a graph file, - for stdin, or a folder with files named edges, nodes,
features, labels, train, val and test. kith reads CSV and other delimited text,
xlsx, Parquet, GML, GraphML, GEXF, node-link JSON, Pajek, Matrix Market, METIS,
LINQS, npy, npz and OGB folders, plain or compressed with gzip or zstd.

DATA may also be one or more exports from Scopus, Web of Science, PubMed,
OpenAlex, Lens or Dimensions, or in RIS or BibTeX; --network says what to link.`,
		Example: `  kith info links.csv
  kith info links.xlsx --nodes people.csv --label department
  kith info scopus.csv savedrecs.txt --network keywords`,
	}
	data := addDataFlags(cmd).several(cmd).withSeeds(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		d, err := a.read(cmd.Context(), args[0], data)
		if err != nil {
			return err
		}
		defer d.Close()
		info, err := describeData(cmd.Context(), d, a.threads)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(info)
		}
		a.printInfo(d, info)
		return nil
	}
	return cmd
}

type dataInfo struct {
	Nodes       int          `json:"nodes"`
	Edges       int          `json:"edges"`
	Papers      int          `json:"papers,omitempty"`
	Authorships *int         `json:"authorships,omitempty"`
	Features    int          `json:"features"`
	Labels      int          `json:"labels"`
	Weighted    bool         `json:"weighted"`
	Directed    bool         `json:"directed"`
	Weight      float64      `json:"total_weight"`
	Isolated    int          `json:"isolated"`
	Loops       int          `json:"loops"`
	Repeats     int          `json:"repeats"`
	Labelled    int          `json:"labelled"`
	Train       int          `json:"train"`
	Val         int          `json:"val"`
	Test        int          `json:"test"`
	Columns     []columnInfo `json:"columns"`
	Files       []string     `json:"files"`
	Notes       []string     `json:"notes"`

	featureKinds []string
}

type columnInfo struct {
	Name   string       `json:"name"`
	Role   dataset.Role `json:"role"`
	Reason string       `json:"reason,omitempty"`
}

func describeData(ctx context.Context, d *dataset.Dataset, threads int) (*dataInfo, error) {
	info := &dataInfo{
		Nodes: d.Nodes(), Edges: d.Graph.Links(), Weighted: d.Graph.Weights != nil, Directed: d.Arcs != nil,
		Loops: d.Report.Loops, Repeats: d.Report.Repeats,
		Labelled: len(d.Labels.Assigned()), Train: len(d.Train.Assigned()), Val: len(d.Val.Assigned()), Test: len(d.Test.Assigned()),
		Columns: []columnInfo{}, Files: d.Report.Files, Notes: append([]string{}, d.Report.Notes...),
	}
	if d.Report.Papers > 0 {
		info.Papers, info.Authorships = d.Report.Papers, &d.Report.Authorships
	}
	for v := range int32(d.Nodes()) {
		if info.Weight += d.Graph.Strength(v) / 2; d.Graph.Degree(v) == 0 {
			info.Isolated++
		}
	}
	info.Labels = len(cmp.Or(d.Labels, d.Train, d.Val, d.Test, &cover.Cover{}).Names)
	numeric := 0
	for _, c := range slices.Concat(d.Columns, d.Withheld) {
		if info.Columns = append(info.Columns, columnInfo{c.Name, c.Role, c.Reason}); c.Role == dataset.Number {
			numeric++
		}
	}
	keywords, err := d.Keywords(ctx, threads)
	if err != nil {
		return nil, err
	}
	add := func(n int, noun string) {
		if n > 0 {
			info.Features += n
			info.featureKinds = append(info.featureKinds, english.Count(n, noun))
		}
	}
	add(keywords.Terms.Len(), "keyword")
	add(d.SparseNames.Len(), "named feature")
	add(numeric, "numeric column")
	if d.Dense != nil {
		_, cols := d.Dense.Shape()
		add(cols, "vector dimension")
	}
	return info, nil
}

func (a *app) printInfo(d *dataset.Dataset, info *dataInfo) {
	line := func(name string, n int, details ...string) {
		a.printf("%s", strings.TrimRight(english.Sprintf("%-9s %11d  %s", name, n, joinDetails(details)), " "))
	}
	some := func(n int, what string) string {
		if n == 0 {
			return ""
		}
		return english.Sprintf("%d %s", n, what)
	}
	weights := ""
	if info.Weighted {
		weights = english.Sprintf("weighing %v in all", number.Decimal(info.Weight, number.MaxFractionDigits(3)))
	}
	if info.Papers > 0 {
		line("papers", info.Papers, english.Count(*info.Authorships, "authorship"))
	}
	line("nodes", info.Nodes, some(info.Isolated, "without links"))
	undirected := "undirected"
	if info.Directed {
		undirected = ""
	}
	line("links", info.Edges, weights, undirected, describeCleanup(d))
	line("features", info.Features, info.featureKinds...)
	line("labels", info.Labels, some(info.Labelled, "nodes labelled"), some(info.Train, "seeds"), some(info.Val, "to validate"), some(info.Test, "to test"))
	if len(info.Columns) > 0 {
		var rows []table.Row
		for _, c := range slices.Concat(d.Columns, d.Withheld) {
			rows = append(rows, table.Row{c.Name, describeRole(&c), firstCell(&c)})
		}
		a.printf("")
		a.printTable(table.Row{"column", "role", "example"}, rows)
	}
	if len(info.Notes) > 0 {
		a.printf("\n%s", strings.Join(info.Notes, "\n"))
	}
}

func joinDetails(details []string) string {
	var kept []string
	for _, detail := range details {
		if detail != "" {
			kept = append(kept, detail)
		}
	}
	return strings.Join(kept, ", ")
}

func firstCell(c *dataset.Column) string {
	for v := range c.Cells.Len() {
		if cell := c.Cells.View(v); cell != "" {
			return english.Quote(cell)
		}
	}
	return ""
}
