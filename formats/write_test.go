package formats_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	_ "github.com/kith/kith/formats/parquet"
	_ "github.com/kith/kith/formats/xlsx"
	"github.com/kith/kith/internal/base/fixture"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/matrix"
)

var awkwardIDs = []string{
	"=1+1", "<b>", "'=x", "+1", "-7", "-x", "@a", "'tis", `say "hi", then; go`, "two\nlines", "tab\there", "# hash", "%", "007", "1.0", "NULL", "node", "é&語",
}

// awkwardResult is a path through awkwardIDs. The first is in two communities and the last in none.
func awkwardResult(t *testing.T) formats.Table {
	t.Helper()
	var b dataset.Builder
	memberships := []cover.Membership{{Node: 0, Community: 1, Strength: 0.25}}
	for i, id := range awkwardIDs {
		b.SetAttribute(b.AddNode(id), "age", fmt.Sprint(i%3))
		if i > 0 {
			b.AddWeightedLink(awkwardIDs[i-1], id, 0.1)
			memberships = append(memberships, cover.Membership{Node: int32(i - 1), Community: int32((i - 1) % 2), Strength: 0.7})
		}
	}
	d, err := b.Build(1)
	if err != nil {
		t.Fatal(err)
	}
	seed := formats.NodeField{Field: formats.BoolField("seed"), Of: func(v int32) formats.Value { return formats.Bool(v == 1) }}
	result := formats.CoverTable(&d.IDs, cover.New(d.Nodes(), []string{"=a", "b"}, memberships), "membership", seed)
	result.Data = d
	return result
}

func list(s dataset.Strings) (all []string) {
	for i := range s.Len() {
		all = append(all, s.At(i))
	}
	return all
}

func TestTablesReadBack(t *testing.T) {
	result := awkwardResult(t)
	for _, name := range []string{"r.csv", "r.TSV", "r.csv.gz", "r.csv.zst", "r.json", "r.parquet", "r.xlsx"} {
		path := filepath.Join(t.TempDir(), name)
		if err := formats.Write(t.Context(), path, result); err != nil {
			t.Fatal(err)
		}
		a, err := reading.ReadCommunities(t.Context(), path, 1)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(list(a.IDs), awkwardIDs) {
			t.Errorf("%s: ids %q", name, list(a.IDs))
		}
		got := fmt.Sprint(a.Labels.Names, a.Labels.Of(0), a.Labels.Strengths[:2], a.Train.Assigned(), len(a.Labels.Assigned()), a.Report.Notes)
		if want := fmt.Sprint("[=a b] [0 1] [0.7 0.25] [1] ", len(awkwardIDs)-1, " []"); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestGraphsReadBack(t *testing.T) {
	result := awkwardResult(t)
	for _, name := range []string{"r.graphml", "r.gexf"} {
		path := filepath.Join(t.TempDir(), name)
		if err := formats.Write(t.Context(), path, result); err != nil {
			t.Fatal(err)
		}
		d, err := formats.Read(t.Context(), path, formats.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(list(d.IDs), awkwardIDs) || fmt.Sprint(d.Graph) != fmt.Sprint(result.Data.Graph) {
			t.Errorf("%s: ids %q, graph %v", name, list(d.IDs), d.Graph)
		}
		if got := d.Column("communities").Cells.At(0); got != "=a|b" {
			t.Errorf("%s: communities %q", name, got)
		}
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	var out bytes.Buffer
	err := formats.WriteCSV(&out, formats.Table{
		Fields: []formats.Field{formats.TextField("=h"), formats.FloatField("x")},
		Rows: slices.Values([][]formats.Value{
			{formats.Text("=1+1"), formats.Float(-1.5)}, {formats.Text(" =2"), {}}, {formats.Text("-3"), formats.Float(float32(0.1))}, {formats.Text("a;=4"), formats.Int(2)},
		}),
	})
	if want := "'=h,x\n'=1+1,-1.5\n' =2,\n-3,0.1\n\"a;=4\",2\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", out.String(), err, want)
	}
}

func TestUnknownExtensionWritesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "r.graphml")
	err := formats.Write(t.Context(), path, formats.Table{})
	if _, statErr := os.Stat(path); !strings.Contains(fmt.Sprint(err), ".csv") || statErr == nil {
		t.Errorf("got %v", err)
	}
}

func runPython(t *testing.T, script string, args ...string) {
	t.Helper()
	python := fixture.Program(t, "python3")
	out, err := exec.Command(python, append([]string{filepath.Join(fixture.Root(t), "formats", "testdata", script)}, args...)...).CombinedOutput()
	if err != nil && bytes.Contains(out, []byte("ModuleNotFoundError")) {
		fixture.Missing(t, fmt.Errorf("%s", out))
	} else if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestOtherToolsReadOurFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	result := awkwardResult(t)
	links := formats.Table{
		Fields: []formats.Field{formats.TextField("source"), formats.TextField("target"), formats.TextField("community")},
		Rows:   slices.Values([][]formats.Value{{formats.Text("=1+1"), formats.Text("<b>"), formats.Text("x")}}),
		Data:   result.Data,
	}
	for _, extension := range reading.GraphExtensions() {
		for name, table := range map[string]formats.Table{"result": result, "links": links} {
			if err := formats.Write(t.Context(), name+extension, table); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, extension := range reading.MatrixExtensions() {
		if err := formats.WriteMatrix(t.Context(), "matrix"+extension, &matrix.Dense{Rows: 2, Cols: 2, Data: []float32{1, 0.5, -2, 4}}, nil); err != nil {
			t.Fatal(err)
		}
	}
	runPython(t, "check_output.py", awkwardIDs...)
}

// Each file that the script writes holds the same weighted graph.
func TestWeReadOtherToolsFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	runPython(t, "write_samples.py")
	wants := map[string]string{
		"named":    "Ann Lee-Bo&é:1.5 Ann Lee-c:3 Bo&é-c:2 c-d:4",
		"numbered": "0-1:1.5 0-2:3 1-2:2 2-3:4",
		"counted":  "1-2:1.5 1-3:3 2-3:2 3-4:4",
		"prefixed": "n0-n1:1.5 n0-n2:3 n1-n2:2 n2-n3:4",
	}
	for folder, want := range wants {
		paths, _ := filepath.Glob(filepath.Join(folder, "*"))
		if len(paths) == 0 {
			t.Errorf("nothing in %s", folder)
		}
		for _, path := range paths {
			d, err := formats.Read(t.Context(), path, formats.Options{})
			if err != nil {
				t.Error(err)
			} else if got, _, _ := strings.Cut(describe(t, d), " | "); got != want {
				t.Errorf("%s: got %s, want %s", path, got, want)
			}
		}
	}
	wants = map[string]string{
		"book.xlsx":      "age/number 0=1.25 1=2 2=NaN 3=4 | born/kept",
		"typed":          "tags/text 0=x; y 2=z 3=x | day/kept | price/number 0=-1.5 1=2 2=3 3=4 | big/number 0=1.8446744073709552e+19 1=1 2=2 3=3",
		"geometric.npz":  "dense 0=[0 1] 1=[2 3] 2=[4 5] 3=[6 7] | labels 0=1 1=0 3=1 | train 1=0",
		"float16":        "dense 0=[0 1] 1=[2 3] 2=[4 5] 3=[6 7]",
		"fortran":        "dense 0=[0 1] 1=[2 3] 2=[4 5] 3=[6 7]",
		"big-endian":     "dense 0=[0 1] 1=[2 3] 2=[4 5] 3=[6 7]",
		"sparse-columns": "sparse 0=f1:1 1=f0:2,f1:3 2=f0:4,f1:5 3=f0:6,f1:7",
	}
	for path, want := range wants {
		d, err := formats.Read(t.Context(), path, formats.Options{})
		if err != nil {
			t.Error(err)
			continue
		}
		if got := describe(t, d); got != "0-1:1.5 0-2:3 1-2:2 2-3:4 | "+want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
		d.Close()
	}
}
