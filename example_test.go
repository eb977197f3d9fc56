package kith_test

import (
	"context"
	"fmt"
	"log"

	"github.com/kith/kith"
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
