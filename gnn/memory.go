package gnn

import "github.com/kith/kith/internal/base/parallel"

// Size describes a job, for estimates of its memory.
type Size struct {
	Nodes, Links, Classes int
	// Parts is the number of parts, which are taken to be balanced within 3%.
	// 0 or 1 means full-batch.
	Parts                                int
	SparseCols, SparseEntries, DenseCols int
	// SparseOnDisk says that the sparse features are in a dataset's scratch files.
	SparseOnDisk bool
	Threads      int
}

func (s Size) shape() shape {
	if s.SparseCols+s.DenseCols == 0 {
		s.DenseCols = 1
	}
	return shape{s.SparseCols, s.DenseCols, max(s.Classes, 1)}
}

// TrainingBytes estimates the memory that Prepare, a Trainer and an Evaluator
// need, for a valid c. It leaves out the graph, the features as they are passed
// in, Options.Memory and copies of the State. It takes every node to be in reach
// of a seed, and allows for parts with twice their share of the entries.
func (c Config) TrainingBytes(s Size) int64 {
	p := newPlan(c, s.shape())
	nodes, links, words := float64(s.Nodes), float64(2*s.Links+s.Nodes), float64(s.SparseEntries)
	share := min(1, 1.03*float64(c.Batch)/float64(max(s.Parts, 1)))
	if p.evaluatesUncut(s.Nodes, s.SparseEntries) {
		share = 1
	}
	perLink := 16.0 // index and value, both ways
	for _, t := range p.tensors {
		if t.scores != nil {
			perLink += float64(8*t.heads() + 4)
		}
	}
	perRow := float64(4*(p.rowFloats()+s.DenseCols) + 72)
	const spare = 1.125 // see list.Resize
	bytes := spare * (share*nodes*perRow + min(1, 2*share)*(links*perLink+16*words))
	if share == 1 {
		bytes += spare * (8*links + 32*nodes) // the evaluator's own batch
	}
	if bytes += 54 * nodes; !s.SparseOnDisk { // the order, and the seeds and sparse features in it
		bytes += 8 * words
	}
	if s.Parts > 1 && 2*s.Links <= copiedEntries {
		bytes += 8 * links
	}
	if c.Consistency > 0 {
		bytes += 4 * nodes * float64(s.Classes)
	}
	_, partial, partials := p.partialLayout()
	threads := parallel.Workers(s.Threads)
	bytes += 4*(3*float64(p.weights)+float64((partials+1)*partial)) + float64(8*(threads+1)*s.SparseCols)
	bytes += 8 * min(partialFloats, words/pieceEntries*float64(c.Hidden)) // scattered gradients
	if c.Model == Residual {                                              // the orthogonalisers, and the factors of normalising
		bytes += spare * (float64(16*threads*c.Hidden*c.Hidden) + 4*share*nodes*float64(c.Layers+1))
	}
	bytes += float64(threads * 6 * max(tileFloats, minTileRows*widest(p.tensors)))
	return int64(bytes + 8*min(stagingFloats, nodes*float64(s.DenseCols)))
}

// InferenceBytes estimates the memory that Infer needs when it has Scratch, for
// a valid c. It leaves out the graph, the features as they are passed in, the
// weights and Options.Memory.
func (c Config) InferenceBytes(s Size) int64 {
	bytes := newPlan(c, s.shape()).inferenceBytes(s)
	if c.embedsApart(s.Classes) {
		bytes += newEmbeddingPlan(c, s.shape()).inferenceBytes(s)
	} else if c.Hints > 0 { // embeddings take a sweep of their own
		bytes *= 2
	}
	return bytes
}

func (p *plan) inferenceBytes(s Size) int64 {
	chunk, nodes := int64(inferChunkRows(s.Threads)), int64(s.Nodes)
	floats := nodes // the scales
	floats += 2 * min(nodes, int64(leastSpan(s.Nodes, int(chunk)))) * int64(p.widestSpread())
	slots, _ := p.assignSlots()
	for _, slot := range slots {
		if slot.pinned {
			floats += nodes * int64(slot.stride)
		}
	}
	windows := 0
	for _, stage := range p.stages {
		windows = max(windows, len(stage)+3) // and what it reads and hands out
	}
	floats += min(nodes, chunk) * int64(windows*widest(p.tensors))
	// A tile of links, with room for hubs.
	floats += int64(parallel.Workers(s.Threads)) * 4 * min(2*int64(s.Links)+nodes, 1<<16)
	return 4 * floats
}
