package shard

import (
	"slices"
	"testing"

	"github.com/kith/kith/generate"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/partition"
)

// The layout counts on partition.Split to give near numbers to pieces that are alike.
func TestEveryShardGetsSeedsOfEveryCommunity(t *testing.T) {
	const topics, shards = 2, 4
	data := planted(t, generate.AttributedOptions{Nodes: 4000, Topics: topics, Mixing: 0.05}, 0.2)
	for seed := range uint64(5) {
		l, err := newLayout(&learn.Task{Graph: data.Graph, Seeds: data.Train}, shards, 1, func(parts int) ([]int32, error) {
			return partition.Split(t.Context(), data.Graph, parts, partition.Options{Seed: seed, Threads: 1})
		})
		check(t, err)
		for shard, nodes := range l.members {
			for c, count := range data.Train.Pick(nodes).Sizes() {
				if all := data.Train.Sizes()[c]; 4*shards*count < all {
					t.Errorf("seed %d: shard %d has %d of the %d seeds of community %d", seed, shard, count, all, c)
				}
			}
		}
	}
}

func TestNoShardOfATinyGraphIsEmpty(t *testing.T) {
	for nodes := 6; nodes < 70; nodes += 7 {
		task := randomTask(nodes, 2, 3, 0, false)
		for shards := 2; shards <= nodes; shards += 3 {
			if owner := distribute(t, task, shards, &Worker{}).layout.owner; len(slices.Compact(slices.Sorted(slices.Values(owner)))) != shards {
				t.Errorf("%d nodes in %d shards: %v", nodes, shards, owner)
			}
		}
	}
}

func TestALargeShardBorrowsTheHub(t *testing.T) {
	task, worker := randomTask(30_000, 2, 3, 0, false), &Worker{}
	c := distribute(t, task, 3, worker)
	checkInference(t, task, c, gnn.Default(gnn.GCN))
	for number, s := range worker.shards {
		own, ofHub := s.Own, 0
		for _, v := range task.Graph.Neighbours(0) {
			ofHub += list.OneIf(int(c.layout.owner[v]) == number)
		}
		most := slices.MaxFunc(s.trained, func(u, v int32) int { return s.links.Degree(u) - s.links.Degree(v) })
		if len(s.trained) != own+mostBorrowed || s.links.Degree(most) < ofHub {
			t.Errorf("shard %d borrows %d nodes, and none has more than %d links; the hub has %d", number, len(s.trained)-own, s.links.Degree(most), ofHub)
		}
	}
}
