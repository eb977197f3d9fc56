package formats_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/kith/kith/formats"
)

func gzipped(s string) string {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestCompression)
	_, _ = w.Write([]byte(s))
	w.Close()
	return b.String()
}

func edges(content string) files { return files{"e.csv": content} }

func TestLinksAsPeopleSaveThem(t *testing.T) {
	const plain, weighted = "a-b b-c", "a-b:1.5 b-c:2"
	packer, _ := zstd.NewWriter(nil)
	runCases(t, []readCase{
		{name: "no header", files: edges("a,b\nb,c"), want: plain},
		{name: "byte-order mark and CRLF", files: edges("\ufeffSource, Target\r\na,b\r\n"), want: "a-b"},
		{name: "byte-order mark and CR", files: edges("\ufeffSource, Target\ra,b\r"), want: "a-b"},
		{name: "UTF-16", files: edges("\xff\xfea\x00\t\x00\xe9\x00\n\x00"), want: "a-é"},
		{name: "named encoding", files: edges("a,\xe9\n"), options: formats.Options{Encoding: "windows-1252"}, want: "a-é"},
		{name: "unnamed encoding", files: edges("a,b\nb,\xe9\n"), err: "e.csv:2: byte 0xe9 is not UTF-8 text; if this is a text file, name its encoding, as in --encoding"},
		{name: "gzip", files: files{"E.CSV.GZ": gzipped("a,b\nb,c\n")}, want: plain},
		{name: "cut gzip", files: files{"e.csv.gz": gzipped("a,b\nb,c\n")[:20]}, err: "cut short"},
		{name: "zstd", files: files{"e.csv.zst": string(packer.EncodeAll([]byte("a,b\nb,c\n"), nil))}, want: plain},
		{name: "semicolons and decimal commas", files: edges("FROM;TO;Weight\na;b;1,5\nb;c;2\n"), want: weighted},
		{name: "the same without a header", files: edges("a;b;1,5\nb;c;2,0\n"), want: weighted},
		{name: "thousands", note: "was read as 1200", files: edges("source,target,weight\na,b,\"1,200\"\nb,c,2\n"), want: "a-b:1200 b-c:2"},
		{name: "ambiguous mark", files: edges("a\tb\t1,200\nb\tc\t2\n"), err: `e.csv:1: weight "1,200" could have a decimal comma or a decimal point; say which with --decimal`},
		{name: "settled mark", files: edges("a\tb\t1,200\n"), options: formats.Options{Decimal: ','}, want: "a-b:1.2"},
		{name: "Excel's hint", files: edges("sep=:\na:b\nb:c\n"), want: plain},
		{name: "bars", files: edges("a|b\nb|c\n"), want: plain},
		{name: "runs of spaces", files: edges("  a   b \n b c\n"), want: plain},
		{name: "names with spaces", files: edges("Ann Lee,Bo Yu\nBo Yu,Cy Po\n"), want: "Ann Lee-Bo Yu Bo Yu-Cy Po"},
		{name: "names with commas", files: edges("Lee, A;Yu, B\nYu, B;Po, C\n"), want: "Lee, A-Yu, B Po, C-Yu, B"},
		{name: "quotes", files: edges("\"a,\"\"1\"\"\", \"b\nb\" \n\"Al\" Yu,5\" disk\n"), want: "\"Al\" Yu-5\" disk a,\"1\"-b\nb", note: "*"},
		{name: "open quote", files: edges("a,b\n\"b,c\nc,d\n"), err: "e.csv:2: a quote"},
		{name: "titles and blank rows", files: edges("My export\nmade by,Ann\n,\n\nsource,target\na,b\n , \n\nb,c,,\n"), want: plain, note: "starts on line 5"},
		{name: "title without a header", files: edges("Links\n1,2\n2,3\n"), want: "1-2 2-3", note: "starts on line 2"},
		{name: "total", files: edges("source,target,weight\na,b,1.5\nb,c,2\nTotal,,3.5\n"), want: weighted, note: "total"},
		{name: "joined files", files: edges("source,target\na,b\n\ufeffsource,target\nb,c\n"), want: plain},
		{name: "Gephi", files: edges("Id,Target,Source,Type,Label,Weight\n0,b,a,Undirected,,1.5\n1,c,b,Undirected,,2\n"), want: weighted},
		{name: "pandas' index", files: edges(",p,q\n0,a,b\n1,b,c\n"), want: plain, note: `from "p" to "q"`},
		{name: "R's row names", files: edges("\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n"), want: plain},
		{name: "numbered names", files: edges("user_1,user_2\na,b\nb,c\n"), want: plain},
		{name: "numbered ids", files: edges("user1,user2\nuser2,user3\n"), want: "user1-user2 user2-user3"},
		{name: "unknown names over numbers", files: edges("p,q\n1,2\n2,3\n"), want: "1-2 2-3", note: "--source"},
		{name: "unknown names over names", files: edges("p,q\na,b\nb,c\nc,a\n"), want: "a-b a-c b-c p-q", note: "use --header"},
		{name: "one known name", files: edges("manager,employee\na,b\nb,c\n"), want: plain, note: `from "manager"`},
		{name: "words over codes", files: edges("p,q\nA1,A2\nA2,A3\nA3,A1\n"), want: "A1-A2 A1-A3 A2-A3", note: `from "p"`},
		{name: "triples", files: edges("a -> b\nb -> c\n"), want: plain, note: "column 1 to column 3"},
		{name: "a third column of words", files: edges("a,b,knows\nb,c,likes\n"), want: plain, note: "--source and --target"},
		{name: "--header", files: edges("p,q\na,b\nb,c\n"), options: formats.Options{Header: true}, want: plain, note: "*"},
		{name: "--no-header", files: edges("source,target\n"), options: formats.Options{NoHeader: true}, want: "source-target"},
		{name: "named ends", note: `not read: "when"`, files: edges("when,p,q\nx,a,b\ny,b,c\n"), options: formats.Options{Source: "P", Target: "3"}, want: plain},
		{name: "unclear ends", files: edges("title,who,year,venue\nx,a,1,v\ny,b,2,w\n"), err: "--source and --target"},
		{name: "unknown column", files: edges("source,target\na,b\n"), options: formats.Options{EdgeWeight: "w"}, err: `no column "w" for --edge-weight; its columns are "source", "target"`},
		{name: "too many cells", files: edges("source,target\na,b\nLee, A,c\n"), err: "e.csv:3: the row has 3 cells"},
		{name: "another separator", files: edges("a,b\nb,c\nc;d\n"), err: `e.csv:3: "c;d" is not a link`},
		{name: "one end", files: edges("a,b\nz,\n"), want: "a-b z", note: "only one end"},
		{name: "loops", files: edges("a,a\na,b\nb,c\nz,z\n"), want: "a-b b-c z"},
		{name: "hashtags", files: edges("# tags, by day\n#a,#b\n# more\n%,#b\n"), want: "#a-#b #b-%"},
		{name: "SNAP", files: files{"g.txt": "# Nodes: 3\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n"}, want: "1-2 2-3"},
		{name: "floats for ids", files: edges("source,target\n1,2.0\n2,3.0\n"), want: "1-2 2-3", note: "whole numbers"},
		{name: "savetxt", files: edges("1.000e+00 2.000e+00\n"), want: "1-2", note: "whole numbers"},
		{name: "look-alikes", files: edges("é,B\ne\u0301,b\n"), want: "B-é b-e\u0301", note: "kept apart: 2"},
		{name: "merged look-alikes", files: edges("é,B\ne\u0301,b\n"), options: formats.Options{MergeIDs: true}, want: "B-é:2", note: "several times"},
		{name: "formula marks", files: edges("'=1+1,'tis\n"), want: "'tis-=1+1"},
		{name: "matrix", files: edges(",a,b,c\na,0,1.5,\nb,1.5,0,2\nc,0,2,0\n"), want: weighted, note: "matrix"},
		{name: "bare matrix", files: edges("0 1 0\n1 0 1\n0 1 0\n"), want: "0-1 1-2", note: "matrix"},
		{name: "adjacency list", files: files{"g.adjlist": "# made\na b\nb c\nz\n"}, want: "a-b b-c z"},
		{name: "adjacency list in disguise", files: edges("a b c d\nb c d\nc d\n"), err: "--format adjlist"},
		{name: "spaces and decimal commas", files: edges("a b 1,5\nb c 2,0\n"), want: weighted},
		{name: "commas in NetworkX's data", note: `not read: "k"`, files: edges("a b {'k': 1, 'weight': 1.5}\nb c {'weight': 2, 'k': 1}\n"), want: weighted},
		{name: "a table of nodes", files: edges("id,name\na,Ann\nb,Bo\nc,Cy\n"), err: "cannot tell which columns"},
		{name: "a two-mode matrix", files: edges("who,x,y\n0,1,0\n1,1,1\n2,0,1\n3,0,1\n"), err: "--members"},
		{name: "empty", files: edges("\n"), err: "e.csv is empty"},
		{name: "only a header", files: edges("source,target\n"), err: "no nodes or links"},
		{name: "a workbook by another name", files: edges("PK\x03\x04"), err: "--format xlsx"},
	})
}

func TestWeights(t *testing.T) {
	runCases(t, []readCase{
		{name: "repeats add", files: edges("a,b,1\nb,a,2\na,b,4\n"), want: "a-b:7"},
		{name: "repeats without weights", files: edges("a,b\nb,a\n"), want: "a-b"},
		{name: "none", files: edges("a,b,-3\nb,a,x\n"), options: formats.Options{EdgeWeight: "none"}, want: "a-b", note: "*"},
		{name: "KONECT with times", note: "--time", files: files{"out.g": "% sym positive\n% 2 3 3\n1 2 3 1262304000\n2 3 1 1262304001\n"}, want: "1-2:3 2-3"},
		{name: "years", files: edges("a,b,1999\nb,c,2020\n"), want: "a-b b-c", note: "years or times"},
		{name: "timestamps", files: edges("1 2 1082040961\n2 3 1082155839\n"), want: "1-2 2-3", note: "--edge-weight 3"},
		{name: "years on request", files: edges("a,b,1999\n"), options: formats.Options{EdgeWeight: "3"}, want: "a-b:1999"},
		{name: "another name", files: edges("source,target,emails\na,b,3\n"), want: "a-b:3", note: `"emails" gives the weights`},
		{name: "a count of times", files: edges("source,target,Times met\na,b,3\n"), want: "a-b:3", note: "gives the weights"},
		{name: "a distance", files: edges("source,target,distance\na,b,3\n"), want: "a-b", note: "every link weighs 1"},
		{name: "blank", files: edges("a,b\nb,c,2\nc,d,3\n"), want: "a-b b-c:2 c-d:3", note: "which weigh 1: 1"},
		{name: "negative", files: edges("a,b,1\nb,c,-1\n"), err: "e.csv:2: weight -1 is not positive; --drop-nonpositive"},
		{name: "dropped", files: edges("a,b,2\nb,c,0\n"), options: formats.Options{DropNonPositive: true}, want: "a-b:2 c", note: "left out: 1"},
		{name: "a slip", files: edges("a,b,1\nb,c,2\nc,d,x\n"), err: `e.csv:3: weight "x" is not a number`},
		{name: "infinity", files: edges("source,target,weight\na,b,Inf\n"), err: "e.csv:2: weight"},
		{name: "NetworkX", note: "which weigh 1: 1", files: files{"g.edgelist": "a b {'k': 1, 'weight': 3}\nb c {}\nc d {'weight': np.float64(0.5)}\n"}, want: "a-b:3 b-c c-d:0.5"},
	})
}

// Rows, characters and CRLFs straddle the buffers' ends at every offset.
func TestLongFileKeepsRowsAndLines(t *testing.T) {
	for shift := range 8 {
		var b strings.Builder
		b.WriteString("source,target" + strings.Repeat(" ", shift) + "\r\n")
		const rows = 30_000
		for i := range rows {
			fmt.Fprintf(&b, "語%d,\"x\r\n%d\"\r\n", i, i/2)
		}
		files{"good.csv": b.String(), "bad.csv": b.String() + "a,b,c\r\n"}.enter(t)
		d, err := formats.Read(t.Context(), "good.csv", formats.Options{})
		if err != nil || d.Nodes() != rows*3/2 || d.Graph.Links() != rows {
			t.Fatalf("shift %d: error %v, or wrong counts", shift, err)
		}
		if _, err = formats.Read(t.Context(), "bad.csv", formats.Options{}); !strings.HasPrefix(fmt.Sprint(err), fmt.Sprintf("bad.csv:%d:", 2*rows+2)) {
			t.Fatalf("shift %d: %v", shift, err)
		}
	}
}

func TestLimits(t *testing.T) {
	packer, _ := zstd.NewWriter(nil)
	blanks := string(packer.EncodeAll(bytes.Repeat([]byte("#"+strings.Repeat(" ", 1022)+"\n"), 1<<12), nil))
	runCases(t, []readCase{
		{name: "line", files: files{"e.csv.zst": strings.Repeat(string(packer.EncodeAll(bytes.Repeat([]byte("a"), 1<<22), nil)), 17)}, err: "longer than 64 MiB"},
		{name: "short rows", files: edges("source,target" + strings.Repeat(",", 50_000) + "\n" + strings.Repeat("a,b\n", 1000)), err: "cells are absent"},
		{name: "unpacked size", files: files{"e.adjlist.zst": strings.Repeat(blanks, 100)}, err: "unpacks to more than 500 times"},
		{name: "Matrix Market's nodes", files: files{"g.mtx": "%%MatrixMarket matrix coordinate pattern general\n1000000000 1000000000 1\n1 2\n"}, err: "claims 1,000,000,000"},
		{name: "Matrix Market's entries", files: files{"g.mtx": "%%MatrixMarket matrix coordinate pattern general\n400000000 400000000 400000000\n1 2\n"}, err: "cut short"},
		{name: "Pajek's nodes", files: files{"g.net": "*Vertices 400000000\n*Edges\n1 2\n"}, err: "claims 400,000,000 nodes"},
		{name: "METIS's nodes", files: files{"g.graph": "400000000 1\n2\n1\n"}, err: "claims 400,000,000 nodes"},
		{name: "OGB's nodes", files: files{"raw/edge.csv": "0,1\n", "raw/num-node-list.csv": "400000000\n"}, err: "claims 400,000,000 nodes"},
		{name: "NumPy's shape", files: files{"g.npy": npyFile("<i8", "(1000000000, 2)", "")}, err: "claims the shape"},
		{name: "GML's nesting", files: files{"g.gml": "graph [" + strings.Repeat("a [", 1000)}, err: "nests more than 200"},
		{name: "XML's nesting", files: files{"g.graphml": "<graphml>" + strings.Repeat("<a>", 1000)}, err: "nests more than 200"},
		{name: "JSON's nesting", files: files{"g.json": `{"nodes":` + strings.Repeat("[", 1000)}, err: "nests more than 200"},
	})
}

func TestReadStopsWithItsContext(t *testing.T) {
	edges("a,b\n").enter(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := formats.Read(ctx, "e.csv", formats.Options{}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
}
