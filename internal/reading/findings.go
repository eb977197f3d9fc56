package reading

import (
	"fmt"
	"math"
	"strings"
	"sync/atomic"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/options"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading/table"
)

// Findings is what the reading of the links leaves for later steps.
type Findings struct {
	LinkColumns   Names
	Timed         bool // whether the links have the column that --time names
	Weighed       bool // whether any link was given a weight
	countsRepeats bool
	Apart         bool                // whether two kinds of node are to be taken to share ids
	Kinds         []string            // of nodes, if the ids start with them
	Settle        func(*Reader) error // adds the links that had to wait for the node table
	WeightRange
	traits atomic.Uint32
}

// hasLinkColumn reports whether the links have a column that the user named.
func (f *Findings) hasLinkColumn(name string) bool {
	for _, column := range new(f.LinkColumns.Strings()).All() {
		if table.Key(column) == table.Key(name) {
			return true
		}
	}
	return false
}

// CheckLinkFlags dates the nodes if they have the column, and fails if a flag names one that nothing has.
func (r *Reader) CheckLinkFlags(file string) error {
	known := "the links have none"
	if r.Found.LinkColumns.Len() > 0 {
		known = "the links have " + r.Found.LinkColumns.String()
	}
	for _, name := range r.LinkText {
		if name != options.None && !r.Found.hasLinkColumn(name) {
			return fmt.Errorf("%s: no link has a column %s for --link-text; %s", file, english.Quote(name), known)
		}
	}
	switch {
	case r.Time == "":
	case r.Builder.HasColumn(r.Time):
		r.Builder.SetRole(r.Time, dataset.Time)
	case !r.Found.Timed:
		return fmt.Errorf("%s: no node or link has a column %s for --time; %s, and 'kith info' lists those of the nodes", file, english.Quote(r.Time), known)
	}
	return nil
}

// NoteRepeats says so if it is repeats that gave the links their weights.
func (r *Reader) NoteRepeats(d *dataset.Dataset) {
	if d.Graph.Weights != nil && d.Report.Repeats > 0 && r.Found.countsRepeats && !r.Found.Weighed {
		r.Notef("A link that is given several times, either way round, weighs that much; --edge-weight none makes every link weigh 1.")
	}
}

// CountRepeats is for formats that list links one by one, as a log does.
func (r *Reader) CountRepeats() {
	r.Found.countsRepeats = r.EdgeWeight != options.None
	r.Builder.CountRepeats = r.Found.countsRepeats
}

// Names lists different names for a message.
type Names struct{ dataset.Index }

// Include adds a name, unless there are already as many as a table may have.
func (n *Names) Include(name string) {
	if n.Len() < dataset.MaxColumns {
		n.Add(name)
	}
}

func (n *Names) String() string { return n.Join(english.Quote) }

// Join lists the first names as show spells them, and counts the rest.
func (n *Names) Join(show func(string) string) string {
	const shown = 12
	var quoted []string
	for i, name := range new(n.Strings()).All() {
		if i == shown {
			return english.Sprintf("%s and %d more", strings.Join(quoted, ", "), n.Len()-shown)
		}
		quoted = append(quoted, show(name))
	}
	return strings.Join(quoted, ", ")
}

// LeastWeight is the smallest float32 that has all its digits.
const LeastWeight = 0x1p-126

// WeightRange fits weights into float32.
type WeightRange struct {
	Scale   float64 // multiplies every weight, unless it is 0
	largest float64
	Raised  int // to leastWeight
}

// Fit scales a positive weight, and raises it if it is still too small.
func (r *WeightRange) Fit(x float64) float32 {
	if x > r.largest {
		r.largest = x
	}
	if r.Scale != 0 {
		x *= r.Scale
	}
	if x < LeastWeight {
		r.Raised++
		return LeastWeight
	}
	return float32(x)
}

// BetterScale is the scale to read the file again with, or 0. It is for weights
// that are all tiny, such as products of probabilities, which would else come out equal.
func (r *WeightRange) BetterScale() float64 {
	if r.Raised == 0 || r.Scale != 0 || r.largest > 1e-9 {
		return 0
	}
	return math.Pow10(min(-int(math.Floor(math.Log10(r.largest))), 308))
}
