package cli

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/kith/kith"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/english"
)

func (a *app) reportFit(c *kith.Contents, path string, took time.Duration, cluster *Cluster) error {
	s := c.Summary
	var stats any
	division := english.Count(s.Parts, "part")
	if cluster != nil {
		stats, division = cluster.Describe()
	}
	if a.noteEncoding(s); a.json {
		if a.noteDoubts(s); s.Chance {
			a.notef(noStructure)
		}
		return a.printJSON(struct {
			*kith.Summary
			encodingReport
			PartitionSeconds float64 `json:"partition_seconds"`
			EpochSeconds     float64 `json:"epoch_seconds"`
			Cluster          any     `json:"cluster,omitempty"`
		}{s, reportEncoding(s), s.PartitionSeconds, s.EpochSeconds, stats})
	}
	from := "with no seeds, from links alone,"
	if s.Seeds > 0 {
		from = "from " + english.Count(s.Seeds, "seed")
	} else if c.Tree.Shaped {
		from = "with no seeds, from links and attributes,"
	}
	a.printf("Fitted %s %s in %.1f s (%s).%s", english.Count(s.Communities, "community"), from, took.Seconds(), division, describeLevels(c.Tree))
	if s.Seeds > 0 {
		a.printSources(s.Sources)
	} else {
		a.printTop(c)
	}
	if s.ExpectedAccuracy != nil {
		low, high := wilson(*s.ExpectedAccuracy, float64(s.HeldBack))
		a.printf("Expected accuracy: %s (likely %.0f to %.0f), from %s held back.",
			percent(s.ExpectedAccuracy), 100*low, 100*high, english.Count(s.HeldBack, "known member"))
	} else if s.Seeds > 0 {
		a.printf("No seeds were held back, so confidence is not calibrated.")
	}
	a.printOutcome(s)
	a.noteDoubts(s)
	a.statusf("Wrote %s. Next: kith search %s QUERY, or kith export %s -o communities.csv", path, shellWord(path), shellWord(path))
	return nil
}

// noteDoubts says where the seeds mislead.
func (a *app) noteDoubts(s *kith.Summary) {
	if len(s.LeftOut) > 0 {
		var names english.Tally
		for _, name := range s.LeftOut {
			names.Add(name)
		}
		a.notef("Attributes that only seeds have, left out: %v. They would say nothing of the other nodes.", names)
	}
	a.noteUnseeded(s.Unseeded)
}

func (a *app) noteUnseeded(regions []kith.Region) {
	if len(regions) > 0 {
		a.notef("Some nodes resemble no seed, and have low confidence. If they are communities of their own, add seeds from them:")
	}
	for _, r := range regions {
		a.notef("  %s: %s, such as %s", r.Name, english.Count(r.Size, "node"), strings.Join(r.Leaders, ", "))
	}
}

// printOutcome prints what fit and predict both know.
func (a *app) printOutcome(s *kith.Summary) {
	if s.Score != nil {
		a.printf("Accuracy: %s (macro F1 %.3f, NMI %.3f), on %s not learned from.",
			percent(&s.Accuracy), s.MacroF1, s.NMI, english.Count(s.Scored, "labelled node"))
	}
	switch {
	case s.Unassigned == 0:
	case s.Seeds == 0:
		a.printf("Unassigned: %s, alone or in tiny components, with no attributes that place them; 'kith overlap' also lists those components.", english.Count(s.Unassigned, "node"))
	default:
		a.printf("Unassigned: %s, with no attributes and no path to a seed.", english.Count(s.Unassigned, "node"))
	}
}

func (a *app) printSources(sources []kith.Source) {
	var total float64
	for _, source := range sources {
		total += source.Say
	}
	var rows []table.Row
	for _, source := range sources {
		say := "-"
		if source.Say > 0 {
			say = fmt.Sprintf("%.0f%%", 100*source.Say/total)
		}
		about := "links alone"
		if source.Config != nil {
			about = describeNetwork(source.Config)
		}
		if source.Stopped {
			about += "; stopped early"
		}
		rows = append(rows, table.Row{source.Name, percent(source.Accuracy), say, about})
	}
	a.printf("")
	a.printTable(table.Row{"tried", "held back", "say", ""}, rows,
		table.ColumnConfig{Number: 2, Align: text.AlignRight}, table.ColumnConfig{Number: 3, Align: text.AlignRight})
	a.printf("")
}

func describeNetwork(c *gnn.Config) string {
	shape := english.Count(c.Layers, "layer")
	if c.EmbeddingWidth(0) > 0 { // it has a hidden layer
		shape += fmt.Sprint(" of ", c.Hidden)
	}
	return fmt.Sprintf("%s, %s, dropout %g, decay %.2g", shape, english.Count(c.Epochs, "epoch"), c.Dropout, c.Decay)
}

// wilson is the 95% interval of a share that was seen in n trials.
func wilson(share, n float64) (low, high float64) {
	const z = 1.96
	centre, spread := share+z*z/(2*n), z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	return max(0, (centre-spread)/(1+z*z/n)), (centre + spread) / (1 + z*z/n)
}

func percent(share *float64) string {
	if share == nil {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100**share)
}
