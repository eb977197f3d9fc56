// Package cli is the kith command: a file per subcommand that parses flags,
// calls the library and prints.
package cli

import (
	"github.com/spf13/cobra"
)

// Main runs kith on the process's arguments and returns its exit status.
func Main() int {
	a := newApp()
	root := &cobra.Command{
		Use:   "kith",
		Short: "Find the communities that matter in a network",
	}
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	return a.execute(root)
}
