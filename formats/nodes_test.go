package formats_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/reading"
)

// beside is a folder with the links a-b and b-c, and pairs of names and contents.
func beside(namesAndContents ...string) files {
	f := files{"edges.csv": "a,b\nb,c\n"}
	for pair := range slices.Chunk(namesAndContents, 2) {
		f[pair[0]] = pair[1]
	}
	return f
}

func npyFile(descr, shape, data string) string {
	return fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n%s", "{'descr': '"+descr+"', 'fortran_order': False, 'shape': "+shape+", }", data)
}

func floats(shape string, values ...float32) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return npyFile("<f4", shape, string(data))
}

func TestNodeTables(t *testing.T) {
	const links = "a-b b-c"
	runCases(t, []readCase{
		{name: "empty text", files: files{"edges.csv": "a,b\n", "nodes.tsv": "id\ttext\na\tred\nb\t"}, want: "a-b | text/text a=red"},
		{name: "order and isolated nodes", files: beside("Nodes.CSV", "age,ID\n3,z\n1,c\nn/a,b\n2,a\n"), want: links + " z | age/number z=3 c=1 b=NaN a=2", note: `missing: 1 ("n/a")`},
		{name: "decimal commas", files: beside("nodes.csv", "id;x\na;1.200,5\nb;2,25\nc;(3)\n"), want: links + " | x/number a=1200.5 b=2.25 c=-3"},
		{name: "one column with spaces", files: files{"edges.csv": "Ann Lee,Bo Yu\n", "nodes.csv": "id\nAnn Lee\nBo Yu\nPo, Cy\n"}, want: "Ann Lee-Bo Yu Po, Cy"},
		{name: "unknown header", files: beside("nodes.csv", "bird,colour\na,red\nb,red\nc,blue\n"), want: links + " | colour/text a=red b=red c=blue", note: "read as a header"},
		{name: "no header", files: beside("nodes.csv", "a,red\nb,red\nc,blue\n"), want: links + " | column 2/text a=red b=red c=blue"},
		{name: "links by another column", files: beside("nodes.csv", "id,code\n1,a\n2,b\n3,c\n"), want: links + " | id/kept", note: `ids are in "code"`},
		{name: "other nodes", files: beside("nodes.csv", "id,x\np,1\nq,2\n"), err: `no column has ids of the graph, such as "a"`},
		{name: "unlisted", files: beside("nodes.csv", "id\nc\nb\n"), want: links, note: `does not list: 1 ("a")`},
		{name: "listed twice", files: beside("nodes.csv", "id,x\na,1\nb,2\nc,3\na,4\n"), want: links + " | x/number a=1 b=2 c=3", note: "the first was kept"},
		{name: "Gephi's label is a name", files: beside("nodes.csv", "Id,Label\na,Ann\nb,Bo\nc,Cy\n"), want: links + " | Label/name a=Ann b=Bo c=Cy"},
		{
			name: "roles by flag", files: beside("nodes.csv", "id,dept,nick,age\na,X,An,1\nb, x,Bo,2\nc,Y,Cy,3\nc,X,Cy,3\n"),
			options: formats.Options{Label: "Dept", Name: "nick", Ignore: []string{"AGE"}},
			want:    links + " | dept/label | nick/name a=An b=Bo c=Cy | labels a=X b=X c=X+Y",
		},
		{name: "unknown flag column", files: beside("nodes.csv", "id,x\na,1\n"), options: formats.Options{Label: "y"}, err: `no column "y"; there are "x"`},
		{name: "two of a kind", files: beside("nodes.csv", "id\na\n", "nodes.tsv", "id\na\n"), err: "both nodes.csv and nodes.tsv"},
		{name: "no links", files: files{"nodes.csv": "id\na\n", "notes.txt": ""}, err: "no file of links"},
	})
}

func TestFeatures(t *testing.T) {
	const links = "a-b b-c"
	nan := float32(math.NaN())
	wide := func(cells ...string) string { return strings.Join(cells, strings.Repeat(",0", 40)+"\n") }
	runCases(t, []readCase{
		{name: "long", files: beside("features.csv", "value,node,feature\n2,c,y\n1,a,x\n3,c,x\n1,c,y\n0,b,x\n"), want: links + " | sparse a=x:1 c=y:3,x:3"},
		{name: "long without values", files: beside("features.csv", "id,tag\na,x\nb,y\n"), want: links + " | sparse a=x:1 b=y:1"},
		{name: "long without a header", files: beside("features.csv", "a,7,1\na,9,2\nb,7,1\n"), want: links + " | sparse a=7:1,9:2 b=7:1"},
		{name: "long with a gap", files: beside("features.csv", "node,feature,value,note\na,x,NaN,\nb,x,1,hm\n"), want: links + " | sparse b=x:1", note: "not finite, read as 0: 1"},
		{name: "long with a word", files: beside("features.csv", "node,feature,value\na,x,1\nb,x,one\n"), err: `features.csv:3: value "one" is not a number`},
		{
			name: "a node without links", files: files{"edges.csv": "a,b\n", "features.csv": "a,1,0\nb,0,1\nz,0,0\n"},
			want: "a-b z | column 2/number a=1 b=0 z=0 | column 3/number a=0 b=1 z=0", note: `added without links: 1 ("z")`,
		},
		{name: "NaN", files: beside("features.csv", "a,1\nb,NaN\nc,9\n"), want: links + " | column 2/number a=1 b=NaN c=9", note: "treated as missing: 1"},
		{name: "wide and sparse", files: beside("features.csv", wide("a,2", "b,0", "c,1", "")), want: links + " | sparse a=column 2:2 c=column 2:1"},
		{name: "other nodes", files: beside("features.csv", "node,feature,value\np,x,1\n"), err: "none of its nodes is in the graph"},
		{name: "npy", files: beside("nodes.csv", "id\nc\na\nb\n", "features.npy", floats("(3, 2)", 1, 2, 3, 4, 5, 6)), want: links + " | dense c=[1 2] a=[3 4] b=[5 6]"},
		{name: "npy with gaps", files: beside("nodes.csv", "id\na\nb\nc\n", "features.npy", floats("(3,)", 1, nan, 9)), want: links + " | dense a=[1] b=[5] c=[9]", note: "mean: 1, the first in row 1"},
		{name: "npy and an unlisted node", files: beside("nodes.csv", "id\nc\nb\n", "features.npy", floats("(2,)", 1, 2)), want: links + " | dense c=[1] b=[2] a=[0]", note: "given zeros: 1"},
		{name: "npy by number", files: files{"edges.csv": "2,0\n", "features.npy": floats("(3,)", 5, 6, 7)}, want: "0-2 1 | dense 0=[5] 1=[6] 2=[7]"},
		{name: "npy without an order", files: beside("features.npy", floats("(3,)", 5, 6, 7)), err: `which row belongs to node "a"`},
		{name: "npy of another length", files: beside("nodes.csv", "id\na\nb\nc\n", "features.npy", floats("(2,)", 1, 2)), err: "has 2 rows and nodes.csv has 3"},
		{name: "npy and a repeated node", files: beside("nodes.csv", "id\na\nb\na\n", "features.npy", floats("(3,)", 1, 2, 3)), err: "repeats a node"},
		{name: "pickles", files: beside("features.npy", npyFile("|O", "(3,)", "")), err: "pickled"},
		{
			name: "Matrix Market", want: links + " | sparse c=f1:4",
			files: beside("nodes.csv", "id\nc\nb\na\n", "features.mtx", "%%MatrixMarket matrix coordinate real general\n3 2 1\n1 2 4\n"),
		},
	})
}

func TestLabels(t *testing.T) {
	const links = "a-b b-c"
	runCases(t, []readCase{
		{
			name: "splits share names", files: beside("labels.csv", "node,label\na,Red\nb,blue\nb,red\nc,\n", "train.csv", "a, RED \n", "val.csv", "Class;ID\nBlue;b\n", "test.csv", "c\tgreen\n"),
			want: links + " | labels a=Red b=blue+Red | train a=Red | val b=blue | test c=green",
		},
		{name: "numbers with gaps", note: "1 (NA)", files: beside("labels.csv", "a,1.0\nb,NA\nc,1\n"), want: links + " | labels a=1 c=1"},
		{name: "seeds replace train", files: beside("train.csv", "a,x\n", "s.csv", "c,y\n"), options: formats.Options{Seeds: "s.csv"}, want: links + " | train c=y"},
		{name: "no seeds", files: beside("train.csv", "a,x\n"), options: formats.Options{Seeds: "none"}, want: links},
		{name: "unknown nodes", files: beside("train.csv", "a,x\nB,y\nq,y\n"), want: links + " | train a=x", note: `left out: 2 ("B", "q"). One looks like "b"`},
		{name: "only unknown nodes", files: beside("train.csv", "p,x\n"), err: `train.csv: none of its nodes is in the graph: 1 ("p")`},
		{name: "by name", files: beside("nodes.csv", "id,name\na,Ann\nb,Bo\nc,Cy\n", "train.csv", "Bo,x\n"), want: links + " | name/name a=Ann b=Bo c=Cy | train b=x", note: `by their "name"`},
		{name: "unknown header", files: beside("train.csv", "bird,flock\na,1\n"), want: links + " | train a=1", note: "read as a header"},
		{name: "one column", files: beside("train.csv", "a\nb\n"), err: "want a column named node and one named label"},
		{name: "SNAP's communities", files: beside("g.top.cmty.txt", "a\tb\nb\tc\n"), options: formats.Options{Seeds: "g.top.cmty.txt"}, want: links + " | train a=0 b=0+1 c=1"},
	})
}

func TestMembers(t *testing.T) {
	members := func(column string) formats.Options { return formats.Options{Members: column} }
	const scopus = `Authors,Author(s) ID,Title,Year,Cited by
"Lee, A.; Yu, B.; Po, C.",1;2;3,Graphs,2019,4
"Lee, A.; Yu, B.",1;2,Trees,2020,1
"Ng, D.",4,Paths,2021,
[No author name available],,Notes,2021,0
`
	runCases(t, []readCase{
		{
			name: "Scopus", files: edges(scopus), options: members("authors"), note: "placeholders",
			want: "1-2:1.5 1-3:0.5 2-3:0.5 4 | Name/name 1=Lee, A. 2=Yu, B. 3=Po, C. 4=Ng, D." +
				" | Title/text 1=Graphs; Trees 2=Graphs; Trees 3=Graphs 4=Paths | Cited by/number 1=5 2=5 3=4 4=NaN",
		},
		{name: "OpenAlex", files: edges("id,who\nW1,a|b\nW2,b|c|b\n"), options: members("who"), want: "a-b b-c", note: "*"},
		{name: "commas", files: edges("id,who\n1,\"a, b, and c\"\n2,d\n"), options: members("who"), want: "a-b:0.5 a-c:0.5 b-c:0.5 d", note: `split at ","`},
		{name: "Python's lists", files: edges("id,who\n1,\"['a', \"\"O'b\"\"]\"\n2,\"['a', 'c']\"\n3,[]\n"), options: members("who"), want: "O'b-a a-c", note: "*"},
		{
			name: "two modes", files: edges("person,event,age\n\"Lee, A\",gala,30\n\"Yu, B\",gala,40\n\"Lee, A\",tea,30\n"), options: members("person"), note: `by the "event"`,
			want: "Lee, A-Yu, B | event/text Lee, A=gala; tea Yu, B=gala | age/number Lee, A=30 Yu, B=40",
		},
		{name: "initials", files: edges("id,who\n1,\"Lee, A.-B., Yu, C.\"\n"), options: members("who"), want: "Lee, A.-B.-Yu, C.", note: "*"},
		{name: "matrix", files: edges("who,gala,tea\na,1,0\nb,1,1\nc,,1\n"), options: members("who"), want: "a-b b-c", note: "matrix"},
		{name: "no group", files: edges("person,p,q\na,x,y\n"), options: members("person"), err: "--group"},
		{name: "cap", files: edges("id,who\n1,a;b;c\n2,a;b\n"), options: formats.Options{Members: "who", MaxMembers: 2}, want: "a-b c", note: "more than 2 people, which add no links and no text: 1, the longest of 3"},
	})
}

func TestCommunities(t *testing.T) {
	edges("node,community,membership,seed\nb,x,0.25,false\nb,y,0.75,false\nz,,,false\na,X,1,true\nq,y,1,false\n").enter(t)
	a, err := reading.ReadCommunities(t.Context(), "e.csv", 1)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(list(a.IDs), a.Labels.Names, a.Labels.Offsets, a.Labels.Communities, a.Labels.Strengths, a.Train.Assigned())
	if want := `[b z a q] [x y] [0 2 2 3 4] [1 0 0 1] [0.75 0.25 1 1] [2]`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestPoints(t *testing.T) {
	times, _ := binary.Append(nil, binary.LittleEndian, []int64{1.7e9, 5, 1.7e9 + 1, -5})
	files{"times.npy": npyFile("<i8", "(2, 2)", string(times)), "p.npy": floats("(4,)", 0, 1, 2, 9), "bad.npy": floats("(2, 1)", 0, float32(math.Inf(1)))}.enter(t)
	if m, err := reading.ReadPoints(t.Context(), "p.npy"); err != nil || fmt.Sprint(*m) != "{4 1 [0 1 2 9]}" {
		t.Errorf("got %v, %v", m, err)
	}
	if m, err := reading.ReadPoints(t.Context(), "times.npy"); err != nil || fmt.Sprint(m.Data) != "[0 5 1 -5]" {
		t.Errorf("got %v, %v", m, err)
	}
	if _, err := reading.ReadPoints(t.Context(), "bad.npy"); !strings.Contains(fmt.Sprint(err), "bad.npy: row 1") {
		t.Errorf("got %v", err)
	}
}

func TestLinksOnly(t *testing.T) {
	const links, only = "a,b\nb,c\n", true
	runCases(t, []readCase{
		{
			name: "labels and names stay, prose and measures go",
			files: files{"edges.csv": links, "train.csv": "node,label\nAl,x\n",
				"nodes.csv": "id,about,name,height,team\na,fond of long walks,Al,1.5,x\nb,not fond of them,Bo,1.7,x\nc,a b c d,Cy,1.9,y\n"},
			options: formats.Options{LinksOnly: only}, note: "found by their",
			want: "a-b b-c | name/name a=Al b=Bo c=Cy | team/text a=x b=x c=y | train a=x",
		},
		{
			name:    "features still add nodes",
			files:   files{"edges.csv": links, "nodes.csv": "id\na\nb\nc\n", "features.csv": "node,feature\na,red\nz,red\n"},
			options: formats.Options{LinksOnly: only}, want: "a-b b-c z", note: "added without links",
		},
		{
			name:    "papers",
			files:   files{"p.content": "a 1 0 x\nb 0 1 y\n", "p.cites": "a b\n"},
			options: formats.Options{LinksOnly: only}, want: "a-b | b>a | labels a=x b=y",
		},
	})
}

func TestTablesAsSpreadsheetsShowThem(t *testing.T) {
	const links = "a,b\n"
	runCases(t, []readCase{
		{
			name: "money and percentages", files: files{"edges.csv": links, "nodes.csv": "id,pay,share\na,\"$1,200.50\",50%\nb,$90,2.5%\n"},
			want: "a-b | pay/number a=1200.5 b=90 | share/number a=0.5 b=0.025",
		},
		{name: "a fence of Markdown", files: edges("```csv\nsource,target\na,b\n```\n"), want: "a-b", note: "was skipped"},
		{
			name: "a label with a full stop", files: files{"edges.csv": links, "labels.csv": "node,label\na,ops\nb,ops.\n"},
			want: "a-b | labels a=ops b=ops.", note: `"ops" and "ops."`,
		},
		{
			name: "a feature in two cases", files: files{"edges.csv": links, "features.csv": "node,feature\na,jazz\nb,Jazz\n"},
			want: "a-b | sparse a=jazz:1 b=Jazz:1", note: `"jazz" and "Jazz"`,
		},
		{
			name: "a node table with no rows", files: files{"edges.csv": links, "nodes.csv": "id,team\n"}, options: formats.Options{Label: "team"},
			want: "a-b | team/label", note: "does not list",
		},
	})
}
