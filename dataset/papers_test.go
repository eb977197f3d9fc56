package dataset_test

import (
	"math"
	"slices"
	"testing"

	"github.com/kith/kith/dataset"
)

func twoPapers(nodes ...int32) *dataset.Papers {
	return &dataset.Papers{
		Offsets: []int64{0, 2, 3}, Nodes: nodes, Years: []int32{1999, 0},
		Columns: []dataset.Column{
			{Name: "Title", Role: dataset.Text, Shown: true, Cells: dataset.NewStrings("Moss", "Ferns")},
			{Name: "Abstract", Role: dataset.Text, Cells: dataset.NewStrings("Green", "")},
			{Name: "Year", Role: dataset.Time, Cells: dataset.NewStrings("1999", "")},
			{Name: "Cited by", Role: dataset.Number, Cells: dataset.NewStrings("", "4"), Numbers: []float64{math.NaN(), 4}},
		},
	}
}

func TestPapers(t *testing.T) {
	p := twoPapers(2, 0, 2)
	if p.Title(1) != "Ferns" || p.Year(0) != 1999 || p.Citations(0) != 0 || p.Citations(1) != 4 || len(p.Texts()) != 2 {
		t.Errorf("wrong facts in %+v", p)
	}
	if offsets, papers := p.ByNode(3); !slices.Equal(offsets, []int64{0, 1, 1, 3}) || !slices.Equal(papers, []int32{0, 0, 1}) {
		t.Errorf("by node: %v, %v", offsets, papers)
	}
	if rest := p.Without(" title", "YEAR"); rest.Title(0) != "" || rest.Year(0) != 0 || p.Year(0) != 1999 || len(p.Columns) != 4 {
		t.Errorf("without title and year: %+v", rest)
	}
	if !p.Valid(3) || p.Valid(2) {
		t.Error("Valid does not check the nodes")
	}
	if p.Years = p.Years[:1]; p.Valid(3) {
		t.Error("Valid does not check the years")
	}
}

func TestPapersFollowTheirNodes(t *testing.T) {
	b := &dataset.Builder{}
	b.AddLink("late", "ann")
	bob, ann := b.AddNode("bob"), b.AddNode("ann")
	b.SetAttribute(ann, "Abstract", "Green")
	b.SetRole("Abstract", dataset.Kept)
	b.SetRole("Title", dataset.Ignored)
	b.Papers = twoPapers(ann, bob, bob)
	d, err := b.Build(1)
	if err != nil {
		t.Fatal(err)
	}
	if first := d.Papers.NodesOf(0); d.IDs.At(int(first[0])) != "ann" || d.IDs.At(int(first[1])) != "bob" {
		t.Errorf("the first paper has nodes %v", first)
	}
	if len(d.Papers.Texts()) != 0 {
		t.Error("a kept or ignored column can be searched")
	}
}
