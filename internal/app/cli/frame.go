package cli

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kith/kith"
	"github.com/kith/kith/internal/learn"
)

// Frame lends kith's global flags, messages and fit command to kith-cluster.
type Frame struct{ app *app }

// NewFrame is a frame on the process's own streams.
func NewFrame() Frame { return Frame{newApp()} }

// Execute runs root on the process's arguments, and returns its exit status.
func (f Frame) Execute(root *cobra.Command) int {
	root.Version = version()
	return f.app.execute(root)
}

// Notef tells the user something that is not part of the result.
func (f Frame) Notef(format string, args ...any) { f.app.notef(format, args...) }

// Usagef is the error for a wrong flag or argument.
func Usagef(format string, args ...any) error { return usagef(format, args...) }

// ListApart has --help show some of cmd's flags under their own heading.
func ListApart(cmd *cobra.Command, heading string, flags *pflag.FlagSet) {
	listApart(cmd, heading, flags)
}

// AddMemoryFlag gives cmd --memory. Once the flags are parsed, the function that
// it returns holds the process to them.
func (f Frame) AddMemoryFlag(cmd *cobra.Command) func() kith.Resources {
	var memory byteSize
	cmd.Flags().Var(&memory, "memory", memoryUsage)
	return func() kith.Resources { return f.app.resources(memory) }
}

// Cluster is the other machines of one fit.
type Cluster struct {
	Remote learn.Remote
	// Describe gives what to add to the fit's JSON, and a few words for its text.
	Describe func() (stats any, division string)
	// Close leaves the work of a fit that failed, for another attempt.
	Close func(failed bool)
}

// Connect reaches a cluster. Any temporary files belong in tempDir.
type Connect func(ctx context.Context, resources kith.Resources, tempDir string) (*Cluster, error)

// MakeFit gives cmd the flags and the work of kith fit, on a cluster.
func (f Frame) MakeFit(cmd *cobra.Command, connect Connect) { f.app.makeFit(cmd, connect) }
