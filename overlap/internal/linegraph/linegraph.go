// Package linegraph spreads labels from link to link, as published in
// "Detecting fuzzy network communities based on semi-supervised label
// propagation".
//
// The links of a node are its star. Two links of a star are neighbours in the
// line graph, and weigh the Jaccard similarity of their far ends. The line graph
// is never built: each star has a block of similarities or, where that would
// cost too much, a sketch.
package linegraph

import (
	"context"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
	"github.com/kith/kith/progress"
)

// MaxLinks is the most links that a graph may have.
const MaxLinks = 1 << 30

const maxSteps = 200

// Options steers Propagate. Alpha and Threads have no defaults.
type Options struct {
	Alpha    float64 // the share of its labels that a link takes from its neighbours
	Seed     uint64  // of the sketches
	Threads  int
	Progress progress.Func
}

// Result has the label that reached each link.
type Result struct {
	Steps         int
	Converged     bool // false if it stopped at the limit of steps
	SketchedHubs  int
	LabelsPerLink int // how many each link kept, or 0 if it kept all

	net    network
	labels []share
}

type (
	share = tally.Share
	table = tally.Table
)

// Star gives the largest share of each of v's links, in the order of its
// neighbours. That of a link which no label reached is empty. It may reuse room.
func (r *Result) Star(v int32, room []tally.Share) []tally.Share {
	star := list.Resize(room, r.net.Degree(v))
	for i := range star {
		star[i] = r.labels[r.net.link(r.net.Offsets[v]+int64(i))]
	}
	return star
}

// Propagate spreads the seeds' labels over g's links.
func Propagate(ctx context.Context, g *graph.Graph, seeds *cover.Cover, options Options) (*Result, error) {
	options.Progress.Report("comparing links", 0, 0)
	labels := len(seeds.Names)
	plan := newPlan(g, labels)
	l, err := newLineGraph(ctx, newNetwork(g), plan.exactDegree, labels, options)
	if err != nil {
		return nil, err
	}
	p := propagation{lineGraph: l, alpha: float32(options.Alpha)}
	if err := p.sumRows(ctx); err != nil {
		return nil, err
	}
	f := plan.newField(g.Links())
	p.plant(seeds, plan.width, f)

	r := &Result{SketchedHubs: len(l.sketches), net: l.network}
	if plan.width < labels {
		r.LabelsPerLink = plan.width
	}
	for r.Steps < maxSteps && !r.Converged {
		options.Progress.Report("spreading labels", r.Steps, 0)
		change, err := p.step(ctx, f)
		if err != nil {
			return nil, err
		}
		r.Steps++
		r.Converged = change.settled()
	}
	r.labels = make([]share, g.Links())
	for link := range r.labels {
		r.labels[link] = f.largest(link)
	}
	return r, nil
}
