package formats

import (
	"fmt"
	"math"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/internal/base/english"
)

// findings is what the reading of the links leaves for later steps.
type findings struct {
	linkColumns   names
	timed         bool // whether the links have the column that --time names
	weighed       bool // whether any link was given a weight
	countsRepeats bool
	kinds         []string            // of nodes, if the ids start with them
	settle        func(*reader) error // adds the links that had to wait for the node table
	weightRange
}

// hasLinkColumn reports whether the links have a column that the user named.
func (f *findings) hasLinkColumn(name string) bool {
	for _, column := range new(f.linkColumns.Strings()).All() {
		if table.Key(column) == table.Key(name) {
			return true
		}
	}
	return false
}

// checkLinkFlags dates the nodes if they have the column, and fails if a flag names one that nothing has.
func (r *reader) checkLinkFlags(file string) error {
	known := "the links have none"
	if r.found.linkColumns.Len() > 0 {
		known = "the links have " + r.found.linkColumns.String()
	}
	for _, name := range r.LinkText {
		if name != None && !r.found.hasLinkColumn(name) {
			return fmt.Errorf("%s: no link has a column %s for --link-text; %s", file, english.Quote(name), known)
		}
	}
	switch {
	case r.Time == "":
	case r.b.HasColumn(r.Time):
		r.b.SetRole(r.Time, dataset.Time)
	case !r.found.timed:
		return fmt.Errorf("%s: no node or link has a column %s for --time; %s, and 'kith info' lists those of the nodes", file, english.Quote(r.Time), known)
	}
	return nil
}

// noteRepeats says so if it is repeats that gave the links their weights.
func (r *reader) noteRepeats(d *dataset.Dataset) {
	if d.Graph.Weights != nil && d.Report.Repeats > 0 && r.found.countsRepeats && !r.found.weighed {
		r.notef("A link that is given several times, either way round, weighs that much; --edge-weight none makes every link weigh 1.")
	}
}

// countRepeats is for formats that list links one by one, as a log does.
func (r *reader) countRepeats() {
	r.found.countsRepeats = r.EdgeWeight != None
	r.b.CountRepeats = r.found.countsRepeats
}

// names lists different names for a message.
type names struct{ dataset.Index }

func (n *names) add(name string) {
	if n.Len() < dataset.MaxColumns {
		n.Add(name)
	}
}

func (n *names) String() string { return n.join(english.Quote) }

func (n *names) join(show func(string) string) string {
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

// leastWeight is the smallest float32 that has all its digits.
const leastWeight = 0x1p-126

// weightRange fits weights into float32.
type weightRange struct {
	scale   float64 // multiplies every weight, unless it is 0
	largest float64
	raised  int // to leastWeight
}

func (r *weightRange) fit(x float64) float32 {
	if x > r.largest {
		r.largest = x
	}
	if r.scale != 0 {
		x *= r.scale
	}
	if x < leastWeight {
		r.raised++
		return leastWeight
	}
	return float32(x)
}

// betterScale is the scale to read the file again with, or 0. It is for weights
// that are all tiny, such as products of probabilities, which would else come out equal.
func (r *weightRange) betterScale() float64 {
	if r.raised == 0 || r.scale != 0 || r.largest > 1e-9 {
		return 0
	}
	return math.Pow10(min(-int(math.Floor(math.Log10(r.largest))), 308))
}
