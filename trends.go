package kith

import (
	"context"
	"errors"
	"fmt"

	"github.com/kith/kith/trends"
)

// TrendOptions steers [Model.Trends]. The zero value is the default.
type TrendOptions struct {
	Level  int // of the tree of communities; default 1
	Period int // in years; by default a round number that gives at most 15 periods
}

// ErrUndated says that no paper, node or link of a model has a date.
var ErrUndated = errors.New("nothing in the model has a date; fit it again with --time COLUMN")

// Trends counts each community's papers, nodes or links by period, and tells
// which communities are rising and falling. A query, unless it is empty, limits
// the count to what matches it. The result stays valid after Close.
func (m *Model) Trends(ctx context.Context, query string, o TrendOptions) (result *trends.Trends, err error) {
	err = m.View(func(c *Contents) error {
		timeline := trends.Of(c.Data)
		switch {
		case c.Tree == nil:
			return ErrUntrained
		case timeline == nil:
			return ErrUndated
		case o.Level < 0 || o.Level > c.Tree.Levels():
			return fmt.Errorf("there is no level %d; the model has levels 1 to %d", o.Level, c.Tree.Levels())
		}
		set := c.Tree.Level(o.Level)
		options := trends.Options{Period: o.Period, IDs: set.IDs()}
		if query != "" {
			nodes, papers, err := c.Engine.Matches(ctx, query)
			if err != nil {
				return err
			}
			options.Only = &trends.Selection{Nodes: nodes, Rows: papers}
		}
		result = timeline.Count(set.Cover, options)
		result.Query, result.Level = query, set.Level
		return nil
	})
	return result, err
}
