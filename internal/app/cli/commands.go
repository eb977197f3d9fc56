package cli

import "github.com/spf13/cobra"

var commands = []func(*app) *cobra.Command{
	// one a line
	demoCommand,
	infoCommand,
	fitCommand,
	communitiesCommand,
	exportCommand,
	trendsCommand,
	thesaurusCommand,
	predictCommand,
	tuneCommand,
	evalCommand,
	generateCommand,
	plotCommand,
	searchCommand,
	overlapCommand,
	partitionCommand,
	dbscanCommand,
	serveCommand,
	reportCommand,
}
