package overlap

import (
	"context"
	"strconv"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/anchor"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/leiden"
)

// findUnseeded starts from Leiden's communities. It refines them directly or,
// without refinement, grows them anew from their cores.
func (r *Result) findUnseeded(ctx context.Context, net network, s settings) error {
	labels, err := r.partition(ctx, net, s)
	if err != nil {
		return err
	}
	if s.refine {
		start := cover.FromLabels(labels, nil)
		m := newModel(net, cover.New(net.Nodes(), start.Names, nil), s)
		m.startFromMembers(start)
		r.Cover, err = m.refine(ctx, unseededSweeps)
		r.Summary.Converged = true
	} else {
		err = r.grow(ctx, net, cover.FromLabels(anchor.Cores(net.Graph, labels), nil), s)
	}
	if err != nil {
		return err
	}
	r.numberBySize()
	return nil
}

// partition runs Leiden, and leaves out the nodes without links.
func (r *Result) partition(ctx context.Context, net network, s settings) ([]int32, error) {
	options := leiden.Options{Resolution: s.Resolution, Seed: s.Seed, Threads: s.Threads, Progress: s.Progress}
	var labels []int32
	var err error
	if r.Summary.Resolution = s.Resolution; s.Resolution == 0 {
		labels, _, r.Summary.Resolution, err = leiden.FindAuto(ctx, net.Graph, options)
	} else {
		labels, _, err = leiden.Find(ctx, net.Graph, options)
	}
	for v := range labels {
		if net.Degree(int32(v)) == 0 {
			labels[v] = cover.None
		}
	}
	return labels, err
}

// numberBySize drops empty communities and numbers the rest by falling size.
func (r *Result) numberBySize() {
	c := r.Cover
	sizes, number := c.Sizes(), make([]int32, len(c.Names))
	c.Names = nil
	for rank, community := range list.Ranked(sizes) {
		number[community] = cover.None
		if sizes[community] > 0 {
			number[community], c.Names = int32(rank), append(c.Names, strconv.Itoa(rank))
		}
	}
	for _, communities := range [][]int32{c.Communities, r.Links} {
		for i, community := range communities {
			if community != cover.None {
				communities[i] = number[community]
			}
		}
	}
}
