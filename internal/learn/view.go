package learn

import "github.com/kith/kith/gnn"

// View is the part of what is known of the nodes that a network reads.
type View string

// The views.
const (
	// Everything is the attributes, and all that is derived from them and from the links.
	Everything View = ""
	// Own is what a node has by itself: its attributes and its own part of the profile.
	Own View = "own"
	// Profile is where a node's degree, numbers and the like fall among the other nodes'.
	Profile View = "profile"
)

// isRemote reports whether networks with the given view run on other machines.
// Only those that read everything do: the others are tried only on graphs that
// are a small job for one machine.
func (s Size) isRemote(view View) bool { return s.Remote && view == Everything }

// Input is what a network with the given view reads of t.
func (t *Task) Input(view View) gnn.Features {
	features, apart := t.Views[view]
	if !apart {
		features = t.Features
	}
	features.Seeds = t.Seeds
	return features
}

// seenBy is the size of the task as a network with the given view has it.
func (s Size) seenBy(view View) Size {
	if view == Profile {
		s.SparseCols, s.SparseEntries, s.DenseCols = 0, 0, s.ProfileCols
	}
	if view == Own {
		s.DenseCols += s.ProfileCols / 3
	}
	return s
}
