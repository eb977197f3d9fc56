package cli

import "github.com/spf13/cobra"

var commands = []func(*app) *cobra.Command{
	// one a line
	infoCommand,
	evalCommand,
	generateCommand,
	plotCommand,
	searchCommand,
	overlapCommand,
}
