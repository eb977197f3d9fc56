// Package clustercli is the kith-cluster command.
package clustercli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/worker"

	"github.com/kith/kith/internal/app/cli"
)

// Main runs kith-cluster on the process's arguments and returns its exit status.
func Main() int {
	worker.SetBinaryChecksum("kith-cluster") // or the SDK would read the whole program to make one
	// A closed pipe, as after '| head', must not end a fit before it has cleaned its store.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	frame := cli.NewFrame()
	root := &cobra.Command{
		Use:   "kith-cluster",
		Short: "Fit a kith model on many machines",
		Long: `Fit a kith model on many machines. Start a worker on each, then run fit on one.
They meet at a Temporal server, and exchange data through a folder or a bucket.`,
		Example: `  kith-cluster fit data/ --local 2 -o model.kith

  kith-cluster worker --address temporal:7233
  kith-cluster fit data/ --address temporal:7233 --store s3://bucket/kith -o model.kith`,
	}
	root.AddCommand(fitCommand(frame), workerCommand(frame))
	return frame.Execute(root)
}
