package gnn_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/matrix"
)

// triangles is two of them joined by a link, with one known member in each.
func triangles() (*graph.Graph, gnn.Features, *cover.Cover) {
	g := &graph.Graph{
		Offsets: []int64{0, 2, 4, 7, 10, 12, 14},
		Targets: []int32{1, 2, 0, 2, 0, 1, 3, 2, 4, 5, 3, 5, 3, 4},
	}
	features := gnn.Features{Dense: &matrix.Dense{Rows: 6, Cols: 2, Data: []float32{1, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 1}}}
	return g, features, cover.FromLabels([]int32{0, cover.None, cover.None, cover.None, cover.None, 1}, []string{"left", "right"})
}

func Example() {
	ctx := context.Background()
	g, features, seeds := triangles()
	data, err := gnn.Prepare(ctx, g, features, nil, gnn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	config := gnn.Default(gnn.GCN)
	trainer, err := gnn.NewTrainer(data, seeds, config, gnn.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	for range config.Epochs {
		if _, err := trainer.Epoch(ctx); err != nil {
			log.Fatal(err)
		}
	}

	show := func(lo int, logits *matrix.Dense) error {
		for i := range logits.Rows {
			row := logits.Row(i)
			fmt.Println(lo+i, seeds.Names[slices.Index(row, slices.Max(row))])
		}
		return nil
	}
	if err := trainer.Network().Infer(ctx, g, features, gnn.Output{Logits: show}, gnn.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0 left
	// 1 left
	// 2 left
	// 3 right
	// 4 right
	// 5 right
}

// Training stops once the network is sure of node 2, which has no features.
func ExampleEvaluator() {
	ctx := context.Background()
	g, features, seeds := triangles()
	data, err := gnn.Prepare(ctx, g, features, nil, gnn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	trainer, err := gnn.NewTrainer(data, seeds, gnn.Default(gnn.GCN), gnn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	watch := trainer.Evaluator([]int32{2})
	for range 200 {
		if _, err := trainer.Epoch(ctx); err != nil {
			log.Fatal(err)
		}
		logits, err := watch.Logits(ctx)
		if err != nil {
			log.Fatal(err)
		}
		if row := logits.Row(0); row[0]-row[1] > 1 {
			fmt.Println("node 2 is on the", seeds.Names[0])
			break
		}
	}
	// Output: node 2 is on the left
}
