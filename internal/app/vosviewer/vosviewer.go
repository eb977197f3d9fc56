// Package vosviewer writes a network as the JSON that VOSviewer and VOSviewer
// Online open, with kith's communities and layout.
package vosviewer

import (
	"cmp"
	"context"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/kith/kith/community"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/app/layout"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/trends"
)

const (
	// MaxItems take seconds to lay out, and are more than VOSviewer draws smoothly.
	MaxItems = 20_000
	// MaxClusters is the highest cluster that VOSviewer accepts.
	MaxClusters = 1000
)

// File is what to marshal.
type File struct {
	Network struct {
		Items    []Item    `json:"items"`
		Links    []Link    `json:"links"`
		Clusters []Cluster `json:"clusters"`
	} `json:"network"`
}

// Item is a node. Every item has every weight, and a score only where it is known.
type Item struct {
	ID      int                `json:"id"` // from 1, since VOSviewer takes 0 for none
	Label   string             `json:"label"`
	URL     string             `json:"url,omitempty"`
	X       float32            `json:"x"`
	Y       float32            `json:"y"`
	Cluster int                `json:"cluster,omitempty"`
	Weights map[string]float32 `json:"weights"`
	Scores  map[string]float32 `json:"scores,omitempty"`
}

// Link joins two items, without a direction.
type Link struct {
	Source   int     `json:"source_id"`
	Target   int     `json:"target_id"`
	Strength float32 `json:"strength"`
}

// Cluster names a community.
type Cluster struct {
	Cluster int    `json:"cluster"`
	Label   string `json:"label"`
}

// New lays out up to MaxItems nodes, those with the strongest links. Members
// of the communities after the first MaxClusters are in no cluster.
func New(ctx context.Context, d *dataset.Dataset, set *community.Set, seed uint64, threads int) (*File, error) {
	nodes := list.First(list.SortDown(list.Indices[int32](d.Nodes()), d.Graph.Strength), MaxItems)
	slices.Sort(nodes)
	g, labels := d.Graph.Induced(nodes), list.Pick(set.Labels(), nodes)
	points, err := layout.Place(ctx, g, layout.Options{Groups: labels, Seed: seed, Threads: threads})
	if err != nil {
		return nil, err
	}
	scale := 1e-9 // VOSviewer's own maps reach about 1 from the middle
	for _, p := range points {
		scale = max(scale, math.Abs(p.X), math.Abs(p.Y))
	}
	f, measures := &File{}, newMeasures(d, set)
	f.Network.Links = []Link{}
	for i, v := range nodes {
		item := Item{ID: i + 1, Label: cmp.Or(d.Name(v), d.IDs.At(int(v))), URL: address(d.IDs.At(int(v)))}
		item.X, item.Y = float32(points[i].X/scale), float32(points[i].Y/scale)
		if labels[i] >= 0 && labels[i] < MaxClusters {
			item.Cluster = int(labels[i]) + 1
		}
		item.Weights, item.Scores = measures.of(v)
		f.Network.Items = append(f.Network.Items, item)
		for at := g.Offsets[i]; at < g.Offsets[i+1]; at++ {
			if link := (Link{i + 1, int(g.Targets[at]) + 1, 1}); link.Source < link.Target {
				if g.Weights != nil {
					link.Strength = g.Weights[at]
				}
				f.Network.Links = append(f.Network.Links, link)
			}
		}
	}
	for i, c := range list.First(set.Communities, MaxClusters) {
		f.Network.Clusters = append(f.Network.Clusters, Cluster{i + 1, strings.Join(slices.Compact([]string{c.ID, c.Name}), " ")})
	}
	return f, nil
}

// address links a DOI to its paper.
func address(id string) string {
	if !strings.HasPrefix(id, "10.") || !strings.Contains(id, "/") {
		return ""
	}
	return (&url.URL{Scheme: "https", Host: "doi.org", Path: id}).String()
}

// measures are the weights and scores of items, under VOSviewer's own names.
type measures struct {
	data       *dataset.Dataset
	confidence []float32
	years      []float64
	offsets    []int64 // of each node's papers
	papers     []int32
	cited      bool // whether any of those was
}

func newMeasures(d *dataset.Dataset, set *community.Set) *measures {
	m := &measures{data: d, confidence: set.Confidence}
	if timeline := trends.Of(d); timeline != nil {
		m.years = timeline.MeanYears()
	}
	if d.Papers != nil {
		m.offsets, m.papers = d.Papers.ByNode(d.Nodes())
		m.cited = slices.ContainsFunc(m.papers, func(paper int32) bool { return d.Papers.Citations(paper) > 0 })
	}
	return m
}

func (m *measures) of(v int32) (weights, scores map[string]float32) {
	weights = map[string]float32{"Links": float32(m.data.Graph.Degree(v)), "Total link strength": float32(m.data.Graph.Strength(v))}
	scores = map[string]float32{}
	if m.offsets != nil {
		papers := m.papers[m.offsets[v]:m.offsets[v+1]]
		weights["Documents"] = float32(len(papers))
		if m.cited {
			citations := 0.0
			for _, paper := range papers {
				citations += max(m.data.Papers.Citations(paper), 0)
			}
			weights["Citations"] = float32(citations)
		}
	}
	if m.years != nil && !math.IsNaN(m.years[v]) {
		scores["Avg. pub. year"] = float32(m.years[v])
	}
	if m.confidence != nil {
		scores["Confidence"] = m.confidence[v]
	}
	return weights, scores
}
