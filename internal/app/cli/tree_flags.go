package cli

import (
	"github.com/spf13/cobra"

	"github.com/kith/kith/community"
)

const onlyWithoutSeeds = "applies only without seeds; add --seeds none"

// addTreeFlags gives cmd the flags that steer the search for a tree.
func addTreeFlags(cmd *cobra.Command, communities *int, resolution *float64, linksOnly *bool) {
	flags := cmd.Flags()
	flags.IntVar(communities, "communities", 0, "without seeds, find `K` communities at level 1 (default: as many as the data supports)")
	flags.Float64Var(resolution, "resolution", 0, "without seeds, a higher `NUMBER` gives smaller communities at level 1 (default: estimated)")
	flags.BoolVar(linksOnly, "links-only", false, "let no attribute shape the communities that kith finds")
}

func (a *app) checkTreeFlags(communities int, resolution float64) error {
	for _, flag := range []struct {
		name  string
		value float64
	}{{"communities", float64(communities)}, {"resolution", resolution}} {
		if a.cmd.Flags().Changed(flag.name) && !(flag.value > 0) {
			return usagef("--%s must be above 0", flag.name)
		}
	}
	if err := (community.Options{Communities: communities, Resolution: resolution}).Validate(); err != nil {
		return usageError{err}
	}
	return nil
}
