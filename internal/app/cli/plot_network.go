package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/app/plot"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/overlap"
	"github.com/kith/kith/trends"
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
  kith plot network model.kith --community 3 --colour year -o field.pdf
  kith plot network words.csv found.csv --around BRIGHT --labels 40 -o bright.png`,
		Args: cobra.RangeArgs(1, 2),
	}
	var o plot.NetworkOptions
	flags := cmd.Flags()
	links := flags.String("links", "", "`FILE` of source,target,community rows that colours the links")
	chosen := flags.StringArray("community", nil, "draw only the community with this `ID` or name; repeatable")
	around := flags.String("around", "", "draw only this `NODE` and its neighbours")
	flags.IntVar(&o.Labels, "labels", 15, "how many nodes to name at most")
	flags.IntVar(&o.MaxNodes, "max-nodes", 3000, "how many nodes to draw at most")
	colour := flags.String("colour", "community", "colour nodes by `WHAT`: community, or their mean year")
	flags.StringVar(colour, "color", *colour, "")
	flags.Lookup("color").Hidden = true
	f := addDrawnFlags(cmd, addDataFlags(cmd))
	return a.plotting(cmd, func(ctx context.Context, args []string, write figureWriter) error {
		if o.Labels < 0 || o.Labels > 500 {
			return usagef("--labels must be from 0 to 500, not %d", o.Labels)
		}
		if err := checkDrawnNodes(o.MaxNodes); err != nil {
			return err
		}
		o.Seed, o.Threads = a.seed, a.threads
		if !slices.Contains([]string{"community", "year"}, *colour) {
			return usagef("--colour must be community or year, not %q", *colour)
		}
		return a.withCommunities(ctx, args, f, func(d *drawn) (err error) {
			if o.Only, err = d.chooseNodes(*chosen, *around, f.level == 0); err != nil {
				return err
			}
			data := d.data
			network := plot.Network{
				Graph: data.Graph, Arcs: data.Arcs, Communities: d.cover, Seeds: d.seeds,
				Name:    func(v int32) string { return cmp.Or(data.Name(v), data.IDs.At(int(v))) },
				Bridges: overlap.TopBridges(data.Graph, d.cover, data.Nodes(), a.threads),
			}
			if *colour == "year" {
				timeline := trends.Of(data)
				if timeline == nil {
					return fmt.Errorf("nothing in %s has a date; name a column of them with --time", args[0])
				}
				network.Years = timeline.MeanYears()
			}
			if *links != "" {
				if network.LinkCommunity, err = readLinkCommunities(ctx, *links, data, d.ids); err != nil {
					return err
				}
			}
			return write(d.noted(network.Figure(ctx, o)))
		})
	})
}

// chooseNodes lists the members of some communities and a node with its neighbours,
// or gives nil if neither is asked for. If it may deepen the level, their parts are shown.
func (d *drawn) chooseNodes(names []string, around string, deepen bool) (nodes []int32, err error) {
	for _, name := range names {
		members, level := d.membersOf(strings.TrimSpace(name))
		if len(members) == 0 {
			return nil, fmt.Errorf("no node is in a community named %q; the names are like %q", name, list.First(d.cover.Names, 5))
		}
		if nodes = append(nodes, members...); deepen && d.tree != nil && level >= d.level {
			d.setLevel(level + 1)
		}
	}
	if around != "" {
		v, found := d.data.Find(around)
		if !found {
			return nil, fmt.Errorf("no node has the id %q", around)
		}
		nodes = append(append(nodes, v), d.data.Graph.Neighbours(v)...)
	}
	return nodes, nil
}

// membersOf finds a community of any level by its id or else, in any letter case, its name.
func (d *drawn) membersOf(name string) (members []int32, level int) {
	if d.tree == nil {
		at := slices.IndexFunc(d.ids, func(id string) bool { return strings.EqualFold(id, name) || strings.EqualFold(d.names[id], name) })
		if at < 0 {
			return nil, 0
		}
		return d.cover.Members()[at], 1
	}
	at := int(d.tree.Find(name))
	if at < 0 {
		at = slices.IndexFunc(d.tree.Communities, func(c community.Community) bool { return strings.EqualFold(cmp.Or(d.names[c.ID], c.Name), name) })
	}
	if at < 0 {
		return nil, 0
	}
	return d.tree.Members()[at], d.tree.Communities[at].Level
}

func readLinkCommunities(ctx context.Context, path string, d *dataset.Dataset, communities []string) (func(u, v int32) int32, error) {
	ids, names := dataset.NewIndex(d.IDs), dataset.NewIndex(dataset.NewStrings(communities...))
	known := map[[2]int32]int32{}
	err := reading.EachRow(ctx, path, func(_, row []string) error {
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
