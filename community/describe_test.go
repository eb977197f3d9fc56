package community_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
)

// described names groups of nodes, each a star around its first, that have the given cells in one column.
func described(t *testing.T, column dataset.Column, groups ...[]string) []community.Community {
	t.Helper()
	data, links, labels := &dataset.Dataset{}, graph.Builder{}, []int32{}
	for group, cells := range groups {
		for i, cell := range cells {
			v := int32(len(labels))
			if labels = append(labels, int32(group)); i > 0 {
				links.Add(v, v-int32(i))
			}
			data.IDs.Append(fmt.Sprint(100 + v))
			column.Cells.Append(cell)
		}
	}
	data.Columns = []dataset.Column{column}
	data.Graph, _ = links.Build(len(labels), 1)
	tree := community.FromCover(cover.FromLabels(labels, nil), nil)
	if err := community.NewDescriber(data, nil).Describe(t.Context(), tree, 1, 1); err != nil {
		t.Fatal(err)
	}
	return tree.Communities
}

// around sets a subject in each of some frames, where it stands for %s.
func around(subject string, frames ...string) (cells []string) {
	for _, frame := range frames {
		cells = append(cells, fmt.Sprintf(frame, subject))
	}
	return cells
}

func TestNames(t *testing.T) {
	text := dataset.Column{Name: "about", Role: dataset.Text}
	name := dataset.Column{Name: "name", Role: dataset.Text, Shown: true}
	english := []string{"We therefore study %s of ships", "On the %s, see https://example.com/a9f3", "A tool for %s in 9f86d081c3", "%s and more of that"}
	french := []string{"Une étude de %s dans les villes", "Sur %s et le temps", "Pour %s avec des amis", "Le rôle de %s en mer"}
	chinese := []string{"%s的研究", "关于%s与方法", "新的%s和应用", "%s在工业"}
	for kind, c := range map[string]struct {
		column dataset.Column
		groups [][]string
		want   []string
	}{
		"whole phrases": {text, [][]string{around("direct volume rendering", english...), around("graph layout", english...)}, []string{"Direct volume rendering", "Graph layout"}},
		"French":        {text, [][]string{around("la qualité de l'eau", french...), around("la politique agricole", french...)}, []string{"Qualité de l'eau", "Politique agricole"}},
		"Chinese":       {text, [][]string{around("机器学习", chinese...), around("气候变化", chinese...)}, []string{"机器学习", "气候变化"}},
		"tags in any order": {
			dataset.Column{Name: "about", Role: dataset.Text},
			[][]string{{"oboe harp a1 b1 c1", "a2 b2 c2 harp oboe", "a3 oboe harp b3 c3", "a4 b4 harp oboe c4", "oboe a5 b5 c5 d5"}, {"rook a6 b6 c6 d6", "a7 b7 c7 d7 rook", "rook a8 b8 c8 d8"}},
			[]string{"Oboe, harp", "Rook"},
		},
		"keywords": {
			dataset.Column{Name: "Author Keywords", Role: dataset.Text},
			[][]string{{"Level of Detail; x", "level of detail; y", "level of details"}, {"Tree-maps; z", "treemaps", "treemaps; w"}},
			[]string{"Level of detail", "Treemaps"},
		},
		"keywords that never repeat": {
			dataset.Column{Name: "skills", Role: dataset.Text},
			[][]string{{"ham radio antennas", "ham radio repair", "welding antennas"}, {"rye bread", "rye bread ovens", "sourdough bread"}},
			[]string{"Antennas, ham radio", "Rye bread"},
		},
		"a category stays whole": {
			dataset.Column{Name: "country", Role: dataset.Text},
			[][]string{slices.Repeat([]string{"Papua New Guinea"}, 4), slices.Repeat([]string{"Guinea"}, 4)}, []string{"Papua New Guinea", "Guinea"},
		},
		"siblings that share a subject": {
			dataset.Column{Name: "country", Role: dataset.Text},
			[][]string{slices.Repeat([]string{"Peru"}, 4), slices.Repeat([]string{"Peru"}, 3), slices.Repeat([]string{"Chad"}, 4)},
			[]string{"Peru", "Peru: 104, 105, 106", "Chad"},
		},
		"people":    {name, [][]string{{"OKORO, A", "LINDQVIST, A", "DE SOUZA, JB"}, {"HALVORSEN, A", "ITO, A"}}, []string{"Okoro, Lindqvist, De Souza", "Halvorsen, Ito"}},
		"addresses": {name, [][]string{{"www.left.example.net", "https://red.example.net"}, {"blue.example.nu", "b.example.nu"}}, []string{"left.example.net, red.example.net", "blue.example.nu, b.example.nu"}},
		"nothing":   {text, [][]string{{"", ""}, {"", ""}}, []string{"Around 100, 101", "Around 102, 103"}},
	} {
		var got []string
		for _, found := range described(t, c.column, c.groups...) {
			got = append(got, found.Name)
			if said := strings.Join(found.Keywords, ","); strings.Contains(said, "9f") || strings.Contains(said, "example") || strings.Contains(said, "therefore") {
				t.Errorf("%s: the keywords are %q", kind, found.Keywords)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", kind, got, c.want)
		}
	}
}

func TestAPartLedByItsParentsLeadersHasAnotherName(t *testing.T) {
	data := &dataset.Dataset{IDs: dataset.NewStrings("ash", "birch", "cedar", "elm")}
	var links graph.Builder
	for _, link := range [][2]int32{{0, 1}, {0, 2}, {0, 3}} {
		links.Add(link[0], link[1])
	}
	data.Graph, _ = links.Build(4, 1)
	tree := &community.Tree{Communities: []community.Community{{Parent: cover.None}, {}, {}}, Deepest: []int32{1, 1, 1, 2}, Confidence: [][]float32{nil, nil}}
	tree.Measure()
	if err := community.NewDescriber(data, nil).Describe(t.Context(), tree, 1, 1); err != nil {
		t.Fatal(err)
	}
	if c := tree.Communities; c[0].Name != "ash, birch, cedar" || c[1].Name != "ash, birch" || c[2].Name != "elm" {
		t.Errorf("got %+v", c)
	}
}

func TestAHubOfTheWholeGraphLeadsNoCommunity(t *testing.T) {
	const hub, centre, size = 0, 1, 6
	data, links := &dataset.Dataset{}, graph.Builder{}
	labels := make([]int32, 10*size)
	for v := range int32(len(labels)) {
		data.IDs.Append(fmt.Sprint(v))
		if labels[v] = v / size; v != hub {
			links.Add(v, hub)
		}
		if v > centre && v < size-1 {
			links.Add(v, centre)
		}
	}
	data.Graph, _ = links.Build(len(labels), 1)
	tree := community.FromCover(cover.FromLabels(labels, nil), nil)
	if err := community.NewDescriber(data, nil).Describe(t.Context(), tree, 2, 1); err != nil {
		t.Fatal(err)
	}
	if c := tree.Communities[0]; c.Leaders[0] != centre || len(c.Leaders) != size || c.Name != "0" && c.Name != "1" {
		t.Errorf("got %+v", c)
	}
}

func TestANameThatFewMembersShareSaysSo(t *testing.T) {
	var sundry, alike []string
	for i := range 200 {
		sundry, alike = append(sundry, fmt.Sprintf("a%d; b%d", i, i)), append(alike, fmt.Sprintf("graph layout; c%d", i))
	}
	for i := range 12 {
		sundry[i] += "; tiled displays"
	}
	found := described(t, dataset.Column{Name: "Author Keywords", Role: dataset.Text}, sundry, alike)
	if found[0].Name != "Mixed: tiled displays" || found[1].Name != "Graph layout" {
		t.Errorf("the names are %q and %q", found[0].Name, found[1].Name)
	}
}
