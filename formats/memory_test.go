package formats_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/matrix"
)

// lines joins what line gives for 0 to n-1.
func lines(n int, line func(i int) string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(line(i))
	}
	return all.String()
}

func npzFile(t *testing.T, arrays map[string]string) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for name, array := range arrays {
		w, err := archive.Create(name + ".npy")
		if err == nil {
			_, err = w.Write([]byte(array))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// Under a limit of one byte, every list of over 4 KiB goes to disk.
func TestALimitChangesNothingThatIsRead(t *testing.T) {
	const n = 1500
	rng := rand.New(rand.NewPCG(1, 1))
	node := func() int { return rng.IntN(n) }
	numbers := func(count, below int) []float32 {
		values := make([]float32, count)
		for i := range values {
			values[i] = float32(rng.IntN(below))
		}
		return values
	}
	ring := lines(n, func(v int) string { return fmt.Sprintf("%d,%d\n", v, (v+1)%n) })
	wide := func(int) string {
		return fmt.Sprint(node(), lines(40, func(int) string { return fmt.Sprint(",", node()-9) }), "\n")
	}
	for name, folder := range map[string]files{
		"links both ways, the last with weights": {"edges.csv": "source,target,weight\n" + lines(150_000, func(i int) string {
			u, v, weight := node(), node(), map[bool]string{true: "2"}[i > 100_000]
			return fmt.Sprintf("%d,%d,%s\n%[2]d,%[1]d,%[3]s\n", u, v, weight)
		}), "nodes.csv": "id\n7\n3\n"},
		"a node table with gaps and repeats": {"edges.csv": ring, "nodes.csv": "id,about,age,class\n" + lines(n, func(int) string {
			return fmt.Sprintf("%d,%s,%d,c%d\n", node(), strings.Repeat("some words ", node()%20), node()%70, node()%3)
		})},
		"citations with text": {"edges.csv": "citing,cited,description\n" + lines(9*n, func(i int) string {
			return fmt.Sprintf("%d,%s,as shown in %d\n", node(), map[bool]string{true: "NULL", false: fmt.Sprint(node())}[i%50 == 0], node())
		})},
		"features by name": {"edges.csv": ring, "features.csv": "node,feature,value\n" + lines(9*n, func(i int) string { return fmt.Sprintf("%d,f%d,1\n", node(), i/500) })},
		"wide features":    {"edges.csv": ring, "features.csv": "node" + strings.Repeat(",x", 40) + "\n" + lines(n, wide)},
		"packed vectors":   {"edges.csv": ring, "features.npy.gz": gzipped(floats("(1500, 3)", numbers(3*n, 99)...))},
		"an archive": {"edges.npz": npzFile(t, map[string]string{
			"edge_index": floats("(2, 9000)", numbers(18_000, n)...), "x": floats("(1500, 4)", numbers(4*n, 99)...),
			"y": floats("(1500,)", numbers(n, 5)...), "train_mask": floats("(1500,)", numbers(n, 2)...),
		})},
		"Matrix Market": {"edges.mtx": "%%MatrixMarket matrix coordinate real general\n1500 1500 9000\n" + lines(9000, func(int) string { return fmt.Sprintln(1+node(), 1+node(), 1+node()) })},
		"Pajek":         {"g.net": "*Vertices 1500\n" + lines(n, func(v int) string { return fmt.Sprintf("%d v%d\n", n-v, v) }) + "*Edges\n" + lines(n, func(int) string { return fmt.Sprintln(1+node(), 1+node()) })},
		"GraphML": {"g.graphml": "<graphml><graph>" + lines(n, func(v int) string {
			return fmt.Sprintf(`<edge source="%d" target="%d"/><node id="%d"><data key="about">the word %d</data></node>`, node(), node(), v, node())
		}) + "</graph></graphml>"},
	} {
		t.Run(name, func(t *testing.T) {
			folder.enter(t)
			var read [2][]any
			for limit := range read {
				d, err := formats.Read(t.Context(), ".", formats.Options{Memory: int64(limit)})
				if err != nil {
					t.Fatal(err)
				}
				defer d.Close()
				read[limit] = []any{d.IDs, d.Graph, d.Arcs, d.LinkDetails, d.Sparse, d.Labels, d.Train, d.Report}
				for _, c := range d.Columns {
					read[limit] = append(read[limit], c.Name, c.Role, c.Cells, fmt.Sprint(c.Numbers))
				}
				if d.Dense != nil {
					vectors, err := matrix.Load(d.Dense)
					read[limit] = append(read[limit], vectors, err)
				}
			}
			if !reflect.DeepEqual(read[0], read[1]) {
				t.Error("the datasets differ")
			}
		})
	}
}

func TestARefusalKnowsTheSizeAndWhatWouldDo(t *testing.T) {
	const n = 150_000
	links := lines(n, func(v int) string { return fmt.Sprintf("u%d,u%d\n", v, (v+1)%n) })
	for name, folder := range map[string]files{
		"links":        {"edges.csv": links},
		"a node table": {"edges.csv": "u0,u1\n", "nodes.csv": "id,other\n" + links},
		"numbered":     {"g.net": "*Vertices 150000\n*Edges\n1 2\n"},
		"GML":          {"g.gml": "graph [" + lines(n, func(v int) string { return fmt.Sprintf("node [ id %d ]\n", v) }) + "]"},
	} {
		t.Run(name, func(t *testing.T) {
			folder.enter(t)
			_, err := formats.Read(t.Context(), ".", formats.Options{Memory: 1})
			var refusal *dataset.SizeError
			if !errors.As(err, &refusal) {
				t.Fatalf("got %v", err)
			}
			d, err := formats.Read(t.Context(), ".", formats.Options{Memory: refusal.Need})
			if err != nil {
				t.Fatal(err)
			}
			defer d.Close()
			if d.Nodes() != n || refusal.Nodes < n || refusal.Nodes > n+n/8 || refusal.Links != d.Graph.Links() {
				t.Errorf("it foresaw %+v, and there are %d nodes and %d links", refusal.Size, d.Nodes(), d.Graph.Links())
			}
		})
	}
}

func TestScratchThatCannotBeWrittenIsAnError(t *testing.T) {
	edges(lines(300_000, func(i int) string { return fmt.Sprintf("%d,%d\n", i%700, i%901) })).enter(t)
	if _, err := formats.Read(t.Context(), "e.csv", formats.Options{Memory: 1, TempDir: "absent"}); err == nil || !strings.Contains(err.Error(), "scratch data in absent") {
		t.Errorf("got %v", err)
	}
}
