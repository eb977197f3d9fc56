package likeness

import (
	"math"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// A compass has a few thousand parameters, so it learns from a bounded sample.
const (
	mostSampledNodes  = 1 << 15
	mostSampledValues = 1 << 22
	mostWords         = 1 << 14
)

// sampleNodes draws nodes, each with a few of its neighbours so that the sample has links.
func sampleNodes(g *graph.Graph, a Attributes) []int32 {
	const neighbours = 3
	n := g.Nodes()
	_, perNode := a.Widths()
	if a.Sparse != nil {
		perNode += len(a.Sparse.Values) / n
	}
	most := min(mostSampledNodes, mostSampledValues/max(perNode, 1))
	if n <= most {
		return list.Indices[int32](n)
	}
	var nodes []int32
	chosen := make([]bool, n)
	choose := func(v int32) {
		if !chosen[v] {
			chosen[v], nodes = true, append(nodes, v)
		}
	}
	for draw := uint64(0); len(nodes) < most; draw += 1 + neighbours {
		v := int32(parallel.Random(draw) % uint64(n))
		choose(v)
		for i := range uint64(min(neighbours, g.Degree(v))) {
			choose(g.Neighbours(v)[parallel.Random(draw+1+i)%uint64(g.Degree(v))])
		}
	}
	slices.Sort(nodes)
	return nodes
}

// chooseWords keeps the commonest columns, of those that two of the nodes share.
func (c *Compass) chooseWords(words *matrix.Sparse, nodes []int32) {
	if words == nil {
		return
	}
	holders := make([]int32, words.Cols)
	for _, v := range nodes {
		cols, _ := words.Row(int(v))
		for _, col := range cols {
			holders[col]++
		}
		scratch.Done(words, int(v), int(v)+1)
	}
	c.Words = slices.DeleteFunc(list.First(list.Ranked(holders), mostWords), func(col int32) bool { return holders[col] < 2 })
	slices.Sort(c.Words)
	for _, col := range c.Words {
		c.Rarity = append(c.Rarity, float32(math.Sqrt(math.Log(float64(len(nodes)+1)/float64(holders[col])))))
	}
}

// read gives the attributes of some nodes, in ascending order.
func (c *Compass) read(a Attributes, nodes []int32) (*table, error) {
	sparse, dense := a.Widths()
	t, places := &table{}, c.places(sparse)
	t.reset(len(c.Words), dense)
	t.dense.Data = make([]float32, 0, len(nodes)*dense)
	for first, i := 0, 1; i <= len(nodes); i++ {
		if i == len(nodes) || nodes[i] != nodes[i-1]+1 || i-first == nodeBlock {
			if err := t.add(a, c, places, int(nodes[first]), int(nodes[i-1])+1); err != nil {
				return nil, err
			}
			first = i
		}
	}
	return t, nil
}
