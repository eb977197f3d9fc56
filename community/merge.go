package community

import (
	"math"
	"slices"

	"github.com/kith/kith/community/internal/likeness"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

// merger joins parts, two at a time.
type merger struct {
	sizes, volumes []float64 // a size of 0 is a part that has joined another
	volume, price  float64
	links          []map[int32]float64
	centres        *matrix.Dense // may be nil
	into           []int32
}

// mergeDown joins the parts below the given number until the count that is
// wanted is left, and numbers those from 0. It takes the pair whose joining loses
// least, of their points' spread or else of modularity at the resolution price.
func (d *divider) mergeDown(g *graph.Graph, labels []int32, parts int, price float64) {
	// Among more parts than this, only the smallest looks for a partner, which keeps the time quadratic in them.
	const everyPair = 64
	m := newMerger(g, labels, parts)
	m.price = price
	if d.cloud != nil {
		m.centres = likeness.Centres(d.cloud.Points, labels, parts)
	}
	for left := list.Indices[int32](parts); len(left) > d.count; {
		seekers := left
		if len(left) > everyPair {
			seekers = []int32{slices.MinFunc(left, func(a, b int32) int { return int(m.sizes[a] - m.sizes[b]) })}
		}
		var kept, gone int32
		least := math.Inf(1)
		for _, a := range seekers {
			for _, b := range left {
				if loss := m.loss(a, b); a != b && loss < least {
					kept, gone, least = min(a, b), max(a, b), loss
				}
			}
		}
		m.join(kept, gone)
		left = slices.DeleteFunc(left, func(part int32) bool { return part == gone })
	}
	count := int32(0)
	for part, into := range m.into {
		if int(into) == part {
			m.into[part], count = count, count+1
		} else {
			m.into[part] = m.into[into]
		}
	}
	for v, label := range labels {
		if int(label) < parts {
			labels[v] = m.into[label]
		}
	}
}

func newMerger(g *graph.Graph, labels []int32, parts int) *merger {
	m := &merger{sizes: make([]float64, parts), volumes: make([]float64, parts), into: list.Indices[int32](parts)}
	for range parts {
		m.links = append(m.links, map[int32]float64{})
	}
	for v, a := range labels {
		if int(a) >= parts {
			continue
		}
		m.sizes[a]++
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			w := float64(g.Weight(at))
			m.volumes[a], m.volume = m.volumes[a]+w, m.volume+w
			if b := labels[g.Targets[at]]; b != a && int(b) < parts {
				m.links[a][b] += w
			}
		}
	}
	return m
}

func (m *merger) loss(a, b int32) float64 {
	if m.centres == nil {
		return m.price*m.volumes[a]*m.volumes[b]/max(m.volume, math.SmallestNonzeroFloat64) - m.links[a][b]
	}
	x, y := m.centres.Row(int(a)), m.centres.Row(int(b))
	return m.sizes[a] * m.sizes[b] / (m.sizes[a] + m.sizes[b]) * float64(kernel.Dot(x, x)+kernel.Dot(y, y)-2*kernel.Dot(x, y)) // Ward, 1963
}

func (m *merger) join(kept, gone int32) {
	if share := float32(m.sizes[gone] / (m.sizes[kept] + m.sizes[gone])); m.centres != nil {
		centre := m.centres.Row(int(kept))
		kernel.Scale(centre, 1-share, centre)
		kernel.AddScaled(centre, share, m.centres.Row(int(gone)))
	}
	m.sizes[kept], m.volumes[kept], m.into[gone] = m.sizes[kept]+m.sizes[gone], m.volumes[kept]+m.volumes[gone], kept
	for other, w := range m.links[gone] {
		if delete(m.links[other], gone); other != kept {
			m.links[kept][other] += w
			m.links[other][kept] += w
		}
	}
}
