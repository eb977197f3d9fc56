package gnn

import (
	"runtime"
	"slices"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// tables keeps the tensors that outlive their stage of inference, for all the
// nodes: in memory if they fit, and otherwise in scratch storage.
type tables struct {
	plan     *plan
	nodes    int
	opts     Options
	streamed bool
	of       []table // by tensor

	slots   []slot
	slotOf  []int       // by tensor; -1 for one with no slot
	storage [][]float32 // by slot, if it is in memory

	sums, sources []float32 // buffers for spreading
}

// A table is in memory as mat, or else read from rows.
type table struct {
	mat  kernel.Mat
	rows matrix.Rows
}

// A slot is storage that tables of one stride take in turn.
type slot struct {
	stride, before int  // before is the sum of the earlier slots' strides
	busyUntil      int  // the last stage that reads its last table
	pinned         bool // it is read at random, so it stays in memory
}

// lastRead is the last stage that needs t.
func (t *tensor) lastRead() int {
	if len(t.uses) == 0 {
		return t.stage
	}
	return t.uses[len(t.uses)-1].by.stage
}

// assignSlots gives a slot to each tensor that needs a table.
func (p *plan) assignSlots() (slots []slot, slotOf []int) {
	slotOf = slices.Repeat([]int{-1}, len(p.tensors))
	before := 0
	for _, t := range p.tensors {
		if t == p.dense || t.lastRead() == t.stage {
			continue
		}
		pinned := t.uses[0].as == asScores
		i := slices.IndexFunc(slots, func(s slot) bool { return s.stride == t.stride && s.pinned == pinned && s.busyUntil < t.stage })
		if i < 0 {
			i, slots = len(slots), append(slots, slot{stride: t.stride, before: before, pinned: pinned})
			before += t.stride
		}
		slots[i].busyUntil, slotOf[t.id] = t.lastRead(), i
	}
	return slots, slotOf
}

// spreadsFeatures reports whether the dense features are read at random.
func (p *plan) spreadsFeatures() bool { return len(p.stages) > 1 && p.stages[1][0].source == p.dense }

// widestSpread is the largest stride of the tensors that are spread.
func (p *plan) widestSpread() (stride int) {
	for _, stage := range p.stages[1:] {
		stride = max(stride, stage[0].stride)
	}
	return stride
}

func newTables(p *plan, nodes int, dense matrix.Rows, opts Options) *tables {
	ts := &tables{plan: p, nodes: nodes, opts: opts, of: make([]table, len(p.tensors))}
	ts.slots, ts.slotOf = p.assignSlots()
	ts.storage = make([][]float32, len(ts.slots))
	width := 0
	for _, s := range ts.slots {
		width += s.stride
	}
	if m, resident := dense.(*matrix.Dense); resident {
		ts.of[p.dense.id].mat = kernel.Of(m)
	} else if dense != nil {
		ts.of[p.dense.id].rows = dense
		if p.spreadsFeatures() {
			width += p.dense.width
		}
	}
	ts.streamed = !opts.holds(int64(nodes) * int64(width))
	return ts
}

// open makes the tables that a stage needs, and lets go of those it does not.
func (ts *tables) open(stage int) error {
	for _, t := range ts.plan.tensors {
		if t.lastRead() < stage {
			ts.of[t.id] = table{}
		}
	}
	for i, s := range ts.slots {
		if s.busyUntil < stage {
			ts.storage[i] = nil
		}
	}
	for _, t := range ts.plan.stages[stage] {
		i := ts.slotOf[t.id]
		switch {
		case i < 0:
		case ts.streamed && !ts.slots[i].pinned:
			ts.of[t.id].rows = scratchRows{ts.opts.Scratch, int64(ts.slots[i].before) * int64(ts.nodes), ts.nodes, t.stride}
		default:
			if ts.storage[i] == nil {
				ts.storage[i] = make([]float32, ts.nodes*t.stride)
			}
			ts.of[t.id].mat = kernel.Mat{Data: ts.storage[i], Rows: ts.nodes, Cols: t.width, Stride: t.stride}
		}
	}
	if dense := ts.plan.dense; stage == 1 && ts.plan.spreadsFeatures() && !ts.streamed && !ts.resident(dense) {
		m, err := matrix.Load(ts.of[dense.id].rows)
		if err != nil {
			return err
		}
		ts.of[dense.id].mat = kernel.Of(m)
	}
	return nil
}

func (ts *tables) resident(t *tensor) bool { return ts.of[t.id].mat.Data != nil }

// maxSweeps bounds how often a source in scratch is read in a stage, and in how
// many ranges, however little memory there is.
const maxSweeps = 16

// leastSpan is the fewest rows that spreading holds of its sums and its source.
func leastSpan(nodes, chunkRows int) int {
	return parallel.Blocks(parallel.Blocks(nodes, maxSweeps), chunkRows) * chunkRows
}

// spans is how many rows of sums and of their source to hold at once. The sums
// get more, as they decide how often the source is read.
func (ts *tables) spans(chunkRows int) (sums, source int) {
	third := max(ts.opts.Memory, 0) / int64(3*4*ts.plan.widestSpread())
	spare := int(min(third, int64(ts.nodes))) / chunkRows * chunkRows
	least := leastSpan(ts.nodes, chunkRows)
	return least + 2*spare, least + spare
}

// reserve makes room within the memory allowed. What earlier work left must be
// collected first, and the buffers for spreading must never grow, or the old
// and the new would be held at once.
func (ts *tables) reserve(chunkRows int) {
	if ts.opts.Scratch != nil && !ts.opts.holds(8*int64(ts.nodes)*int64(widest(ts.plan.tensors))) {
		runtime.GC()
	}
	if ts.streamed {
		sums, source := ts.spans(chunkRows)
		exactly(&ts.sums, min(sums, ts.nodes)*ts.plan.widestSpread())
		exactly(&ts.sources, min(source, ts.nodes)*ts.plan.widestSpread())
	}
}

// window is where t's rows lo to hi-1 are to be computed: in its table if that
// is in memory, or else in buffer.
func (ts *tables) window(t *tensor, lo, hi int, buffer *[]float32) kernel.Mat {
	if ts.resident(t) {
		return ts.of[t.id].mat.Slice(lo, hi)
	}
	return kernel.Mat{Data: exactly(buffer, (hi-lo)*t.stride), Rows: hi - lo, Cols: t.width, Stride: t.stride}
}

// exactly is the first n floats of a buffer, which grows no more than it must.
func exactly(buffer *[]float32, n int) []float32 {
	if n > len(*buffer) {
		*buffer = make([]float32, n)
	}
	return (*buffer)[:n]
}

// read is t's rows lo to hi-1, in buffer unless its table is in memory. It is
// empty for a nil t.
func (ts *tables) read(t *tensor, lo, hi int, buffer *[]float32) (kernel.Mat, error) {
	if t == nil {
		return kernel.Mat{}, nil
	}
	table := ts.of[t.id]
	if ts.resident(t) {
		return table.mat.Slice(lo, hi), nil
	}
	_, stride := table.rows.Shape()
	m := kernel.Mat{Data: exactly(buffer, (hi-lo)*stride), Rows: hi - lo, Cols: t.width, Stride: stride}
	return m, table.rows.ReadRows(m.Data, lo, hi)
}

// write stores a window of t that starts at row lo, if its table is in scratch.
func (ts *tables) write(t *tensor, window kernel.Mat, lo int) error {
	if rows, ok := ts.of[t.id].rows.(scratchRows); ok {
		return rows.writeRows(flat(window), lo)
	}
	return nil
}
