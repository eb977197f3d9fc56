package kith_test

import (
	"context"
	"fmt"
	"log"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
)

func ExampleOverlap() {
	var b dataset.Builder
	for _, group := range [][]string{{"ada", "bo", "cy", "di"}, {"di", "ed", "flo", "gus"}} {
		for i, person := range group {
			for _, other := range group[:i] {
				b.AddLink(person, other)
			}
		}
	}
	b.Train.Add("ada", "choir")
	b.Train.Add("gus", "rowing")
	data, err := b.Build(0)
	if err != nil {
		log.Fatal(err)
	}
	result, err := kith.Overlap(context.Background(), data, kith.OverlapOptions{})
	if err != nil {
		log.Fatal(err)
	}
	bridge := result.TopBridges(1)[0]
	for _, side := range result.Sides(bridge) {
		fmt.Printf("%s is %.1f in %s\n", data.IDs.At(int(bridge)), side.Membership, result.Cover.Names[side.Community])
	}
	// Output:
	// di is 0.5 in choir
	// di is 0.5 in rowing
}
