package kith

import (
	"context"
	"errors"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/matrix"
)

// Probabilities has a row for each node and a column for each of the seeds'
// communities, in the order of Contents.Communities.Names. It runs the networks
// again, and its result does not depend on m staying open.
//
// A row sums to 1, less the chance that the node is in a community with no seed.
// Where seeds have several labels, each value is that community's own chance and a
// row may sum to more. The row of an unassigned node is zeros.
func (m *Model) Probabilities(ctx context.Context, threads int) (rows matrix.Rows, err error) {
	err = m.View(func(c *Contents) error {
		switch {
		case m.recipe == nil:
			return ErrUntrained
		case c.Seeds == nil:
			return errors.New("only a model that was fitted with seeds has probabilities; overlap gives shares without them")
		}
		j := &job{Model: m, Resources: Resources{Threads: threads}, budget: &memory.Budget{}}
		if err := j.follow(ctx, j.countWords, j.encode); err != nil {
			return err
		}
		j.task.Seeds = m.teachers.Filter(m.teachers.Has) // a copy, out of the model's file
		rows, err = m.recipe.Apply(ctx, j.task, nil, gnn.Options{Threads: threads})
		return err
	})
	return rows, err
}
