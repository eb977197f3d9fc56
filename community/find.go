package community

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/kith/kith/community/internal/likeness"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/progress"
)

// Attributes has a row for each node, in a sparse and a dense part of which
// either may be nil. Rows should be of about unit length, and dense columns centred.
type Attributes = likeness.Attributes

// Options steers Find. The zero value is the default.
type Options struct {
	// Communities is how many level 1 has; 0 is as many as the data supports.
	Communities int
	// Resolution is Leiden's at level 1: the higher, the smaller the communities. 0 estimates it.
	Resolution float64
	// LinksOnly leaves the attributes out.
	LinksOnly bool
	// Levels is the most to find; 0 is all. It changes nothing in those that are found.
	Levels int

	Seed     uint64
	Threads  int // 0 means every core
	Progress progress.Func
}

// Validate reports an option that is out of range.
func (o Options) Validate() error {
	switch {
	case o.Communities < 0:
		return fmt.Errorf("the number of communities must be at least 1, not %d", o.Communities)
	case o.Levels < 0:
		return fmt.Errorf("the level must be at least 1, not %d", o.Levels)
	case !(o.Resolution >= 0) || math.IsInf(o.Resolution, 0):
		return fmt.Errorf("resolution must be a positive number, not %v", o.Resolution)
	case o.Communities > 0 && o.Resolution > 0:
		return errors.New("give the number of communities or a resolution, not both")
	}
	return nil
}

const stage = "finding communities"

// Find finds the nested communities of a graph. Attributes shape them if they
// foretell its links, and a division is kept only if it comes back when the links
// are resampled. The communities are named by their ids. The same input and seed
// give the same tree on any number of threads.
func Find(ctx context.Context, g *graph.Graph, a Attributes, o Options) (*Tree, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	switch {
	case g.Links() == 0:
		return nil, errors.New("there are neither links nor seeds to find communities from")
	case o.Communities > g.Nodes():
		return nil, fmt.Errorf("%d nodes cannot form %d communities", g.Nodes(), o.Communities)
	}
	s, err := newFinder(ctx, g, a, o)
	if err != nil {
		return nil, err
	}
	t, err := s.findTop(ctx)
	if err != nil {
		return nil, err
	}
	return t, s.deepen(ctx, t)
}

// Deepen adds levels to a tree that has one, as Find does. Of the options,
// Communities and Resolution do not apply.
func (t *Tree) Deepen(ctx context.Context, g *graph.Graph, a Attributes, o Options) error {
	o.LinksOnly = o.LinksOnly || isLarge(g.Nodes())
	s, err := newFinder(ctx, g, a, o)
	if err != nil {
		return err
	}
	return s.deepen(ctx, t)
}

// finder is one call of Find.
type finder struct {
	Options
	g       *graph.Graph
	effort  effort
	compass *likeness.Compass // nil if the attributes say nothing about the links
	points  *matrix.Dense     // by the compass
	shape   bool              // whether the points form communities, or only place nodes in them
}

func newFinder(ctx context.Context, g *graph.Graph, a Attributes, o Options) (*finder, error) {
	o.Progress.Report(stage, 0, 0)
	s := &finder{Options: o, g: g}
	if !o.LinksOnly {
		compass, agreement, err := likeness.Learn(ctx, g, a, o.Threads)
		if err == nil && agreement.AUC > informative {
			if s.shape, err = s.shapes(ctx, agreement); err == nil {
				s.compass = compass
				s.points, err = compass.Points(ctx, a, g.Nodes(), o.Threads)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	s.effort = effortFor(g.Nodes(), g.Links(), s.shape)
	return s, nil
}

// informative is the AUC above which attributes count. Shuffled ones reach 0.52.
const informative = 0.54

// shapes reports whether attributes may form communities: if they foretell links
// well or, being many, at least half as well as the links' own communities do. A
// few, such as a person's sex and school, make groups of equals that overrule the
// links: on Facebook's circles they reach an AUC of 0.70, and only do harm.
func (s *finder) shapes(ctx context.Context, a likeness.Agreement) (bool, error) {
	const strong, many = 0.72, 2 * likeness.Width
	if a.Exceeds(strong) || a.Columns <= many || !a.Exceeds(informative) {
		return a.Exceeds(strong), nil
	}
	d := &divider{effort: effortFor(s.g.Nodes(), s.g.Links(), false), resolution: 1, threads: s.Threads}
	d.runs = 1
	g := d.thin(s.g)
	runs, err := d.resample(ctx, g)
	if err != nil {
		return false, err
	}
	modularity, _ := d.foresight(g, runs) // twice what sharing a community adds to the AUC
	return a.AUC-0.5 > modularity/4, nil
}
