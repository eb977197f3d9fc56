package gnn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/progress"
)

// Features is what is known of each node, already scaled: sparse columns, dense
// ones or both. The first layer's weights have a row for each sparse column and
// then one for each dense column.
type Features struct {
	Sparse *matrix.Sparse
	Dense  matrix.Rows
	// Seeds, which may be nil, are what Infer shows a network that has Hints.
	Seeds *cover.Cover
}

func (f Features) shape(classes int) shape {
	s := shape{classes: classes}
	if f.Sparse != nil {
		s.sparseCols = f.Sparse.Cols
	}
	if f.Dense != nil {
		_, s.denseCols = f.Dense.Shape()
	}
	return s
}

// checked is f without any half that has no columns, or the reason why it is
// not the features of so many nodes.
func (f Features) checked(nodes int) (Features, error) {
	s := f.shape(0)
	if s.sparseCols+s.denseCols == 0 {
		return f, errors.New("a network needs at least one feature")
	}
	if s.denseCols == 0 {
		f.Dense = nil
	} else if rows, _ := f.Dense.Shape(); rows != nodes {
		return f, fmt.Errorf("the dense features have %d rows, for %d nodes", rows, nodes)
	}
	switch m := f.Sparse; {
	case s.sparseCols == 0:
		f.Sparse = nil
	case m.Rows() != nodes:
		return f, fmt.Errorf("the sparse features have %d rows, for %d nodes", m.Rows(), nodes)
	case len(m.Values) != len(m.Indices) || !mapped.ValidRows(m.Offsets, m.Indices, nodes, m.Cols): // the kernels trust them
		return f, errors.New("the sparse features have offsets or columns out of range")
	}
	return f, nil
}

// Options are the settings that are not part of a network. The zero value uses
// every core and keeps everything in memory.
type Options struct {
	// Seed decides a trainer's first weights, batches and dropout.
	Seed uint64
	// Threads limits the cores used; 0 means all.
	Threads int
	// Progress hears from Prepare and Infer.
	Progress progress.Func
	// Scratch, if set, is where Prepare and Infer put the dense features and
	// the layers' outputs when those take more than Memory bytes. Each writes
	// from offset 0, so Infer can reuse Prepare's only once training is over.
	Scratch Scratch
	// Memory counts only with Scratch, and comes on top of what
	// [Config.TrainingBytes] and [Config.InferenceBytes] report.
	Memory int64
}

// Data is a graph with its features, arranged for training. It is read-only, so
// any number of trainers can use it at once.
type Data struct {
	graph *graph.Graph
	unit  float32 // the factor that makes the mean link weigh 1, as a self-loop does

	order  []int32 // the nodes, part after part
	starts []int   // where each part starts in order, and then the end
	all    []int32 // the parts

	// Reading a row for each node in order costs a cache miss each, unless the
	// rows are stored in that order.
	lists  *matrix.Sparse // the graph's rows so stored; nil if that would not pay
	sparse *matrix.Sparse // the sparse features so stored

	shape  shape         // with no classes
	dense  *matrix.Dense // the dense features, if they are in memory
	staged matrix.Rows   // or else in scratch: part after part, each in node order
	slots  []int32       // beside order: the node's row within its part in staged
}

// Prepare arranges g for training in batches of parts. part gives each node's
// part, counted from 0; with nil, each step is on the whole graph. Neither g
// nor the features may change while the result is in use.
func Prepare(ctx context.Context, g *graph.Graph, features Features, part []int32, opts Options) (*Data, error) {
	features, err := features.checked(g.Nodes())
	if err != nil {
		return nil, err
	}
	if part == nil {
		part = make([]int32, g.Nodes())
	}
	if len(part) != g.Nodes() || len(part) == 0 || slices.Min(part) < 0 || int(slices.Max(part)) >= len(part) {
		return nil, fmt.Errorf("each of the %d nodes needs a part from 0 to %d", g.Nodes(), g.Nodes()-1)
	}
	d := &Data{graph: g, unit: kernel.Unit(g.MeanWeight()), shape: features.shape(0)}
	d.group(part)
	if features.Dense != nil {
		if _, resident := features.Dense.(*matrix.Dense); resident || opts.holds(int64(g.Nodes())*int64(d.shape.denseCols)) {
			d.dense, err = matrix.Load(features.Dense)
		} else {
			err = d.stage(ctx, features.Dense, part, opts)
		}
		if err != nil {
			return nil, err
		}
	}
	d.sortByDegree()
	if len(d.all) > 1 && len(g.Targets) <= copiedEntries {
		d.lists = (&matrix.Sparse{Offsets: g.Offsets, Indices: g.Targets, Values: g.Weights}).Pick(d.order)
	}
	if features.Sparse != nil {
		d.sparse, err = scratch.Pick(features.Sparse, d.order)
	}
	return d, cmp.Or(err, ctx.Err())
}

// Free gives back the disk space that d takes if its sparse features came from
// a dataset's scratch files. It ends the use of d, which may be nil.
func (d *Data) Free() {
	if d != nil {
		scratch.FreeSparse(d.sparse)
	}
}

// copiedEntries is the size of the largest graph that is stored twice.
const copiedEntries = 8 << 20

// marks has a mark at the place in order of each of the nodes.
func (d *Data) marks(nodes []int32) []bool {
	byNode, byPlace := make([]bool, len(d.order)), make([]bool, len(d.order))
	for _, v := range nodes {
		byNode[v] = true
	}
	for place, v := range d.order {
		byPlace[place] = byNode[v]
	}
	return byPlace
}

// holds reports whether so many floats may stay in memory.
func (o Options) holds(floats int64) bool { return o.Scratch == nil || 4*floats <= o.Memory }

// group lists the nodes by part, in ascending order within each.
func (d *Data) group(part []int32) {
	d.all, d.order = list.Indices[int32](int(slices.Max(part))+1), make([]int32, len(part))
	for _, start := range list.GroupBy(d.order, list.Indices[int32](len(part)), part, len(d.all)) {
		d.starts = append(d.starts, int(start))
	}
}

func (d *Data) members(part int32) []int32 { return d.order[d.starts[part]:d.starts[part+1]] }

// sortByDegree puts rows of equal length next to each other, so that the CPU
// can predict where a sparse row ends. That halves the time of spreading narrow
// rows. Sorting only within short runs keeps reads of the graph nearly in order.
func (d *Data) sortByDegree() {
	const run = 1024
	if d.staged != nil {
		d.slots = make([]int32, len(d.order))
	}
	var keys [run]int
	var nodes [run]int32
	for p := range d.all {
		for lo := d.starts[p]; lo < d.starts[p+1]; lo += run {
			n := copy(nodes[:], d.order[lo:d.starts[p+1]])
			for i, v := range nodes[:n] {
				keys[i] = min(d.graph.Degree(v), run)*run + i
			}
			slices.Sort(keys[:n])
			for i, key := range keys[:n] {
				d.order[lo+i] = nodes[key%run]
				if d.slots != nil {
					d.slots[lo+i] = int32(lo - d.starts[p] + key%run)
				}
			}
		}
	}
}
