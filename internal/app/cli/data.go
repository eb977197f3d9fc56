package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	_ "github.com/kith/kith/formats/parquet" // registers the format
	_ "github.com/kith/kith/formats/xlsx"    // registers the format
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/machine"
)

// dataFlags say how to read a command's DATA.
type dataFlags struct {
	options            formats.Options
	separator, decimal string
	textIDs            bool
	need               func(dataset.Size) int64 // if set, estimates the memory of the whole command
}

// addDataFlags gives cmd the flags of every command that takes DATA.
func addDataFlags(cmd *cobra.Command) *dataFlags {
	f := &dataFlags{}
	o, flags := &f.options, pflag.NewFlagSet("data", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVar(&o.Nodes, "nodes", "", "`FILE` with a row of attributes for each node")
	flags.StringVar(&o.Features, "features", "", "`FILE` of features: node,feature,value rows, a wide table or a matrix")
	flags.StringVar(&o.ID, "id", "", "`COLUMN` of the nodes that has their ids")
	flags.StringVar(&o.Label, "label", "", "`COLUMN` of the nodes that has their known communities")
	flags.StringVar(&o.Name, "name", "", "`COLUMN` of the nodes to show beside the id")
	addColumnFlags(flags)
	flags.StringVar(&o.Source, "source", "", "`COLUMN` with one end of each link")
	flags.StringVar(&o.Target, "target", "", "`COLUMN` with the other end")
	flags.StringVar(&o.EdgeWeight, "edge-weight", "", "`COLUMN` with the links' weights, or none")
	flags.BoolVar(&o.Directed, "directed", false, "links run from source to target, whatever the file says")
	flags.BoolVar(&o.Undirected, "undirected", false, "links have no direction, whatever the file says")
	flags.StringVar(&o.Time, "time", "", "`COLUMN` of the nodes or links that has their years or dates")
	flags.StringSliceVar(&o.LinkText, "link-text", nil, "`COLUMNS` of the links to keep for searching, or none (default description, summary, keywords)")
	flags.BoolVar(&o.TwoMode, "two-mode", false, "sources and targets are two kinds of node, even where they share an id")
	flags.BoolVar(&o.OneMode, "one-mode", false, "sources and targets are one kind of node")
	flags.StringVar(&o.ListSeparator, "list-separator", "", "`TEXT` between several targets in a cell, or none")
	flags.BoolVar(&o.DropNonPositive, "drop-nonpositive", false, "leave out links that weigh zero or less")
	flags.StringVar(&o.Network, "network", "", "`KIND` of network to make of an export: "+strings.Join(formats.Networks(), ", ")+" (default authors)")
	flags.IntVar(&o.MinCount, "min-count", 0, "leave out authors, keywords and the like that fewer than `N` papers have (default by --network)")
	flags.StringVar(&o.Thesaurus, "thesaurus", "", "`FILE` of names and keywords to merge or drop, in VOSviewer's format")
	flags.StringVar(&o.Members, "members", "", "`COLUMN` of people in a table of papers or events; links those who share one")
	flags.StringVar(&o.Group, "group", "", "with --members, the `COLUMN` that names the paper or event")
	flags.StringVar(&o.MembersSeparator, "members-separator", "", "`TEXT` between people in a cell, or none")
	flags.IntVar(&o.MaxMembers, "max-members", 0, "link lists of at most `N` (default 100 people, or 250 of anything else)")
	flags.BoolVar(&o.MergeIDs, "merge-ids", false, "merge ids that differ only in case or Unicode form")
	flags.StringVar(&o.Format, "format", "", "read DATA as if it had this `EXTENSION`")
	flags.StringVar(&o.Sheet, "sheet", "", "`NAME` of the sheet to read from a workbook")
	flags.StringVar(&f.separator, "separator", "", "`CHARACTER` between DATA's cells, or tab or space")
	flags.BoolVar(&o.Header, "header", false, "DATA's first row names its columns")
	flags.BoolVar(&o.NoHeader, "no-header", false, "DATA's first row is data")
	flags.StringVar(&f.decimal, "decimal", "", "decimal `MARK`: point or comma")
	flags.StringSliceVar((*[]string)(&o.Missing), "missing", nil, "`CELLS` that stand for no value, or none (default NA, NULL and the like, unless they are ids)")
	flags.StringVar(&o.Encoding, "encoding", "", "`NAME` of the files' text encoding, such as windows-1252 (default UTF-8)")
	flags.BoolVar(&f.textIDs, "text-ids", false, "have Python give the ids back as text")
	flags.Lookup("text-ids").Hidden = true
	flags.VisitAll(func(f *pflag.Flag) { markDataFlag(f) })
	cmd.Flags().AddFlagSet(flags)
	cmd.MarkFlagsMutuallyExclusive("header", "no-header")
	cmd.MarkFlagsMutuallyExclusive("directed", "undirected")
	cmd.MarkFlagsMutuallyExclusive("two-mode", "one-mode")
	listApart(cmd, "Data Flags", flags)
	return f
}

// listApart has --help show some of cmd's flags under their own heading, after
// those that say what the command does.
func listApart(cmd *cobra.Command, heading string, flags *pflag.FlagSet) {
	before := cmd.UsageFunc()
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		section := "\n" + heading + ":\n" + flags.FlagUsages()
		flags.VisitAll(func(f *pflag.Flag) { f.Hidden = true })
		err := before(cmd)
		cmd.Print(section)
		return err
	})
}

// withSeeds adds --seeds, which replaces the dataset's Train.
func (f *dataFlags) withSeeds(cmd *cobra.Command) *dataFlags {
	cmd.Flags().StringVar(&f.options.Seeds, "seeds", "", "`FILE` of known members as node,label rows, or none")
	markDataFlag(cmd.Flags().Lookup("seeds"))
	return f
}

// several lets the command's one argument be followed by more exports, to merge with it.
func (f *dataFlags) several(cmd *cobra.Command) *dataFlags {
	cmd.Args = cobra.MatchAll(cobra.MinimumNArgs(1), func(_ *cobra.Command, args []string) error {
		f.options.More = args[1:]
		return nil
	})
	return f
}

// linksOnly skips features and text, for a command that uses neither, unless
// an output is a graph file, which carries the nodes' columns.
func (f *dataFlags) linksOnly(outputs ...*outputFlag) *dataFlags {
	f.options.LinksOnly = !slices.ContainsFunc(outputs, (*outputFlag).isGraphFile)
	return f
}

// within holds the reading to a command's resources. A refusal then names what
// need, if that is not nil, says of the whole command.
func (f *dataFlags) within(r kith.Resources, need func(dataset.Size) int64) *dataFlags {
	f.options.Memory, f.options.TempDir, f.need = r.Memory, r.TempDir, need
	return f
}

// noSeeds reports --seeds none, which also rules out seeding from Labels.
func (f *dataFlags) noSeeds() bool { return f.options.Seeds == formats.None }

// inputs lists the files that loading path would read, for outputFlag.check.
// What keeps it from knowing is left for load to report.
func (f *dataFlags) inputs(path string) []string {
	files, _ := formats.Inputs(path, f.options)
	return files
}

// readOptions checks the flags and gives what they ask for.
func (a *app) readOptions(f *dataFlags) (formats.Options, error) {
	o := f.options
	o.Ignore, o.Keep = a.chosenColumns()
	if o.Threads, o.Progress = a.threads, a.progress(); o.Memory == 0 {
		o.Memory = machine.Memory()
	}
	spelt := strings.NewReplacer("tab", "\t", `\t`, "\t", "space", " ", "comma", ",", "semicolon", ";", "point", ".", "dot", ".")
	if separator := spelt.Replace(f.separator); len(separator) == 1 && !strings.ContainsAny(separator, "\"\r\n") {
		o.Separator = separator[0]
	} else if separator != "" {
		return o, usagef("--separator must be one ASCII character, tab or space, not %q", f.separator)
	}
	if mark := spelt.Replace(f.decimal); mark == "." || mark == "," {
		o.Decimal = mark[0]
	} else if mark != "" {
		return o, usagef("--decimal must be point or comma, not %q", f.decimal)
	}
	if slices.Equal(o.Missing, []string{formats.None}) {
		o.Missing = []string{}
	}
	if o.MinCount < 0 {
		return o, usagef("--min-count must be at least 1, not %d", o.MinCount)
	}
	if o.MaxMembers < 2 && o.MaxMembers != 0 {
		return o, usagef("--max-members must be at least 2, not %d", o.MaxMembers)
	}
	if o.Group != "" && o.Members == "" {
		return o, usagef("--group needs --members")
	}
	if err := o.CheckRoles(); err != nil {
		return o, usageError{err}
	}
	return o, nil
}

// read reads DATA and says nothing.
func (a *app) read(ctx context.Context, path string, f *dataFlags) (*dataset.Dataset, error) {
	o, err := a.readOptions(f)
	if err != nil {
		return nil, err
	}
	d, err := formats.Read(ctx, path, o)
	if errors.As(err, new(formats.OptionError)) {
		return nil, usageError{err}
	}
	if refusal := new(dataset.SizeError); errors.As(err, &refusal) && f.need != nil {
		refusal.Need = max(refusal.Need, f.need(refusal.Size))
	}
	if err != nil {
		return nil, err
	}
	if err := a.refuseUnheeded(path, d); err != nil {
		d.Close()
		return nil, err
	}
	d.TextIDs = f.textIDs
	return d, nil
}

// load reads DATA and tells the user what was found, merged and dropped.
func (a *app) load(ctx context.Context, path string, f *dataFlags) (*dataset.Dataset, error) {
	d, err := a.read(ctx, path, f)
	if err != nil {
		return nil, err
	}
	summary := fmt.Sprintf("Read %s and %s", english.Count(d.Nodes(), "node"), english.Count(d.Graph.Links(), linkNoun(d)))
	if d.Report.Papers > 0 {
		summary += " from " + english.Count(d.Report.Papers, "paper")
	}
	if cleanup := describeCleanup(d); cleanup != "" {
		summary += " (" + cleanup + ")"
	}
	a.statusf("%s.", summary)
	if columns := slices.Concat(d.Columns, d.Withheld); len(columns) > 0 {
		const shown = 30
		var roles []string
		for _, c := range columns[:min(len(columns), shown)] {
			roles = append(roles, fmt.Sprintf("%s (%s)", c.Name, describeRole(&c)))
		}
		if len(columns) > shown {
			roles = append(roles, "and more, which 'kith info' lists")
		}
		a.statusf("Columns: %s.", strings.Join(roles, ", "))
	}
	a.noteAll(d.Report.Notes)
	return d, nil
}

func (a *app) noteAll(notes []string) {
	for _, note := range notes {
		a.notef("%s", note)
	}
}

func linkNoun(d *dataset.Dataset) string {
	if d.Graph.Weights != nil {
		return "weighted link"
	}
	return "link"
}

func describeCleanup(d *dataset.Dataset) string {
	var parts []string
	if d.Arcs != nil {
		parts = append(parts, "directed")
	}
	if d.Report.Repeats > 0 {
		parts = append(parts, english.Count(d.Report.Repeats, "repeat")+" merged")
	}
	if d.Report.Loops > 0 {
		parts = append(parts, english.Count(d.Report.Loops, "loop")+" dropped")
	}
	return strings.Join(parts, ", ")
}

func describeRole(c *dataset.Column) string {
	switch {
	case c.Shown:
		return string(c.Role) + " and name"
	case c.Reason != "":
		return string(c.Role) + ": " + c.Reason
	}
	return string(c.Role)
}
