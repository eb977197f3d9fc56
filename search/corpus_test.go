package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/community"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/generate"
	"github.com/kith/kith/matrix"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func corpusOf(t testing.TB, data *dataset.Dataset) Corpus {
	return Corpus{Data: data, Index: must(NewIndex(t.Context(), data, nil, 1))}
}

// tableOf makes a dataset from rows of cells between bars, under a header of
// name=role, and from links such as "a-b b-c".
func tableOf(links string, rows ...string) *dataset.Dataset {
	var b dataset.Builder
	header := strings.Split(rows[0], "|")
	for _, row := range rows[1:] {
		cells := strings.Split(row, "|")
		v := b.AddNode(cells[0])
		for c := 1; c < len(cells); c++ {
			name, role, _ := strings.Cut(header[c], "=")
			b.SetAttribute(v, name, cells[c])
			b.SetRole(name, dataset.Role(role))
		}
	}
	for link := range strings.FieldsSeq(links) {
		u, v, _ := strings.Cut(link, "-")
		b.AddLink(u, v)
	}
	return must(b.Build(1))
}

func library() *dataset.Dataset {
	return tableOf("a-b b-c c-a c-d d-e e-f f-d",
		"id|text=text|year=number|shelf=kept|who=name",
		"a|Printing fonts for the state of the art|2001|top shelf|Ann Lee",
		"b|A C++ printer driver|2005|top|Bob Lee",
		"c|node.js bindings, written in C|2010|bottom|Cy",
		"d|the art of state, js for a node||bottom|Di",
		"e|機械学習の本 café|2020|middle|Émile",
		"f|学校の猫 virtualization|2021|middle|Flo",
		"42|C# and IT|1999||",
	)
}

// withFeatures gives the nodes of d, in order, the features listed between commas.
func withFeatures(d *dataset.Dataset, rows ...string) *dataset.Dataset {
	var names dataset.Index
	d.Sparse = &matrix.Sparse{Offsets: make([]int64, d.Nodes()+1)}
	for v := range d.Nodes() {
		var row []int32
		if v < len(rows) {
			for name := range strings.SplitSeq(rows[v], ",") {
				row = append(row, names.Add(name))
				d.Sparse.Values = append(d.Sparse.Values, 0.05)
			}
		}
		slices.Sort(row)
		d.Sparse.Indices = append(d.Sparse.Indices, row...)
		d.Sparse.Offsets[v+1] = int64(len(d.Sparse.Indices))
	}
	d.Sparse.Cols, d.SparseNames = names.Len(), names.Strings()
	return d
}

// plantedCorpus has six topics of five teams each, and noisy embeddings of the topics.
func plantedCorpus(t testing.TB, nodes int) (Corpus, *generate.Planted) {
	planted := must(generate.Attributed(t.Context(), generate.AttributedOptions{
		Nodes: nodes, Topics: 6, TeamSize: nodes / 30, Mixing: 0.2, Affinity: 0.5, Words: 12, Features: 16, Signal: 0.6, Seed: 1,
	}))
	corpus := corpusOf(t, planted.Dataset())
	corpus.Embeddings, corpus.Tree = must(matrix.Load(planted.Features)), community.FromCover(planted.Truth, nil)
	return corpus, planted
}

func idsOf(members []Member) string {
	ids := make([]string, len(members))
	for i, m := range members {
		ids[i] = m.ID
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func nodesOf(c Community) []int32 {
	nodes := make([]int32, len(c.Members))
	for i, m := range c.Members {
		nodes[i] = m.Node
	}
	slices.Sort(nodes)
	return nodes
}

// bestF1 is how well the closest of the communities recovers the sorted nodes.
func bestF1(communities []Community, nodes []int32) (best float64) {
	for _, c := range communities {
		shared := slices.DeleteFunc(nodesOf(c), func(v int32) bool { _, found := slices.BinarySearch(nodes, v); return !found })
		best = max(best, 2*float64(len(shared))/float64(c.Size+len(nodes)))
	}
	return best
}
