package kith

import (
	"context"
	"fmt"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/search"
)

type (
	// SearchOptions steers Model.Search. The zero value is the default.
	SearchOptions = search.Options
	// SearchResult holds the leading communities. It stays valid after Close.
	SearchResult = search.Result
)

// Search gives the most influential communities for a query, whose language
// package [search] describes. Finding nothing is not an error: the result's
// notes then say why.
func (m *Model) Search(ctx context.Context, query string, options SearchOptions) (result *SearchResult, err error) {
	err = m.View(func(c *Contents) error {
		result, err = c.Engine.Search(ctx, query, options)
		return err
	})
	return result, err
}

// Complete gives up to n ways to finish a word of a query, commonest first.
func (m *Model) Complete(prefix string, n int) (completions []search.Completion, err error) {
	err = m.View(func(c *Contents) error {
		completions = c.Engine.Complete(prefix, n)
		return nil
	})
	return completions, err
}

// Keywords gives up to n keywords that set the given nodes apart, most telling first.
func (m *Model) Keywords(nodes []int32, n int) (keywords []string, err error) {
	err = m.View(func(c *Contents) error {
		if !mapped.AllBelow(nodes, c.Data.Nodes()) {
			return fmt.Errorf("nodes are numbered from 0 to %d", c.Data.Nodes()-1)
		}
		keywords = c.Engine.Keywords(nodes, n)
		return nil
	})
	return keywords, err
}

// lastLayer runs the leading network again for its logits. Only the paper's
// search wants them, and with many communities they would dwarf the model.
func (m *Model) lastLayer(ctx context.Context) (*matrix.Dense, error) {
	j := &job{Model: m, budget: &memory.Budget{}}
	if err := j.follow(ctx, j.countWords, j.encode); err != nil {
		return nil, err
	}
	network := m.recipe.Networks[0]
	logits := matrix.NewDense(j.task.Graph.Nodes(), network.Classes)
	return logits, network.Infer(ctx, j.task.Graph, j.task.Input(network.View), gnn.Output{Logits: logits.WriteRows}, gnn.Options{})
}
