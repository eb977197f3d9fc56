package search_test

import (
	"context"
	"fmt"
	"log"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/search"
)

func Example() {
	var b dataset.Builder
	for _, person := range [][2]string{
		{"ann", "Radio antennas"}, {"bob", "antenna design"}, {"cy", "welding"},
		{"di", "sourdough"}, {"ed", "rye bread"}, {"flo", "bread ovens"},
	} {
		b.SetAttribute(b.AddNode(person[0]), "skills", person[1])
	}
	b.SetRole("skills", dataset.Text)
	for _, link := range [][2]string{{"ann", "bob"}, {"bob", "cy"}, {"cy", "ann"}, {"cy", "di"}, {"di", "ed"}, {"ed", "flo"}, {"flo", "di"}} {
		b.AddLink(link[0], link[1])
	}
	data, err := b.Build(0)
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	index, err := search.NewIndex(ctx, data, nil, 0)
	if err != nil {
		log.Fatal(err)
	}
	engine, err := search.NewEngine(search.Corpus{Data: data, Index: index})
	if err != nil {
		log.Fatal(err)
	}
	result, err := engine.Search(ctx, "antenna", search.Options{Method: search.Core, K: 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, member := range result.Communities[0].Members {
		fmt.Println(member.ID, member.Matched)
	}
	// Unordered output:
	// ann true
	// bob true
	// cy false
}
