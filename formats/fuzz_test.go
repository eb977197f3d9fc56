package formats_test

import (
	"archive/zip"
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/matrix"
)

// fuzzFile reads a folder in which the fuzzer writes the named file. Whatever
// that holds, the result must be an error or a sound dataset. Seeds come also
// from graphCases with the same extension.
func fuzzFile(f *testing.F, name string, others files, o formats.Options, pack func([]byte) []byte, seeds ...string) {
	for _, c := range graphCases {
		for other, content := range c.files {
			if strings.EqualFold(filepath.Ext(other), filepath.Ext(name)) {
				seeds = append(seeds, content)
			}
		}
	}
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	dir := f.TempDir()
	for other, content := range others {
		if err := os.WriteFile(filepath.Join(dir, other), []byte(content), 0o666); err != nil {
			f.Fatal(err)
		}
	}
	path := filepath.Join(dir, name)
	o.Threads = 1
	f.Fuzz(func(t *testing.T, content []byte) {
		if pack != nil {
			content = pack(content)
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
		data := path
		if others != nil {
			data = dir
		}
		if d, err := formats.Read(t.Context(), data, o); err == nil {
			defer d.Close()
			checkSound(t, d)
		}
	})
}

func checkSound(t *testing.T, d *dataset.Dataset) {
	finite := func(what string, values []float32) {
		if slices.ContainsFunc(values, func(x float32) bool { return math.IsNaN(float64(x - x)) }) {
			t.Fatalf("%s are not finite", what)
		}
	}
	if d.Graph.Nodes() != d.Nodes() || d.Nodes() == 0 || d.Labels != nil && d.Labels.Nodes() != d.Nodes() {
		t.Fatal("the parts disagree on the number of nodes")
	}
	if finite("weights", d.Graph.Weights); slices.ContainsFunc(d.Graph.Weights, func(w float32) bool { return w <= 0 }) {
		t.Fatal("a weight is not positive")
	}
	if !d.Graph.Valid() || d.Arcs != nil && (d.Arcs.Nodes() != d.Nodes() || !d.Arcs.Valid()) || !d.LinkDetails.Valid(d.Nodes()) {
		t.Fatal("the links, their arcs or their details are not whole")
	}
	for _, c := range d.Columns {
		if c.Cells.Len() != d.Nodes() {
			t.Fatalf("column %q has %d rows for %d nodes", c.Name, c.Cells.Len(), d.Nodes())
		}
	}
	if d.Sparse != nil {
		finite("features", d.Sparse.Values)
	}
	if d.Dense != nil {
		m, err := matrix.Load(d.Dense)
		if err != nil || m.Rows != d.Nodes() {
			t.Fatalf("%d vectors for %d nodes, error %v", m.Rows, d.Nodes(), err)
		}
		finite("vectors", m.Data)
	}
}

func fuzzGraph(f *testing.F, name string, seeds ...string) {
	fuzzFile(f, name, nil, formats.Options{}, nil, seeds...)
}

func FuzzLinks(f *testing.F) {
	fuzzGraph(f, "g.csv", "Title\nSource;Target;Weight\r\n\"a\"\"\";b;1,5\n", "# c\n1 2 {'weight': 2}\n", ",a,b\na,0,1\nb,1,0\n", "sep=|\n1.0|2.0\n", "0 1 0\n1 0 1\n0 1 0\n")
}

func FuzzLogs(f *testing.F) {
	fuzzFile(f, "g.log", nil, formats.Options{Time: "t", Directed: true}, nil, "from,to,cc,t,description\na@x,\"B <b@x>; c@x\",NA,1/2/2020,hi\n",
		"user,item,Type,t\n1,1,Directed,2020\nNULL,\"NA\",Undirected,\n", "a 1\nb {'t': 1.5e9, 'summary': 'x'}\nb 0\n")
}

func FuzzNodes(f *testing.F) {
	fuzzFile(f, "nodes.csv", beside(), formats.Options{}, nil, "id,name,x,class\na,Ann,\"1,5\",p\nb,Bo,NA,p\n", "a\tred\n", ",id\n0,a\n")
}

func FuzzFeatures(f *testing.F) {
	fuzzFile(f, "features.csv", beside(), formats.Options{}, nil, "node,feature,value\na,x,1e3\n", "a,1,0\nb,NaN,2\n", "a"+strings.Repeat(",0", 33)+",1\n")
}

func FuzzLabels(f *testing.F) {
	fuzzFile(f, "labels.csv", beside(), formats.Options{}, nil, "node,community,membership,seed\na,x,0.5,true\n", "b;1.0\nc;NA\n")
}

func FuzzMembers(f *testing.F) {
	fuzzFile(f, "g.csv", nil, formats.Options{Members: "who"}, nil, "who,title,n\na;b,Hi,2\n", "who,event\na,x\nb,x\n", "who\n\"['a', 'b']\"\n")
}

func FuzzGML(f *testing.F) { fuzzGraph(f, "g.gml") }

func FuzzGraphML(f *testing.F) { fuzzGraph(f, "g.graphml") }

func FuzzGEXF(f *testing.F) { fuzzGraph(f, "g.gexf") }

func FuzzJSON(f *testing.F) {
	fuzzGraph(f, "g.json", `{"nodes":[{"id":1},{"id":2}],"adjacency":[[{"id":2}],[{"id":1}]]}`)
}

func FuzzPajek(f *testing.F) {
	fuzzGraph(f, "g.net", "*Vertices 2\n*Edges\n1: 1 2\n*Vector v\n*Vertices 2\n1\n2\n")
}

func FuzzMatrixMarket(f *testing.F) { fuzzGraph(f, "g.mtx") }

func FuzzMETIS(f *testing.F) { fuzzGraph(f, "g.graph") }

func FuzzLINQS(f *testing.F) {
	fuzzFile(f, "g.content", files{"g.cites": "p q\n"}, formats.Options{}, nil, "NODE\tpaper\nx\np\tlabel=1\tw-a=2\n")
}

func FuzzOGB(f *testing.F) {
	fuzzFile(f, "node-feat.csv", files{"edge.csv": "0,1\n", "num-node-list.csv": "2\n"}, formats.Options{}, nil, "1,2\n3,4\n")
}

func FuzzNPY(f *testing.F) {
	fuzzGraph(f, "g.npy", npyFile("<U1", "(1, 2)", "a\x00\x00\x00b\x00\x00\x00"))
}

func FuzzVectors(f *testing.F) {
	fuzzFile(f, "features.npy", files{"edges.csv": "0,1\n"}, formats.Options{}, nil, npyFile(">f2", "(2,)", "\x7c\x00\x3c\x00"))
}

// The fuzzer writes lines of name, shape and bytes, since it would never get past a zip's checksums.
func FuzzNPZ(f *testing.F) {
	pack := func(lines []byte) []byte {
		var b bytes.Buffer
		z := zip.NewWriter(&b)
		for line := range strings.SplitSeq(string(lines), "\n") {
			if parts := strings.SplitN(line, " ", 3); len(parts) == 3 {
				if w, err := z.CreateHeader(&zip.FileHeader{Name: parts[0] + ".npy"}); err == nil {
					_, _ = w.Write([]byte(npyFile("|i1", "("+parts[1]+")", parts[2])))
				}
			}
		}
		z.Close()
		return b.Bytes()
	}
	fuzzFile(f, "g.npz", nil, formats.Options{}, pack,
		"shape 2 \x02\x02\ndata 1 \x01\nindices 1 \x01\nindptr 3 \x00\x01\x01\nlabels 2,1 \x00\x01\nnode_names 2 ab",
		"edge_index 2,1 \x00\x01\nx 2,1 \x01\x02\ny 2 \x00\x01\ntrain_mask 2 \x01\x00\nidx_val 1 \x01",
		"adj 2,2 \x00\x01\x01\x00\nattr_shape 2 \x02\x01\nattr_data 1 \x01\nattr_row 1 \x01\nattr_col 1 \x00")
}

// Any id survives being written as CSV and read again.
func FuzzIDsReadBack(f *testing.F) {
	for _, id := range append(awkwardIDs, " padded ", "'", "Total", "\ufeff") {
		f.Add(id)
	}
	path := filepath.Join(f.TempDir(), "r.csv")
	f.Fuzz(func(t *testing.T, id string) {
		if id == "" || id == "x" || !utf8.ValidString(id) || strings.Contains(id, "\x00") {
			t.Skip()
		}
		var out bytes.Buffer
		rows := [][]formats.Value{{formats.Text(id), {}}, {formats.Text("x"), formats.Text("c")}}
		err := formats.WriteCSV(&out, formats.Table{Fields: []formats.Field{formats.TextField("node"), formats.TextField("community")}, Rows: slices.Values(rows)})
		if err != nil || os.WriteFile(path, out.Bytes(), 0o666) != nil {
			t.Fatal("cannot write")
		}
		a, err := reading.ReadCommunities(t.Context(), path, 1)
		if err != nil || !slices.Equal(list(a.IDs), []string{id, "x"}) {
			t.Fatalf("%q read back as %v, error %v", id, a, err)
		}
	})
}
