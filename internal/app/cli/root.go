// Package cli is the kith command: a file per subcommand that parses flags,
// calls the library and prints.
package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// Main runs kith on the process's arguments and returns its exit status.
func Main() int {
	paceCollector(pace{percent: 100, bytes: spareBytes})
	a := newApp()
	a.abandons = runtime.GOOS != "windows" // where open files cannot be removed
	return a.execute(newRoot(a))
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "kith",
		Short: "Find the communities that matter in a network",
		Long: `Find the communities that matter in a network: learn them from links, attributes
and a few known members (fit), ask which lead on a topic (search), and see who
belongs to several (overlap).`,
		Example: `  kith demo
  kith fit links.csv --nodes people.csv -o model.kith
  kith search model.kith "machine learning"`,
		Version: version(),
	}
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	root.AddCommand(pipeCommand(a))
	return root
}

// release is set by the linker in a release build.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}
