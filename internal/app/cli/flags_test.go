package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/kith/kith/internal/reading"
)

// A new data flag must say what input it needs, or be listed here.
func TestNoDataFlagCanBeSilentlyIgnored(t *testing.T) {
	everyInput := strings.Fields("nodes features seeds format directed undirected one-mode drop-nonpositive merge-ids text-ids")
	failsByItself := strings.Fields("label name time link-text network min-count thesaurus")
	needs := new(reading.Findings).Unheeded()
	infoCommand(newApp()).Flags().VisitAll(func(f *pflag.Flag) {
		if _, marked := f.Annotations[readsData]; marked && needs[f.Name] == "" && !slices.Contains(slices.Concat(everyInput, failsByItself), f.Name) {
			t.Errorf("--%s has no row in reading's needs", f.Name)
		}
	})
}
