package parquet_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/kith/kith/formats"
	_ "github.com/kith/kith/formats/parquet"
)

func TestListsAndGapsKeepTheirRows(t *testing.T) {
	type node struct {
		ID   string   `parquet:"id"`
		Tags []string `parquet:"tags,list"`
		Age  *float64 `parquet:"age,optional"`
	}
	nodes := make([]node, 5000)
	for v := range nodes {
		nodes[v].ID = fmt.Sprint("n", v)
		for i := range v % 4 {
			nodes[v].Tags = append(nodes[v].Tags, fmt.Sprint("t", v+i))
		}
		if v%9 > 0 {
			nodes[v].Age = new(float64(v) / 4)
		}
	}
	type link struct{ Source, Target string }
	dir := t.TempDir()
	if err := parquet.WriteFile(filepath.Join(dir, "nodes.parquet"), nodes, parquet.MaxRowsPerRowGroup(1700), parquet.PageBufferSize(1000)); err != nil {
		t.Fatal(err)
	}
	if err := parquet.WriteFile(filepath.Join(dir, "edges.parquet"), []link{{"n0", "n1"}}); err != nil {
		t.Fatal(err)
	}
	for limit := range int64(2) { // under a limit, the columns are staged
		d, err := formats.Read(t.Context(), dir, formats.Options{Memory: limit})
		if err != nil || d.Nodes() != len(nodes) {
			t.Fatalf("error %v, or not %d nodes", err, len(nodes))
		}
		defer d.Close()
		for v, n := range nodes {
			tags, age := d.Column("tags").Cells.View(v), d.Column("age")
			if tags != strings.Join(n.Tags, "; ") || (n.Age == nil) != (age.Cells.View(v) == "") || n.Age != nil && *n.Age != age.Numbers[v] {
				t.Fatalf("under the limit %d, node %d has the tags %q and the age %q", limit, v, tags, age.Cells.View(v))
			}
		}
	}
}
