package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
)

// addPresetFlag gives cmd --preset, which sets paper. What says what the paper does.
func addPresetFlag(cmd *cobra.Command, paper *bool, what string) {
	cmd.Flags().Func("preset", "`paper` for "+what, func(name string) error {
		if *paper = strings.EqualFold(name, "paper"); !*paper && name != "" && !strings.EqualFold(name, "default") {
			return errors.New("the presets are default and paper")
		}
		return nil
	})
}
