package formats_test

import (
	"context"
	"fmt"
	"os"

	"github.com/kith/kith/formats"
)

func Example() {
	d, err := formats.Read(context.Background(), "testdata/teams.gml", formats.Options{Label: "team"})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer d.Close()
	if err := formats.WriteCSV(os.Stdout, formats.CoverTable(&d.IDs, d.Labels, "")); err != nil {
		fmt.Println(err)
	}
	// Output:
	// node,community
	// ann,sales
	// bo,
}
