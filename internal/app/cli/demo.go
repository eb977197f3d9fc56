package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/app/sample"
	"github.com/kith/kith/internal/base/english"
)

func demoCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo [QUERY]",
		Short: "Fit a built-in sample and search it",
		Long: `Find the communities of a built-in graph of Debian's application packages, with
no labels, and print those that lead on QUERY.
The data is the work of Debian's maintainers.`,
		Example: `  kith demo
  kith demo 'chess OR midi'
  kith demo --serve
  kith demo --labelled
  kith demo --save sample`,
	}
	save := cmd.Flags().String("save", "", "also write the sample's files into a new `FOLDER`")
	serve := cmd.Flags().Bool("serve", false, "explore the sample in a browser")
	labelled := cmd.Flags().Bool("labelled", false, "learn Debian's sections from ten known packages of each")
	server := addServeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, started := cmd.Context(), time.Now()
		queries, err := a.readQueries(ctx, []string{cmp.Or(strings.Join(args, " "), "radio")}, "")
		if err != nil {
			return err
		}
		if err := a.unused("needs --serve", "host", "port", "allow-host", "timeout"); err != nil && !*serve {
			return err
		}
		data, err := readSample(ctx, *save)
		if err != nil {
			return err
		}
		model, err := kith.Fit(ctx, data, kith.FitOptions{IgnoreSeeds: !*labelled, Seed: a.seed, Resources: a.resources(0)})
		if err != nil {
			return err
		}
		defer model.Close()
		fitted := english.Sprintf("Fitted %d Debian packages and %d links in %.1f s", data.Nodes(), data.Graph.Links(), time.Since(started).Seconds())
		if s := model.Summary(); *labelled {
			a.statusf("%s. From %d known sections, %s of the others came out right.\n", fitted, s.Seeds, percent(&s.Accuracy))
		} else {
			a.statusf("%s, with no labels: %s.", fitted, english.Count(s.Communities, "community"))
		}

		if *serve {
			return a.serveModel(ctx, model, "Debian applications", strings.Join(args, " "), server)
		}
		result, err := model.Search(ctx, queries[0].text, kith.SearchOptions{Seed: a.seed, Threads: a.threads})
		switch {
		case err != nil:
			return a.blame(queries[0], err)
		case a.json:
			return a.printJSON(result)
		}
		if len(args) == 0 && !*labelled {
			if err := model.View(func(c *kith.Contents) error { a.printTop(c); return nil }); err != nil {
				return err
			}
		}
		a.printSearch(result)
		a.notef(`
Try next:
  kith demo 'chess OR midi'    another query
  kith demo --serve            the same in your browser
  kith demo --labelled         learn from a few known members instead
  kith demo --save sample      the sample's files, to see the layout
  kith fit links.csv --nodes people.csv -o my.kith    your own data`)
		return nil
	}
	return cmd
}

// readSample reads the sample by way of dir or, if that is "", a temporary folder.
func readSample(ctx context.Context, dir string) (_ *dataset.Dataset, err error) {
	if dir == "" {
		if dir, err = os.MkdirTemp("", "kith-demo-"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
	}
	if err := sample.Save(dir); errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s already has files by the sample's names; choose a new folder", dir)
	} else if err != nil {
		return nil, err
	}
	return formats.Read(ctx, dir, formats.Options{})
}
