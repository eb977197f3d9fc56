package gnn

import (
	"context"
	"slices"

	"github.com/kith/kith/matrix"
)

// Evaluator gives the logits of some nodes during training, for early stopping
// and curves. It computes only what can reach them, and does not disturb the
// training.
//
// On a large graph that is trained in batches of parts, it too works by batches,
// without the links between them, so that it needs no more memory than a step.
// Otherwise it cuts no link and agrees with [Network.Infer].
type Evaluator struct {
	trainer *Trainer
	// A node's rows of logits are a list: first, by node, and next, by row, hold
	// 1 + a row, or 0 at the end.
	first, next []int32
	isTarget    []bool
	logits      *matrix.Dense
	uncut       *batch // once built
}

// uncutFloats bounds the tensors and features of a graph that counts as small.
const uncutFloats = 32 << 20

// evaluatesUncut reports whether a graph is small enough to evaluate at once.
// A batch has its own copy of its sparse features, and their transpose.
func (p *plan) evaluatesUncut(nodes, sparseEntries int) bool {
	return int64(nodes)*int64(p.rowFloats())+4*int64(sparseEntries) <= uncutFloats
}

// rowFloats is the size of a row of all the tensors.
func (p *plan) rowFloats() (floats int) {
	for _, t := range p.tensors {
		floats += t.stride
	}
	return floats
}

// Evaluator makes an evaluator of the given nodes. It shares the trainer's
// memory, so the two must not run at once.
func (t *Trainer) Evaluator(nodes []int32) *Evaluator {
	first, next := make([]int32, t.data.graph.Nodes()), make([]int32, len(nodes))
	for i, v := range nodes {
		first[v], next[i] = int32(i+1), first[v]
	}
	return &Evaluator{
		trainer: t, first: first, next: next, isTarget: t.data.marks(nodes),
		logits: matrix.NewDense(len(nodes), t.learner.plan.output.width),
	}
}

// Logits has a row for each of the nodes, by the current weights and without
// dropout. The next call overwrites it.
func (e *Evaluator) Logits(ctx context.Context) (*matrix.Dense, error) {
	t, entries := e.trainer, 0
	if t.data.sparse != nil {
		entries = len(t.data.sparse.Values)
	}
	if all := t.data.all; len(all) <= t.config.Batch || t.learner.plan.evaluatesUncut(len(e.isTarget), entries) {
		if e.uncut == nil {
			b := newBatch(t.data, t.learner.plan, t.learner.crew)
			if err := b.build(all, e.isTarget, 0, 0); err != nil {
				return nil, err
			}
			e.uncut = b
		}
		return e.logits, e.run(ctx, e.uncut)
	}
	for parts := range slices.Chunk(t.data.all, t.config.Batch) {
		if err := t.batch.build(parts, e.isTarget, 0, 0); err != nil {
			return nil, err
		}
		if err := e.run(ctx, t.batch); err != nil {
			return nil, err
		}
	}
	return e.logits, nil
}

// run fills in the logits of the nodes that are in b.
func (e *Evaluator) run(ctx context.Context, b *batch) error {
	if len(b.nodes) == 0 {
		return ctx.Err()
	}
	p := e.trainer.learner.pass
	if err := p.forward(ctx, b, noise{}); err != nil {
		return err
	}
	for row, v := range b.nodes[:b.reach[0]] {
		for i := e.first[v]; i > 0; i = e.next[i-1] {
			copy(e.logits.Row(int(i-1)), p.mats[p.plan.output.id].Row(row))
		}
	}
	return nil
}
