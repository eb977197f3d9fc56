package dataset

import (
	"cmp"
	"errors"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// MaxNodes is the most nodes that a dataset may have.
const MaxNodes = 500_000_000

// Builder collects a dataset in any order. The zero value is ready to use. It
// copies the strings it is given.
//
// Its methods are for one goroutine, but Features and each set of Members may
// be filled at the same time from others.
type Builder struct {
	Features                 Features
	Labels, Train, Val, Test Members

	// Vectors has a row for each node given to AddNode, in that order.
	Vectors matrix.Rows
	// Papers, if set, names nodes by the results of AddNode. Build takes it over.
	Papers *Papers
	// LinkDetails is as Papers. Build reads the cells of a column of role Time.
	LinkDetails *LinkDetails

	// Directed keeps which way each link runs, from source to target, as Dataset.Arcs.
	Directed bool
	// CountRepeats makes a link that is given n times without a weight weigh n.
	// A list that has every link once each way has no repeats to count.
	CountRepeats bool

	// WatchEnds is for [Builder.SharesEnds]. Set it before adding links.
	WatchEnds bool

	// MergeIDs makes one node of ids that differ only in case or Unicode form.
	// Set it before adding anything.
	MergeIDs bool
	// Decimal is the decimal mark in attributes, '.' or ','; with 0 each
	// column's cells decide. DecimalHint is for columns where they cannot.
	Decimal, DecimalHint byte
	// Missing lists the cells that stand for no label, number or time. Nil means NA, NULL and the like.
	Missing missing.Markers

	_ [64]byte // keeps the options, which every link reads, off a busy cache line

	ids       Index   // keyed by the folded id under MergeIDs
	spellings Strings // under MergeIDs, the first spelling of each id
	listed    []int32 // the nodes given to AddNode, in order
	isListed  []bool

	links   graph.Builder
	room    room
	ends    []uint8  // under WatchEnds, whether each node has been a source (1), and a target (2)
	_       [64]byte // and so for what follows
	mutual  bool
	filling *linkQueue // links whose ids are yet to be numbered
	spare   *linkQueue // those that another goroutine is numbering, if busy
	busy    chan struct{}

	attributes []attribute
	byName     map[string]int // positions in attributes
	roles      []chosenRole
	space      *scratch.Space
	notes      notes
	err        error
}

func init() { scratch.Lend = func(b any, space *scratch.Space) { b.(*Builder).useScratch(space) } }

func (b *Builder) useScratch(space *scratch.Space) {
	if space == nil {
		return
	}
	b.space, b.links.Scratch, b.links.Memory = space, space.NewFile(), scratch.ListBytes(space.Limit())
	b.Features.space = space
	b.Features.Reset("")
	for _, m := range b.memberSets() {
		m.space = space
		m.Reset("")
	}
}

// AddNode adds a node, if it is new. Nodes added this way come first in the
// dataset, in this order; the others follow as the links first name them.
// The result stands for the node in Connect and SetAttribute.
func (b *Builder) AddNode(id string) int32 {
	b.flush()
	v := b.number(id)
	if missing := int(v) + 1 - len(b.isListed); missing > 0 {
		b.isListed = append(b.isListed, make([]bool, missing)...)
	}
	if !b.isListed[v] {
		b.isListed[v] = true
		b.listed = append(b.listed, v)
	}
	return v
}

// Mention adds a node as a link to it would, without fixing its place. The
// result is as AddNode's.
func (b *Builder) Mention(id string) int32 {
	b.flush()
	return b.number(id)
}

// Find gives what AddNode would for a node that has been added or linked.
func (b *Builder) Find(id string) (int32, bool) {
	b.flush()
	if b.MergeIDs {
		id = foldID(id)
	}
	return b.ids.Find(id)
}

// ID is the id of a result of AddNode or Find.
func (b *Builder) ID(node int32) string {
	if b.wait(); b.MergeIDs {
		return b.spellings.At(int(node))
	}
	return b.ids.list.At(int(node))
}

// Listed gives the distinct results of AddNode, in order. Do not change it.
func (b *Builder) Listed() []int32 { return b.listed }

// Nodes is the number of nodes added or linked so far.
func (b *Builder) Nodes() int {
	b.flush()
	return b.ids.Len()
}

func (b *Builder) number(id string) int32 {
	key := id
	if b.MergeIDs {
		key = foldID(id)
	}
	if b.room.full && b.ids.Len() > 0 {
		b.room.count(key)
		return 0
	}
	known := b.ids.Len()
	v := b.ids.Add(key)
	if int(v) == known && b.MergeIDs {
		b.spellings.Append(id)
	}
	if int(v) == known && v%checkEvery == 0 {
		b.checkRoom()
	}
	return v
}

// Build makes the dataset and empties the builder. Threads limits its threads;
// 0 means every core.
func (b *Builder) Build(threads int) (*Dataset, error) {
	defer func() { *b = Builder{} }()
	b.flush()
	featureNodes, err := b.placeFeatures()
	if refusal := b.Refusal(); refusal != nil {
		return nil, refusal
	}
	if b.ids.Len() > MaxNodes {
		err = errors.New(english.Sprintf("there are more than %d nodes, which is the limit", MaxNodes))
	}
	if err = cmp.Or(b.err, err); err != nil {
		return nil, err
	}
	d := &Dataset{space: b.space}
	position := b.order(d)
	if err := b.Features.build(d, featureNodes, position, threads); err != nil {
		return nil, err
	}
	if err := b.attachVectors(d); err != nil {
		return nil, err
	}
	if err := b.buildColumns(d, position, threads); err != nil {
		return nil, err
	}
	if err := b.buildLabels(d, position); err != nil {
		return nil, err
	}
	if err := cmp.Or(b.parseTimes(d.Columns, "nodes"), b.attachLinkDetails(d, position)); err != nil {
		return nil, err
	}
	b.attachPapers(d, position)
	b.withhold(d)
	b.setAsideCopiesOfLabel(d)
	b.noteLookAlikes(d)
	d.Report.Notes = b.notes
	if err := b.buildGraph(d, threads); err != nil {
		return nil, err
	}
	return d, nil
}

// order sets d.IDs, renumbers the links to match and returns each node's new number.
func (b *Builder) order(d *Dataset) []int32 {
	d.IDs = b.ids.Strings()
	if b.MergeIDs {
		d.IDs = b.spellings
	}
	order := slices.Grow(b.listed, d.Nodes()-len(b.listed))
	for v := range int32(d.Nodes()) {
		if int(v) >= len(b.isListed) || !b.isListed[v] {
			order = append(order, v)
		}
	}
	if slices.IsSorted(order) {
		return order
	}
	position := make([]int32, len(order))
	for i, v := range order {
		position[v] = int32(i)
	}
	d.IDs, _ = d.IDs.pick(order, scratch.Strings{}) // which is in memory, and cannot fail
	b.links.Renumber(position)
	return position
}

type notes []string

func (n *notes) addf(format string, args ...any) { *n = append(*n, english.Sprintf(format, args...)) }
