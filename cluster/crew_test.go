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
		c, shards := crew{Members: []*member{{Queue: "first"}}}, 1+rng.IntN(20)
		hosts := func() []string {
			c.deal(shards)
			hosts, held := make([]string, shards), 0
			for _, m := range c.Members {
				if held += len(m.Shards); len(m.Shards) < shards/len(c.Members) || len(m.Shards) > (shards-1)/len(c.Members)+1 {
					t.Fatalf("one of %d workers has %d of %d shards", len(c.Members), len(m.Shards), shards)
				}
				for _, shard := range m.Shards {
					hosts[shard] = m.Queue
				}
			}
			if held != shards || slices.Contains(hosts, "") {
				t.Fatalf("%d shards are held, by %q", held, hosts)
			}
			return hosts
		}
		for i := range 30 {
			before, changed := hosts(), &member{Queue: fmt.Sprint(i)}
			if len(c.Members) > 1 && rng.IntN(3) == 0 {
				changed = c.Members[rng.IntN(len(c.Members))]
				c.dismiss(changed)
			} else {
				c.Members = append(c.Members, changed)
			}
			for shard, host := range hosts() {
				if host != before[shard] && host != changed.Queue && before[shard] != changed.Queue {
					t.Fatalf("%q became %q when %s came or went", before, hosts(), changed.Queue)
				}
			}
		}
	}
}
