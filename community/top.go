package community

import (
	"context"
	"fmt"
	"slices"

	"github.com/kith/kith/community/internal/likeness"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/tally"
	"github.com/kith/kith/leiden"
)

// findTop gives a tree of one level, or of two if the links have a finer scale of their own.
func (s *finder) findTop(ctx context.Context) (*Tree, error) {
	d := &divider{effort: s.effort, top: true, count: s.Communities, resolution: s.Resolution, seed: s.Seed, threads: s.Threads}
	top, err := d.divide(ctx, s.g, s.points, s.shape)
	if err != nil {
		return nil, err
	}
	if top.count < s.Communities {
		return nil, fmt.Errorf("the graph divides into no more than %d communities", top.count)
	}
	var fine *division
	shaped, chance := s.shape, !top.isReal(true) && s.Communities != 1
	switch {
	case s.Communities != 0 || s.Resolution != 0:
	case chance:
		if top = d.ofComponents(s.g, s.points); top.count < 2 {
			clear(top.confidence)
		} else {
			chance = false
		}
	case d.cloud == nil:
		if fine, err = s.findNatural(ctx, top); err != nil {
			return nil, err
		}
	}
	// Modularity merges small communities by chance. Such groups are no level: they are few to a group, or do not come back.
	if fine != nil && (fine.count < 2*top.count || top.stability < fairlyStable && fine.stability > stable) {
		fine.absorbMinor(s.g, s.points, d.majorParts(fine.fillGaps()))
		top, fine = fine, nil
	}
	if fine == nil && d.cloud == nil && s.Communities == 0 && s.Resolution == 0 {
		if fields, err := s.findFields(ctx, top); err != nil {
			return nil, err
		} else if fields != nil {
			top, fine, shaped = fields, top, true
		}
	}
	if fine != nil {
		top.gather(fine)
	}
	t := &Tree{Deepest: top.labels, Confidence: [][]float32{top.confidence}, Chance: chance, Shaped: shaped}
	for range top.count {
		t.Communities = append(t.Communities, Community{Parent: cover.None})
	}
	if fine != nil && s.Levels != 1 {
		families := t.membersFrom(0)
		t.addLevel(0, families, fine.within(families))
	}
	t.Measure()
	return t, nil
}

// findNatural gives the communities at the resolution that explains the links
// best, if that is clearly above the top's. Found from the whole graph, they are
// not cut by the top's borders, which lifts the overlapping NMI of planted graphs by 0.1.
func (s *finder) findNatural(ctx context.Context, top *division) (*division, error) {
	g := top.ties
	top.ties = nil
	_, _, resolution, err := leiden.FindAuto(ctx, g, leiden.Options{Quick: true, MaxPasses: 1, Threads: s.Threads})
	if err != nil || resolution < clearlyAbove {
		return nil, err
	}
	d := &divider{effort: s.effort, resolution: resolution, seed: s.Seed + 1, threads: s.Threads}
	fine, err := d.divideTies(ctx, s.g, g, s.points, s.shape)
	if err != nil || !fine.isReal(true) {
		return nil, err
	}
	fine.ties = nil
	return fine, nil
}

// findFields groups many communities by their mean points, if those fall into clear
// groups. Attributes that say little of one node can say much of hundreds.
func (s *finder) findFields(ctx context.Context, teams *division) (*division, error) {
	const many, clearly = 100, 0.9
	if s.points == nil || teams.count < many {
		return nil, nil
	}
	centres := likeness.Centres(s.points, teams.labels, teams.count)
	likeness.Centre(centres)
	d := &divider{effort: effortFor(teams.count, 0, true), top: true, seed: s.Seed + 2, threads: s.Threads}
	v, err := d.divide(ctx, &graph.Graph{Offsets: make([]int64, teams.count+1)}, centres, true)
	if err != nil || v.count < 2 || v.stability < clearly || v.strays() > 0 {
		return nil, err
	}
	fields := &division{labels: slices.Clone(teams.labels), confidence: slices.Clone(teams.confidence), count: v.count}
	for u, team := range teams.labels {
		if team != cover.None {
			fields.labels[u], fields.confidence[u] = v.labels[team], v.confidence[team]
		}
	}
	return fields, nil
}

// fillGaps makes each node that is in no part one of its own, and returns the labels.
func (v *division) fillGaps() []int32 {
	for u, label := range v.labels {
		if label == cover.None {
			v.labels[u] = int32(v.count)
			v.count++
		}
	}
	return v.labels
}

// gather moves each of the finer parts, whole, to the part of v that has most of it.
func (v *division) gather(fine *division) {
	t, best := &tally.ForWorkers(1, v.count+1)[0], make([]tally.Share, 1)
	for _, members := range cover.FromLabels(fine.labels, make([]string, fine.count)).Members() {
		for _, u := range members {
			t.Add(v.labels[u]+1, 1)
		}
		home, confidence := t.Drain(best)[0].Label-1, float32(0)
		for _, u := range members {
			if v.labels[u] != home {
				v.labels[u], v.confidence[u] = home, 0
			}
			confidence += v.confidence[u] / float32(len(members))
		}
		for _, u := range members {
			v.confidence[u] = min(1, confidence*max(v.confidence[u], fine.confidence[u]))
		}
	}
	v.count = NumberBySize(v.labels, 1)
}

// within gives v's parts inside each set of nodes, or nil where it has only one.
func (v *division) within(families [][]int32) []*division {
	divisions, numbers := make([]*division, len(families)), slices.Repeat([]int32{cover.None}, v.count)
	for i, nodes := range families {
		part := &division{}
		for _, u := range nodes {
			label := v.labels[u]
			if label != cover.None {
				if numbers[label] == cover.None {
					numbers[label] = int32(part.count)
					part.count++
				}
				label = numbers[label]
			}
			part.labels, part.confidence = append(part.labels, label), append(part.confidence, v.confidence[u])
		}
		if NumberBySize(part.labels, 1) > 1 {
			divisions[i] = part
		}
	}
	return divisions
}
