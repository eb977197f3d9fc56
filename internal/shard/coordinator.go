package shard

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/progress"
)

// Coordinator is the learn.Remote of one fit.
type Coordinator struct {
	Store  Store
	Shards int
	// Run carries out a job, and tells reached of the step that it has come to.
	// Calls of reached may be repeated or left out, but never overlap.
	Run      func(ctx context.Context, job Job, reached func(step int)) error
	Threads  int
	Progress progress.Func

	task       *learn.Task
	layout     *layout
	inferences atomic.Int64
}

// Distribute implements learn.Remote.
func (c *Coordinator) Distribute(ctx context.Context, task *learn.Task, parts int, split func(int) ([]int32, error)) (err error) {
	c.Shards = min(c.Shards, task.Graph.Nodes())
	if c.layout, err = newLayout(task, c.Shards, parts, split); err != nil {
		return err
	}
	c.task = task
	cutter, nodes := newCutter(task, c.layout, c.Threads), make([][]int32, c.Shards)
	for shard := range c.Shards {
		c.Progress.Report("storing shards", shard, c.Shards)
		s := cutter.cut(shard)
		if err := put(ctx, c.Store, contentsKey(shard), s); err != nil {
			return err
		}
		nodes[shard] = s.nodes
	}
	c.layout.part, c.layout.members = nil, nil
	if task.Features.Dense == nil {
		return nil
	}
	return scatter(ctx, c.Store, task.Features.Dense, nodes, func(done int) { c.Progress.Report("storing features", done, task.Graph.Nodes()) })
}

// Train implements learn.Remote.
func (c *Coordinator) Train(ctx context.Context, lesson learn.Lesson, tick func(epochs int)) (gnn.Network, []float64, error) {
	job, repeats := c.layout.schedule(lesson, c.Shards)
	if err := put(ctx, c.Store, job.nodesKey(), &array[int32]{lesson.Held}); err != nil {
		return gnn.Network{}, nil, err
	}
	told := lesson.From
	err := c.Run(ctx, job, func(step int) {
		if epoch := step / repeats; epoch > told {
			tick(epoch - told)
			told = epoch
		}
	})
	if err != nil {
		return gnn.Network{}, nil, err
	}
	state, n, err := getState(ctx, c.Store, job.meanKey(job.Until))
	if err != nil {
		return gnn.Network{}, nil, err
	}
	losses := make([]float64, lesson.Until-lesson.From)
	for i, loss := range n.Losses[job.From:] {
		losses[i/repeats] += loss / float64(repeats)
	}
	if lesson.Until == lesson.Config.Epochs {
		err = c.Store.Remove(ctx, job.Folder)
	}
	return gnn.Network{Config: lesson.Config, Classes: len(c.task.Seeds.Names), Weights: slices.Clone(state.Weights)}, losses, err
}

// Logits implements learn.Remote.
func (c *Coordinator) Logits(ctx context.Context, network gnn.Network, nodes []int32) (*matrix.Dense, error) {
	logits := matrix.NewDense(len(nodes), network.Classes)
	return logits, c.infer(ctx, network, nodes, gnn.Output{Logits: logits.WriteRows}, nil)
}

// Infer implements learn.Remote.
func (c *Coordinator) Infer(ctx context.Context, network gnn.Network, out gnn.Output) error {
	return c.infer(ctx, network, nil, out, c.Progress)
}

// infer gives out the rows of the nodes, or of all if nodes is nil.
func (c *Coordinator) infer(ctx context.Context, network gnn.Network, nodes []int32, out gnn.Output, progress progress.Func) error {
	stages, err := network.Stages(c.task.Features, out)
	if err != nil {
		return err
	}
	job := Job{
		Folder: fmt.Sprintf("inference-%d", c.inferences.Add(1)), Shards: c.Shards, Until: stages, Stride: 1,
		Inference: &Inference{Config: network.Config, Embeddings: out.Embeddings != nil, Logits: out.Logits != nil, Some: nodes != nil},
	}
	if err := put(ctx, c.Store, job.weightsKey(), &array[float32]{network.Weights}); err != nil {
		return err
	}
	owner := c.layout.owner
	if nodes != nil {
		if err := put(ctx, c.Store, job.nodesKey(), &array[int32]{nodes}); err != nil {
			return err
		}
		owner = make([]int32, len(nodes))
		for i, v := range nodes {
			owner[i] = c.layout.owner[v]
		}
	}
	if err := c.Run(ctx, job, func(stage int) { progress.Report("embedding", stage, stages) }); err != nil {
		return err
	}
	if out.Embeddings != nil {
		err = matrix.Scan(job.result(ctx, c.Store, embeddingsName, owner, network.Config.EmbeddingWidth(network.Classes)), out.Embeddings)
	}
	if out.Logits != nil && err == nil {
		err = matrix.Scan(job.result(ctx, c.Store, logitsName, owner, network.Classes), out.Logits)
	}
	if err != nil {
		return err
	}
	return c.Store.Remove(ctx, job.Folder)
}
