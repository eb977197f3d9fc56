package clustercli

import (
	"github.com/spf13/cobra"

	"github.com/kith/kith/cluster"
	"github.com/kith/kith/internal/app/cli"
)

func workerCommand(frame cli.Frame) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Train and embed shards for any fit on the same task queue",
		Long: `Train and embed shards for any fit on the same task queue, until stopped.

Run one on each machine. It learns of the store from the fit, and needs the
same folder mounted, or credentials for the bucket. It may be stopped or killed
at any time: other workers take over its shards, and the model is the same.`,
		Example: `  kith-cluster worker --address temporal:7233
  TEMPORAL_PROFILE=prod kith-cluster worker --threads 16 --memory 32GiB`,
		Args: cobra.NoArgs,
	}
	limit, temporal := frame.AddMemoryFlag(cmd), addTemporalFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		resources := limit()
		server, err := temporal.dial(cmd.Context())
		if err != nil {
			return err
		}
		defer server.Close()
		return cluster.Work(cmd.Context(), server, cluster.WorkerOptions{
			Queue: temporal.queue, Threads: resources.Threads, Memory: resources.Memory, Notes: frame.Notef,
		})
	}
	return cmd
}
