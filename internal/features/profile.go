package features

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/matrix"
)

const (
	// 8 and 16 bins score alike on squirrel-filtered and tolokers.
	profileBins = 8
	// The bins' edges are the quantiles of about so many nodes.
	quantileNodes = 4096
	// A larger graph has no profile.
	mostProfileNodes, mostProfileFloats = 250_000, 64 << 20
)

// profile sees a node as a decision tree would: by where its measures fall among
// the other nodes'. Each measure has a column for each bin, which rises from 0 to
// 1 across it (Gorishniy et al., 2022), so a linear model can give it any curve.
//
// It goes to Input.Profile, for networks of its own. Beside the attributes, its
// means over neighbours let a deep network tell the seeds apart and learn them by
// heart, which costs minesweeper 3 points of AUC. A node's own measures do not, and
// gain 8 points of accuracy on a graph of words and their syntax.
type profile struct {
	Directed bool `json:"directed,omitempty"`
	Measures int  `json:"measures"` // at most, until they have been taken

	edges []float32 // profileBins + 1 for each measure; a bin between equal ones has no column
}

func (p *profile) Choose(c *Choice) (bool, error) {
	numbers := c.Given.Dense
	if numbers > 2*mostNumbers {
		numbers = min(c.Size.Numbers, mostNumbers)
	}
	p.Directed = c.Data != nil && c.Data.Arcs != nil
	p.Measures = mostMeasures(numbers, p.Directed)
	fits := c.Size.Nodes <= min(mostProfileNodes, mostProfileFloats/p.Width().Profile)
	return c.Profile && fits && (c.Size.Links > 0 || numbers > 0), nil
}

func (p *profile) Width() Width { return Width{Profile: p.Measures * profileBins} }

func (p *profile) Plan(before Shape, _ bool, plan *memory.Plan) {
	plan.Keep(memory.Floats(before.Nodes, p.Measures))
}

func (p *profile) Add(ctx context.Context, in *Input) error {
	measures, own, err := measure(ctx, in, p.Directed)
	if err != nil {
		return err
	}
	if in.Fitting {
		p.Measures, p.edges = len(measures), nil
		for _, values := range measures {
			p.edges = append(p.edges, quantiles(values)...)
		}
	}
	in.Profile, in.OwnProfile = p.rows(measures, in.Data.Nodes()), p.rows(measures[:own], in.Data.Nodes())
	return nil
}

func (p *profile) Bind(b *modelfile.Binder) { modelfile.Bind(b, "profile.edges", &p.edges) }

func (p *profile) Valid(Width) bool {
	return p.Measures > 0 && p.Measures <= len(p.edges) && len(p.edges) == p.Measures*(profileBins+1)
}

func quantiles(values []float32) (edges []float32) {
	var sample []float32
	for i := range min(len(values), quantileNodes) {
		sample = append(sample, values[i*len(values)/min(len(values), quantileNodes)])
	}
	slices.Sort(sample)
	for i := range profileBins + 1 {
		edges = append(edges, sample[i*(len(sample)-1)/profileBins])
	}
	return edges
}

// bin is a column of a profile.
type bin struct {
	values     []float32
	low, width float32
	centre     float32 // about the column's mean
	weight     float32
}

// profileRows is a profile, computed as it is read. A row's length is about 1,
// and every measure counts alike however many bins it fills.
type profileRows struct {
	bins  []bin
	nodes int
}

func (p *profile) rows(measures [][]float32, nodes int) matrix.Rows {
	const variance = 1.0 / 7 // of a column, on average
	rows := profileRows{nodes: nodes}
	for i, values := range measures[:min(len(measures), p.Measures)] {
		edges, first := p.edges[i*(profileBins+1):][:profileBins+1], len(rows.bins)
		for b, low := range edges[:profileBins] {
			if high := edges[b+1]; high > low {
				rows.bins = append(rows.bins, bin{values: values, low: low, width: high - low, centre: 1 - (float32(b)+0.5)/profileBins})
			}
		}
		for b := first; b < len(rows.bins); b++ {
			rows.bins[b].weight = float32(1 / math.Sqrt(variance*float64((len(rows.bins)-first)*len(measures))))
		}
	}
	if len(rows.bins) == 0 { // all nodes are alike
		return nil
	}
	return rows
}

func (r profileRows) Shape() (rows, cols int) { return r.nodes, len(r.bins) }

func (r profileRows) ReadRows(dst []float32, lo, hi int) error {
	for v := lo; v < hi; v++ {
		row := dst[(v-lo)*len(r.bins):]
		for i := range r.bins {
			b := &r.bins[i]
			row[i] = (min(1, max(0, (b.values[v]-b.low)/b.width)) - b.centre) * b.weight
		}
	}
	return nil
}
