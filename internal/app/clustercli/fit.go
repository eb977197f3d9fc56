package clustercli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.temporal.io/sdk/client"

	"github.com/kith/kith"
	"github.com/kith/kith/cluster"
	"github.com/kith/kith/internal/app/cli"
	"github.com/kith/kith/internal/base/english"
)

// fitFlags are those that kith fit does not have.
type fitFlags struct {
	frame    cli.Frame
	options  cluster.Options
	local    int
	temporal *temporalFlags
	output   *pflag.Flag
}

// mostLocal keeps a mistyped --local from swamping the machine.
const mostLocal = 64

func fitCommand(frame cli.Frame) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit DATA -o MODEL.kith",
		Short: "Do what kith fit does, with the networks on the workers",
		Long: `Do what kith fit does, with the networks on the workers.

This process reads DATA, cuts it into shards and puts them in the store. Workers
train on their own shards a round at a time, and it averages their parameters.
They then embed the graph layer by layer, and it writes an ordinary model. The
store is cleaned at the end. After a failure, Ctrl-C or a kill, the same command
goes on from the last round.

The same data, --seed and --shards give the same model with any workers.`,
		Example: `  kith-cluster fit data/ --local 2 -o model.kith
  kith-cluster fit data/ --store /mnt/shared/kith --workers 4 -o model.kith
  kith-cluster fit data/ --store 's3://bucket/kith?region=eu-west-1' --shards 16 --model gcn -o model.kith`,
		Args: cobra.ExactArgs(1),
	}
	f, flags := &fitFlags{frame: frame}, cmd.Flags()
	o := &f.options
	flags.IntVar(&f.local, "local", 0, "try it here: start a Temporal dev server and `N` workers")
	flags.StringVar(&o.Store, "store", "", "`URL` that all machines reach: s3://bucket/folder, or a folder (default with --local: one beside the model)")
	flags.IntVar(&o.Shards, "shards", 0, "cut the graph into `N` shards (default: one for each worker)")
	flags.IntVar(&o.Workers, "workers", 0, "wait for `N` workers before starting (default: take those that are there)")
	flags.DurationVar(&o.Patience, "wait", 0, "give up after `DURATION` with no workers, server or store (default: 30s at the start, then 10m)")
	frame.MakeFit(cmd, f.connect)
	f.temporal, f.output = addTemporalFlags(cmd), flags.Lookup("output")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return f.check(cmd) }
	return cmd
}

func (f *fitFlags) check(cmd *cobra.Command) error {
	o, given := &f.options, cmd.Flags().Changed
	switch {
	case given("local") && (f.local < 1 || f.local > mostLocal):
		return cli.Usagef("--local must be from 1 to %d, not %d", mostLocal, f.local)
	case given("shards") && (o.Shards < 1 || o.Shards > cluster.MaxShards):
		return cli.Usagef("--shards must be from 1 to %d, not %d", cluster.MaxShards, o.Shards)
	case given("workers") && o.Workers < 1:
		return cli.Usagef("--workers must be at least 1, not %d", o.Workers)
	case given("wait") && o.Patience <= 0:
		return cli.Usagef("--wait must be above 0, such as 5m")
	case f.local > 0 && given("workers"):
		return cli.Usagef("--local starts its own workers, so it cannot go with --workers")
	case f.local > 0 && f.temporal.given() != "":
		return cli.Usagef("--local starts its own server, so it cannot go with --%s", f.temporal.given())
	case f.local == 0 && o.Store == "":
		return cli.Usagef("name a folder or bucket that every machine reaches with --store, or try it here with --local 2")
	}
	return nil
}

func (f *fitFlags) connect(ctx context.Context, resources kith.Resources, tempDir string) (_ *cli.Cluster, err error) {
	var undo cleanup
	defer func() {
		if err != nil {
			undo.run()
		}
	}()
	o := f.options
	o.Queue, o.Threads, o.Progress, o.Notes = f.temporal.queue, resources.Threads, resources.Progress, f.frame.Notef
	if tempDir != "" { // there is a model to write
		o.Checkpoints = f.output.Value.String() + ".checkpoints"
	}
	var server client.Client
	if f.local > 0 {
		if o.Store = cmp.Or(o.Store, o.Checkpoints); o.Store == "" {
			if o.Store, err = os.MkdirTemp("", "kith-cluster-*"); err != nil {
				return nil, err
			}
			undo.add(func() { _ = os.RemoveAll(o.Store) })
		}
		server, err = startLocal(ctx, f.local, resources, &undo)
		o.Workers = f.local
		o.Patience = cmp.Or(o.Patience, time.Minute) // nothing here comes back once it is gone
	} else {
		server, err = f.temporal.dial(ctx)
	}
	if err != nil {
		return nil, err
	}
	undo.add(server.Close)
	session, err := cluster.Open(ctx, server, o)
	if err != nil {
		return nil, err
	}
	undo.add(func() {
		if err := session.Close(); err != nil {
			f.frame.Notef("Warning: %v.", err)
		}
	})
	f.frame.Notef("Found %s.", english.Count(session.Stats().Workers, "worker"))
	end := func(failed bool) {
		if failed {
			session.Keep()
		}
		undo.run()
	}
	return &cli.Cluster{Remote: session.Remote(), Close: end, Describe: func() (any, string) {
		s := session.Stats()
		return s, fmt.Sprintf("%s on %s, %s", english.Count(s.Shards, "shard"), english.Count(s.Workers, "worker"), english.Count(s.Rounds, "round"))
	}}, nil
}

// cleanup is things to undo, the last first.
type cleanup []func()

func (c *cleanup) add(undo func()) { *c = append(*c, undo) }

func (c *cleanup) run() {
	for _, undo := range slices.Backward(*c) {
		undo()
	}
}
