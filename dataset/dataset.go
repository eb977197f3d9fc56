// Package dataset joins a graph with what is known about its nodes: ids,
// attributes and labels. Package formats reads one from files; a [Builder]
// makes one from a Go program's own data.
package dataset

import (
	"errors"
	"strings"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// Dataset is a graph and its nodes' attributes. Every list and matrix in it
// has a row for each node, in the order of IDs.
type Dataset struct {
	IDs     Strings
	Graph   *graph.Graph
	Columns []Column // the node table, as given
	// Withheld names the ignored columns. They have no cells, unless a model of
	// format 1 stored them; only [Dataset.Choose] brings those back.
	Withheld []Column

	Sparse      *matrix.Sparse // named features, as given; may be nil
	SparseNames Strings        // one for each column of Sparse
	Dense       matrix.Rows    // feature vectors, as given; may be nil

	// Known communities. Each may be nil; those that are not share one Names.
	Labels *cover.Cover // all that is known
	Train  *cover.Cover // members to learn from
	Val    *cover.Cover // members that only choose settings
	Test   *cover.Cover // members that only score

	Arcs        *graph.Arcs  // which way the links of Graph run; nil if they have no direction
	LinkDetails *LinkDetails // the text and times of links; may be nil

	Papers *Papers // what a graph of people was made from; may be nil

	// TextIDs says that the ids are text at their source, even if all look like
	// integers. A model keeps it, for a caller whose ids have types.
	TextIDs bool

	Report Report

	space *scratch.Space // has the columns and features that are too large for memory
}

// Role is what kith does with a column of the node table.
type Role string

// The roles of a column.
const (
	Text    Role = "text"    // keywords to learn from and to search
	Number  Role = "number"  // standardised and learned from
	Name    Role = "name"    // shown beside the id
	Time    Role = "time"    // dates each row; its Numbers are years, as in Dataset.Times
	Label   Role = "label"   // the source of Dataset.Labels
	Kept    Role = "kept"    // carried to the outputs, but not learned from
	Ignored Role = "ignored" // in Dataset.Withheld, and nowhere else
)

// Column is one attribute of every node.
type Column struct {
	Name    string
	Role    Role
	Shown   bool      // a Text column, such as a title, that also serves as the name
	Reason  string    // why kith chose the role, where that is not obvious
	Cells   Strings   // as given; empty where missing
	Numbers []float64 // set if the cells are numbers, whatever the role; NaN where missing
}

// Report says what was merged, dropped or assumed while a dataset was made.
type Report struct {
	graph.Cleanup
	Files []string // the files that were read
	Notes []string // anything else a user should know, a sentence each
	// Unheeded names the flags for reading that this kind of input has no use for, with what each needs.
	Unheeded map[string]string

	// Of an export or a table of papers: its papers, and the pairs of a paper and a person.
	Papers, Authorships int
	// Variants pairs each name with another that it probably stands for.
	Variants [][2]string
}

// Nodes is the number of nodes.
func (d *Dataset) Nodes() int { return d.IDs.Len() }

// Find looks a node up by its id, with one pass over the ids. For many
// look-ups, use [NewIndex].
func (d *Dataset) Find(id string) (int32, bool) {
	for v := range d.IDs.Len() {
		if d.IDs.View(v) == id {
			return int32(v), true
		}
	}
	return -1, false
}

// Close releases the files that d is read from. If it was made under a memory
// limit, its columns and features, and any model fitted to it, end here too.
func (d *Dataset) Close() error { return errors.Join(matrix.Close(d.Dense), d.space.Close()) }

// Column finds a column by its name, in any letter case, or returns nil.
func (d *Dataset) Column(name string) *Column {
	for i := range d.Columns {
		if strings.EqualFold(d.Columns[i].Name, name) {
			return &d.Columns[i]
		}
	}
	return nil
}

// Name is what to show beside v's id, or "" if there is nothing.
func (d *Dataset) Name(v int32) string {
	for i := range d.Columns {
		if d.Columns[i].Role == Name || d.Columns[i].Shown {
			return d.Columns[i].Cells.At(int(v))
		}
	}
	return ""
}
