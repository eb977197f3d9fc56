package community

import (
	"testing"

	"github.com/kith/kith/graph"
)

func TestACoarseDivisionMergesOnlyTeamsThatBelongTogether(t *testing.T) {
	const teams, size = 16, 8
	for closeLinks, want := range map[int32]int{0: teams, 4: teams / 2} {
		// Every two teams have one link, and teams 2i and 2i+1 have closeLinks more.
		var b graph.Builder
		for team := range int32(teams) {
			for v := team * size; v < (team+1)*size; v++ {
				for u := team * size; u < v; u++ {
					b.Add(u, v)
				}
			}
			for other := range team {
				b.Add(team*size+other%size, other*size+team%size)
			}
			for i := range closeLinks * (team % 2) {
				b.Add(team*size+i, (team-1)*size+i)
			}
		}
		g, _ := b.Build(teams*size, 1)
		labels, count, err := Divide(t.Context(), g, DivideOptions{Coarse: true})
		if err != nil || count != want || (labels[0] == labels[size]) != (closeLinks > 0) {
			t.Errorf("with %d close links there are %d parts (%v), want %d", closeLinks, count, err, want)
		}
	}
}
