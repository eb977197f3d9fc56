// Package sharded is what package gnn does for a graph that is spread over
// machines. Only package cluster needs that, so it is not in gnn's API.
package sharded

import (
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/matrix"
)

// Calls has the methods of gnn's shardCalls, and gnn sets it. They take gnn's
// own types, which this package cannot name.
var Calls any

// Shard is some nodes of a graph with all their links. The nodes of other shards
// at the far ends are its halo, and are numbered after its own.
type Shard struct {
	// Links has a row, in ascending order, for each of its own nodes.
	Links *graph.Graph
	// Strengths is the weight of all the links of each node, own and then halo.
	Strengths []float64
	// MeanWeight is that of a link in the whole graph.
	MeanWeight float64
	// The features of its own nodes.
	Sparse *matrix.Sparse
	Dense  matrix.Rows
	Seeds  *cover.Cover // for a network with Hints
}

// Table names rows that one stage of inference leaves for later ones.
type Table struct {
	ID    int
	Until int // the last stage that reads it
	Cols  int
}

// Exchange carries tables from one stage to the next, and between shards.
type Exchange interface {
	// Keep stores the rows of the shard's own nodes, and Kept fetches them.
	Keep(t Table, rows matrix.Rows) error
	Kept(t Table) (*matrix.Dense, error)
	// Share offers them to the other shards, and Halo is what those offered of
	// this one's halo. Halo's rows are read once, from top to bottom.
	Share(t Table, rows matrix.Rows) error
	Halo(t Table) matrix.Rows
}
