package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kith/kith/internal/base/atomicfile"
	"github.com/kith/kith/internal/base/english"
)

func thesaurusCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "thesaurus DATA...",
		Short: "List the authors' names that are probably variants of another",
		Long: `List the names in an export that are probably a shorter or another spelling of
one other, such as "Curie, M." beside "Curie, Marie". kith merges none on a guess:
delete the lines that are wrong, and pass the rest as --thesaurus.

The list is in VOSviewer's format, with a tab between "label" and "replace by".`,
		Example: `  kith thesaurus savedrecs.txt -o names.txt
  kith fit savedrecs.txt --thesaurus names.txt -o model.kith`,
	}
	data := addDataFlags(cmd).several(cmd).linksOnly()
	out := addOutputFlag(cmd, "the list", ".txt", ".tsv")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if network := data.options.Network; network != "" && network != "authors" {
			return usagef("--network %s has no variants to list: only the names of authors do", network)
		}
		if out.isFile() {
			if err := out.check(data.inputs(args[0])...); err != nil {
				return err
			}
		}
		data.options.Network = "authors"
		d, err := a.read(cmd.Context(), args[0], data)
		if err != nil {
			return err
		}
		defer d.Close()
		a.statusf("Found %s among %s.", english.Count(len(d.Report.Variants), "likely variant"), english.Count(d.Nodes(), "name"))
		if out.isFile() {
			err = atomicfile.Write(cmd.Context(), out.path, func(w io.Writer) error { return writeThesaurus(w, d.Report.Variants) })
		} else if !a.json {
			err = writeThesaurus(a.stdout, d.Report.Variants)
		}
		if err != nil || !a.json {
			return err
		}
		variants := []map[string]string{}
		for _, pair := range d.Report.Variants {
			variants = append(variants, map[string]string{"label": pair[0], "replace_by": pair[1]})
		}
		return a.printJSON(map[string]any{"variants": variants})
	}
	return cmd
}

// writeThesaurus needs no quotes: a variant starts with a letter, and has no tab.
func writeThesaurus(w io.Writer, variants [][2]string) error {
	var lines strings.Builder
	for _, pair := range append([][2]string{{"label", "replace by"}}, variants...) {
		lines.WriteString(printable(pair[0]) + "\t" + printable(pair[1]) + "\n")
	}
	_, err := io.WriteString(w, lines.String())
	return err
}
