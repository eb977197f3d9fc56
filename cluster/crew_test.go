package cluster

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestShardsStayEvenAndMoveOnlyToOrFromWhoCameOrWent(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		c := crew{Workers: []string{"first"}, Hosts: make([]string, 1+rng.IntN(20))}
		c.deal()
		for i := range 30 {
			before, changed := slices.Clone(c.Hosts), fmt.Sprint(i)
			if len(c.Workers) > 1 && rng.IntN(3) == 0 {
				changed = c.Workers[rng.IntN(len(c.Workers))]
				c.dismiss(changed)
			} else {
				c.Workers = append(c.Workers, changed)
				c.deal()
			}
			var loads []int
			for _, worker := range c.Workers {
				loads = append(loads, len(c.hosted(worker)))
			}
			for shard, host := range c.Hosts {
				if !slices.Contains(c.Workers, host) || slices.Max(loads) > slices.Min(loads)+1 || host != before[shard] && host != changed && before[shard] != changed {
					t.Fatalf("%q became %q when %s came or went", before, c.Hosts, changed)
				}
			}
		}
	}
}
