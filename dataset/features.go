package dataset

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// Features collects the values that become a dataset's Sparse and Dense. A
// node that only they name is added, without links. Values that are not
// finite are counted and treated as missing.
type Features struct {
	source  string
	space   *scratch.Space
	ids     scratch.Strings // one for each run of values that belong to one node
	lastID  []byte
	missing int

	names   Index
	entries scratch.Entries // a run, a position in names, and the value

	vectorRuns []int32 // beside the rows of vectors
	vectors    scratch.List[float32]
	width      int
	err        error
}

// Reset empties f, and says what messages should call the features to come.
func (f *Features) Reset(source string) {
	f.ids.Free()
	f.entries.Free()
	f.vectors.Free()
	*f = Features{
		source: source, space: f.space,
		ids: scratch.NewStrings(f.space, 1), entries: scratch.NewEntries(f.space, 1), vectors: scratch.NewList[float32](f.space, 1),
	}
}

// Column gives the number of a named feature, for AddAt.
func (f *Features) Column(name string) int32 { return f.names.Add(name) }

// Add gives a node a named feature, such as a keyword and its count. Repeats add up.
func (f *Features) Add(id, name string, value float32) { f.AddAt(id, f.Column(name), value) }

// AddAt is Add for a result of Column.
func (f *Features) AddAt(id string, column int32, value float32) {
	switch run := f.run(id); {
	case !finite(value):
		f.missing++
	case value != 0:
		f.entries.Add(run, column, value)
	}
}

// AddVector gives a node its vector. All must have one length.
func (f *Features) AddVector(id string, vector []float32) {
	if f.vectorRuns == nil {
		f.width = len(vector)
	}
	if len(vector) != f.width {
		f.err = cmp.Or(f.err, fmt.Errorf("node %s has a vector of length %d, not %d", english.Quote(id), len(vector), f.width))
		return
	}
	f.vectorRuns = append(f.vectorRuns, f.run(id))
	start := 0
	for i, value := range vector {
		if !finite(value) {
			f.missing++
			f.vectors.Append(vector[start:i]...)
			f.vectors.Append(0)
			start = i + 1
		}
	}
	f.vectors.Append(vector[start:]...)
}

// HasVectors reports whether AddVector has been called.
func (f *Features) HasVectors() bool { return f.vectorRuns != nil }

func (f *Features) run(id string) int32 {
	if f.ids.Len() == 0 || string(f.lastID) != id {
		f.ids.Append(id)
		f.lastID = append(f.lastID[:0], id...)
	}
	return int32(f.ids.Len() - 1)
}

func finite(x float32) bool { return x-x == 0 }

// placeFeatures finds or adds the node of each run of features.
func (b *Builder) placeFeatures() ([]int32, error) {
	f := &b.Features
	ids, err := collected(&f.ids)
	if err = cmp.Or(f.err, err); err != nil {
		return nil, err
	}
	nodes := scratch.NewList[int32](b.space, 1)
	known, anyKnown := b.ids.Len(), false
	var unknown english.Tally
	for _, id := range ids.All() {
		v := b.number(id)
		if nodes.Append(v); int(v) == known+unknown.Count {
			unknown.Add(id)
		}
		anyKnown = anyKnown || int(v) < known
	}
	source := cmp.Or(f.source, "features")
	if unknown.Count > 0 && known > 0 {
		if !anyKnown {
			return nil, fmt.Errorf("%s: none of its nodes is in the graph: %v", source, unknown)
		}
		b.notes.addf("%s: nodes that are not in the graph, added without links: %v.", source, unknown)
	}
	if f.missing > 0 {
		b.notes.addf("%s: values that are missing or not finite, read as 0: %d.", source, f.missing)
	}
	f.ids.Free()
	return nodes.Slice()
}

// build sets d.Sparse and d.Dense. The nodes of the runs are as the builder
// numbers them, and position gives d's number for each.
func (f *Features) build(d *Dataset, nodes, position []int32, threads int) error {
	defer scratch.Free(nodes)
	nodeOf := func(run int32) int32 {
		mapped.Done(nodes[run : run+1])
		return position[nodes[run]]
	}
	if err := f.buildDense(d, nodeOf); err != nil || f.names.Len() == 0 {
		return err
	}
	defer f.entries.Free()
	entries, err := f.entries.All()
	if err != nil {
		return err
	}
	w := scratch.NewSparseWriter(f.space, d.Nodes(), f.names.Len(), f.entries.Len())
	err = scratch.ByRow(f.space, d.Nodes(), renumbered(entries, nodeOf), func(band *matrix.Sparse) {
		kept := make([]int32, band.Rows())
		parallel.For(threads, band.Rows(), 512, func(_, lo, hi int) {
			for row := lo; row < hi; row++ {
				kept[row] = list.AddRepeats(band.Row(row))
			}
		})
		for row, n := range kept {
			cols, values := band.Row(row)
			w.Append(cols[:n], values[:n])
		}
	})
	if err == nil {
		d.SparseNames = f.names.Strings()
		d.Sparse, err = w.Matrix()
	}
	return err
}

// renumbered gives entries with other rows. It asks once for each run of equal ones.
func renumbered(entries iter.Seq[scratch.Entry], rowOf func(int32) int32) iter.Seq[scratch.Entry] {
	return func(yield func(scratch.Entry) bool) {
		from, to := int32(-1), int32(0)
		for e := range entries {
			if e.Row != from {
				from, to = e.Row, rowOf(e.Row)
			}
			if e.Row = to; !yield(e) {
				return
			}
		}
	}
}
