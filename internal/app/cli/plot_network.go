package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/app/plot"
	"github.com/kith/kith/overlap"
)

// maxDrawnNodes is past what any page can show, and takes seconds to lay out.
const maxDrawnNodes = 20_000

func checkDrawnNodes(n int) error {
	if n < 1 || n > maxDrawnNodes {
		return usagef("--max-nodes must be from 1 to %d, not %d", maxDrawnNodes, n)
	}
	return nil
}

func networkPlotCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "network DATA|MODEL [FOUND] -o FILE",
		Short: "The network, with coloured links and overlapping nodes as pies",
		Long: `Draw the network. Nodes are sized by their links and coloured by community, those
in several as pies, and the leading nodes and bridges are named.

A graph with more than --max-nodes is drawn as a map of its communities;
--community and --around look inside it.`,
		Example: `  kith plot network links.csv found.csv -o network.svg
  kith plot network links.csv found.csv --links link-labels.csv -o network.pdf
  kith plot network words.csv found.csv --around BRIGHT --labels 40 -o bright.png`,
		Args: cobra.RangeArgs(1, 2),
	}
	var o plot.NetworkOptions
	flags := cmd.Flags()
	links := flags.String("links", "", "`FILE` of source,target,community rows that colours the links")
	chosen := flags.StringArray("community", nil, "draw only the community with this `NAME`; repeatable")
	around := flags.String("around", "", "draw only this `NODE` and its neighbours")
	flags.IntVar(&o.Labels, "labels", 15, "how many nodes to name at most")
	flags.IntVar(&o.MaxNodes, "max-nodes", 3000, "how many nodes to draw at most")
	data := addDataFlags(cmd)
	return a.plotting(cmd, func(ctx context.Context, args []string, write figureWriter) error {
		if o.Labels < 0 || o.Labels > 500 {
			return usagef("--labels must be from 0 to 500, not %d", o.Labels)
		}
		if err := checkDrawnNodes(o.MaxNodes); err != nil {
			return err
		}
		o.Seed, o.Threads = a.seed, a.threads
		return a.withCommunities(ctx, args, data, func(d *dataset.Dataset, found *formats.Assignment) (err error) {
			c := found.Cover
			if o.Only, err = chooseNodes(d, c, *chosen, *around); err != nil {
				return err
			}
			network := plot.Network{
				Graph: d.Graph, Communities: c,
				Name:    func(v int32) string { return cmp.Or(d.Name(v), d.IDs.At(int(v))) },
				Seeds:   c.Filter(func(v int32) bool { return found.Seeds[v] }),
				Bridges: overlap.TopBridges(d.Graph, c, d.Nodes(), a.threads),
			}
			if *links != "" {
				if network.LinkCommunity, err = readLinkCommunities(ctx, *links, d, c); err != nil {
					return err
				}
			}
			return write(network.Figure(ctx, o))
		})
	})
}

// chooseNodes lists the members of some communities and a node with its
// neighbours, or gives nil if neither is asked for.
func chooseNodes(d *dataset.Dataset, c *cover.Cover, names []string, around string) (nodes []int32, err error) {
	members := c.Members()
	for _, name := range names {
		at := slices.IndexFunc(c.Names, func(known string) bool { return strings.EqualFold(known, strings.TrimSpace(name)) })
		if at < 0 || len(members[at]) == 0 {
			return nil, fmt.Errorf("no node is in a community named %q; the names are like %q", name, c.Names[:min(5, len(c.Names))])
		}
		nodes = append(nodes, members[at]...)
	}
	if around != "" {
		v, found := d.Find(around)
		if !found {
			return nil, fmt.Errorf("no node has the id %q", around)
		}
		nodes = append(append(nodes, v), d.Graph.Neighbours(v)...)
	}
	return nodes, nil
}

func readLinkCommunities(ctx context.Context, path string, d *dataset.Dataset, c *cover.Cover) (func(u, v int32) int32, error) {
	ids, names := dataset.NewIndex(d.IDs), dataset.NewIndex(dataset.NewStrings(c.Names...))
	known := map[[2]int32]int32{}
	err := formats.EachRow(ctx, path, func(_, row []string) error {
		if len(row) < 3 {
			return fmt.Errorf("%s: want the columns source, target and community", path)
		}
		u, hasSource := ids.Find(row[0])
		v, hasTarget := ids.Find(row[1])
		if community, named := names.Find(row[2]); hasSource && hasTarget && named {
			known[[2]int32{min(u, v), max(u, v)}] = community
		}
		return nil
	})
	if err == nil && len(known) == 0 {
		err = fmt.Errorf("%s puts no link of this graph in one of these communities", path)
	}
	return func(u, v int32) int32 {
		if community, ok := known[[2]int32{min(u, v), max(u, v)}]; ok {
			return community
		}
		return cover.None
	}, err
}
