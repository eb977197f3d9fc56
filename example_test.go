package kith_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/search"
)

func ExampleFit() {
	ctx := context.Background()
	data, err := formats.Read(ctx, "testdata/club", formats.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer data.Close()
	model, err := kith.Fit(ctx, data, kith.FitOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	for _, id := range []string{"oboe", "rook"} {
		community, _, _ := model.Community(id)
		fmt.Println(id, community)
	}
	// Output:
	// oboe music
	// rook chess
}

func ExampleModel_Search() {
	model, err := kith.Open("testdata/version1.kith")
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	result, err := model.Search(context.Background(), "strings OR wind", kith.SearchOptions{Method: search.Core, K: 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Communities {
		fmt.Println(c.Rank, c.Label, c.Size)
	}
	// Output: 1 music 6
}

func ExampleModel_View() {
	model, err := kith.Open("testdata/version1.kith")
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	err = model.View(func(c *kith.Contents) error {
		for community, members := range c.Communities.Members() {
			fmt.Println(c.Communities.Names[community], "has", len(members), "members, such as", c.Data.IDs.At(int(members[0])))
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// chess has 6 members, such as king
	// music has 6 members, such as violin
}

func ExampleModel_Predict() {
	ctx := context.Background()
	model, err := kith.Open("testdata/version1.kith")
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	grown, err := formats.Read(ctx, "testdata/club", formats.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer grown.Close()

	predicted, err := model.Predict(ctx, grown, kith.Resources{})
	if err != nil {
		log.Fatal(err)
	}
	defer predicted.Close()
	community, _, _ := predicted.Community("cello")
	fmt.Println(community)
	// Output: music
}

func ExampleOverlap() {
	// Two circles of friends, and one person in both.
	var b dataset.Builder
	for _, circle := range [][]string{{"a1", "a2", "a3", "a4", "both"}, {"b1", "b2", "b3", "b4", "both"}} {
		for i, one := range circle {
			for _, other := range circle[:i] {
				b.AddLink(one, other)
			}
		}
	}
	data, err := b.Build(0)
	if err != nil {
		log.Fatal(err)
	}

	result, err := kith.Overlap(context.Background(), data, kith.OverlapOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range result.TopBridges(3) {
		fmt.Println(data.IDs.At(int(v)), "is in", len(result.Cover.Of(v)), "communities")
	}
	// Output: both is in 2 communities
}

func ExampleLoad() {
	contents, err := os.ReadFile("testdata/version1.kith") // or go:embed
	if err != nil {
		log.Fatal(err)
	}
	model, err := kith.Load(contents)
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	community, _, _ := model.Community("pawn")
	fmt.Println(community)
	// Output: chess
}
