package kith

import (
	"fmt"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/internal/scratch"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/progress"
)

// Resources says what a long call may use. The zero value sets no limits.
type Resources struct {
	Threads int // 0 means every core
	// Memory is the most bytes that the call should keep alive, the dataset
	// included; 0 means no limit. What does not fit is streamed from disk, and
	// if that is not enough the call fails at the start with a *MemoryError. To
	// bound the process, give runtime/debug.SetMemoryLimit the same figure.
	Memory int64
	// TempDir is where streamed data goes; "" means os.TempDir.
	TempDir  string
	Progress progress.Func
}

// MemoryError says that a job cannot be done in Resources.Memory.
type MemoryError struct{ Need, Limit int64 }

func (e *MemoryError) Error() string {
	const mebibyte = 1 << 20
	return fmt.Sprintf("this needs %d MiB of memory, and the limit is %d MiB", (e.Need+mebibyte-1)/mebibyte, e.Limit/mebibyte)
}

const (
	// The program, its buffers and embeddings that are small enough to keep.
	overheadBytes = 32<<20 + mostEmbeddingBytes
	// The collector needs room to work in: this many parts in 8 are usable.
	usableEighths = 7
)

// budget divides a memory limit between what a call holds throughout and what
// its steps may use in turn.
type budget struct {
	Resources
	held int64
}

// newBudget fails unless task, once it has the features that m derives,
// leaves room for the largest step.
func (m *Model) newBudget(r Resources, task *learn.Task, keywords *dataset.Keywords, largestStep func(learn.Size) int64) (budget, error) {
	data, size := m.contents.Data, task.Size(r.Threads)
	words := sparseBytes(keywords.Counts) + sparseBytes(data.Sparse)
	b := budget{r, overheadBytes + datasetBytes(data) + words + sparseBytes(task.Features.Sparse) + coverBytes(task.Seeds) + coverBytes(task.Val)}
	step := 4*words + 120*int64(size.Nodes) // the search index
	if m.topics != nil {
		step = max(step, words+8*int64(size.Links)+4*learn.TopicWidth*int64(2*size.Nodes+2*size.SparseCols))
		size.DenseCols += learn.TopicWidth
	}
	if m.structural {
		structure := 4 * learn.StructureWidth * int64(size.Nodes)
		b.held, step = b.held+structure, max(step, 2*structure+8*int64(size.Links))
		size.DenseCols += learn.StructureWidth
	}
	if need := (b.held + max(step, largestStep(size))) * 8 / usableEighths; r.Memory > 0 && need > r.Memory {
		return b, &MemoryError{Need: need, Limit: r.Memory}
	}
	return b, nil
}

// withScratch calls step with options whose Memory is all that a step may use.
func (b budget) withScratch(step func(gnn.Options) error) error {
	options := gnn.Options{Threads: b.Threads, Progress: b.Progress}
	if b.Memory > 0 {
		file := scratch.New(b.TempDir)
		defer file.Close()
		options.Scratch, options.Memory = file, max(1, b.Memory/8*usableEighths-b.held)
	}
	return step(options)
}

func datasetBytes(d *dataset.Dataset) int64 {
	total := stringsBytes(&d.IDs) + stringsBytes(&d.SparseNames) +
		int64(8*cap(d.Graph.Offsets)+4*cap(d.Graph.Targets)+4*cap(d.Graph.Weights))
	for i := range d.Columns {
		total += stringsBytes(&d.Columns[i].Cells) + 8*int64(len(d.Columns[i].Numbers))
	}
	if vectors, inMemory := d.Dense.(*matrix.Dense); inMemory {
		total += 4 * int64(len(vectors.Data))
	}
	return total + coverBytes(d.Labels) + coverBytes(d.Train) + coverBytes(d.Val) + coverBytes(d.Test)
}

func stringsBytes(s *dataset.Strings) int64 { return int64(8*cap(s.Ends) + cap(s.Bytes)) }

func sparseBytes(m *matrix.Sparse) int64 {
	if m == nil {
		return 0
	}
	return int64(8*len(m.Offsets) + 8*cap(m.Values))
}

func coverBytes(c *cover.Cover) int64 {
	if c == nil {
		return 0
	}
	return int64(8*len(c.Offsets) + 4*cap(c.Communities) + 4*cap(c.Strengths))
}
