package formats_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/fixture"
)

// graphCases also seed the fuzz targets.
var graphCases = []readCase{
	{
		name: "GML", note: "the drawing", want: "A&B-é:2 | id/kept | tags/text A&B=x; y é=R&regulation",
		files: files{"g.gml": `# note
Creator "me" graph [ edge [ source 0 target 1 value 2 ]
node [ id 0 label "A&amp;B" graphics [ x 1 a [ ] ] tags "x" tags "y" ] node[id 1 label "&#233;" tags "R&regulation"]]`},
	},
	{name: "GML with repeated labels", files: files{"g.txt": `graph [ node [ id 1 label "x" ] node [ id 2 label "x" ] edge [ source 1 target 2 ] ]`}, want: "1-2 | label/kept"},
	{name: "GML cut short", files: files{"g.gml": "graph [\nnode [ id 1"}, err: "g.gml:2: the file ends within a list"},
	{name: "GML's weights by name", note: `not read: "weight"`, files: files{"g.gml": "graph [ edge [ source 1 target 2 w 4 weight 2 ] ]"}, options: formats.Options{EdgeWeight: "w"}, want: "1-2:4"},
	{name: "GML without them", files: files{"g.gml": "graph [ edge [ source 1 target 2 ] ]"}, options: formats.Options{EdgeWeight: "w"}, err: `no link has the attribute "w"`},
	{
		name: "GraphML", note: "the nesting of nodes", want: "a-b:3 b-c::d:2 c | hue/text a=réd b=grey c::d=grey c=<b>",
		files: files{"g.graphml": `<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE graphml [ <!ENTITY e "x"> ]><g:graphml xmlns:g="urn:x">
<key id="k" for="node" attr.name="hue"><default>grey</default></key><key id="w" for="edge" attr.name="weight"><default>2</default></key>
<graph><edge source="a" target="b"><data key="w"> 3 </data></edge><node id="a"><data key="k">r` + "\xe9" + `d</data></node><node id="b"/>
<node id="c"><data key="k"><![CDATA[<b>]]></data><graph><node id="c::d"/></graph></node><edge source="b" target="c::d"/></graph></g:graphml>`},
	},
	{name: "GraphML cut short", files: files{"g.graphml": `<graphml><graph><node id="a"/>`}, err: "cut short"},
	{name: "GraphML's bad weight", files: files{"g.xml": "<graphml><graph>\n<edge source='a' target='b'><data key='weight'>0</data></edge>"}, err: "g.xml:2: weight 0"},
	{name: "other XML", files: files{"g.xml": "<html/>"}, err: "not GraphML or GEXF"},
	{
		name: "GEXF", want: "0-1:2.5 | label/name 0=Ann 1=Bo | age/number 0=7 1=1",
		files: files{"g.gexf": `<gexf version="1.3"><graph><attributes class="node"><attribute id="0" title="age"><default>1</default></attribute></attributes>
<attributes class="edge"><attribute id="0" title="weight"/></attributes>
<nodes><node id="0" label="Ann"><attvalues><attvalue for="0" value="7"/></attvalues></node><node id="1" label="Bo"/></nodes>
<edges><edge source="0" target="1"><attvalues><attvalue for="0" value="2.5"/></attvalues></edge></edges></graph></gexf>`},
	},
	{
		name: "node-link JSON", note: `the graph's "name"`, want: "1-b:2 | tags/text 1=x; y | at.x/number 1=NaN b=3",
		files: files{"g.json": `{"graph":{"name":"g"},"edges":[{"source":1,"target":"b","weight":2}],"nodes":[{"tags":["x","y"],"id":1,"at":{"x":NaN}},{"id":"b","at":{"x":3}}]}`},
	},
	{name: "D3's positions", files: files{"g.json": `{"nodes":[{"name":"a"},{"name":"b"},{"name":"c"}],"links":[{"source":2,"target":0,"value":4}]}`}, want: "a-c:4 b"},
	{name: "Cytoscape", files: files{"g.cyjs": `{"elements":{"nodes":[{"data":{"id":"a"}},{"data":{"id":"b"}}],"edges":[{"data":{"id":"e","source":"a","target":"b"}}]}}`}, want: "a-b"},
	{name: "graphology", files: files{"g.json": `{"nodes":[{"key":"a"},{"key":"b"}],"edges":[{"source":"a","target":"b","attributes":{"weight":3}}]}`}, want: "a-b:3"},
	{name: "JSON's pairs", files: files{"g.json": `{"nodes":["a","b","z"],"edges":[["a","b",2]]}`}, want: "a-b:2 z"},
	{name: "JSON's records", files: files{"g.json": `[{"from":"a","to":"b"},{"to":"c","from":"b","weight":2}]`}, want: "a-b b-c:2", note: "weigh 1"},
	{name: "JSON lines", files: files{"g.jsonl": "{\"source\":\"a\",\"target\":\"b\"}\n{\"source\":\"b\",\"target\":\"c\"}\n"}, want: "a-b b-c"},
	{name: "bad JSON", files: files{"g.json": "{\"nodes\":[\n{\"id\" 1}]}"}, err: "g.json:2:"},
	{
		name: "Pajek in capitals", note: "which relation", want: "a a-b:2 a a-c b-c | a a>b:2 a a>c b>c c>a a c>b | id/kept",
		files: files{"GRAPH.NET": "% note\r\n*VERTICES 3\r\n1 \"a a\" 0.1 0.2\r\n2 b\r\n3 c\r\n*ARCS :1 \"likes\"\r\n1 2 2 c Red\r\n*Edgeslist\r\n3 1 2\r\n"},
	},
	{name: "Pajek's symmetric matrix", files: files{"g.net": "*Vertices 3\n*Matrix\n0 2 0\n2 0 1\n0 1 0\n"}, want: "1-2:2 2-3"},
	{name: "Pajek's two modes", files: files{"g.net": "*Vertices 3 1\n*Matrix\n1 1\n"}, want: "1-2 1-3"},
	{name: "Pajek's project", files: files{"g.paj": "*Network n\n*Vertices 2\n*Edges\n1 2\n*Partition side\n*Vertices 2\n1\n2\n"}, options: formats.Options{Label: "side"}, want: "1-2 | side/label | labels 1=1 2=2"},
	{name: "Pajek's stranger", files: files{"g.net": "*Vertices 2\n*Edges\n1 3\n"}, err: `g.net:3: "3" is not a number from 1 to 2`},
	{name: "symmetric in general form", files: files{"g.mtx": "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 2\n2 1 2\n3 1 0\n"}, want: "1-2:2 3"},
	{name: "directed", files: files{"g.mtx": "%%MatrixMarket matrix coordinate integer general\n2 2 2\n1 2 2\n2 1 3\n"}, want: "1-2:5"},
	{name: "array", files: files{"g.mtx": "%%MatrixMarket matrix array real symmetric\n3 3\n0\n2\n0\n0\n3\n0\n"}, want: "1-2:2 2-3:3"},
	{name: "not square", files: files{"g.mtx": "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 3\n"}, err: "must be square"},
	{name: "METIS with all weights", note: "sizes and weights", files: files{"g.graph": "% note\n4 2 111 2\n1 5 5 2 7\n1 5 5 1 7 3 2\n1 5 5 2 2\n1 5 5\n"}, want: "1-2:7 2-3:2 4"},
	{name: "METIS without its last blank line", files: files{"g.graph": "3 1\n2\n1"}, want: "1-2 3"},
	{name: "METIS one way", files: files{"g.graph": "3 1\n2 3\n\n\n"}, err: "under both its ends"},
	{name: "METIS cut short", files: files{"g.graph": "3 2\n2\n"}, err: "after 1 of 3 nodes"},
	{name: "citations", files: files{"g.cites": "p\tq\n"}, want: "p-q | q>p"},
	{name: "LINQS", files: files{"g.content": "p\t0\t1\tx\nq\t1\t0\ty\n", "g.cites": "p\tq\np\tr\n"}, want: "p-q | q>p | sparse p=f1:1 q=f0:1 | labels p=x q=y", note: `1 ("r")`},
	{
		name: "Pubmed", want: "7-8 | 7>8 | sparse 7=rat:0.5 | labels 7=1 8=2",
		files: files{
			"P.NODE.paper.tab":     "NODE\tpaper\ncat=1,2:label\tnumeric:w-rat:0.0\tstring:summary\n7\tlabel=1\tw-rat=0.5\tsummary=w-rat\n8\tlabel=2\tsummary=\n",
			"P.DIRECTED.cites.tab": "DIRECTED\tcites\nNO_FEATURES\n1\tpaper:7\t|\tpaper:8\n",
		},
	},
	{
		name: "OGB", want: "0-1 2 | dense 0=[1 2] 1=[3 4] 2=[5 6] | labels 0=4 1=5 | train 1=5 | val 0=4",
		files: files{
			"raw/edge.csv.gz": gzipped("0,1\n"), "raw/num-node-list.csv.gz": gzipped("3\n"), "raw/node-feat.csv.gz": gzipped("1,2\n3,4\n5,6\n"),
			"raw/node-label.csv.gz": gzipped("4\n5\nnan\n"), "split/time/train.csv.gz": gzipped("1\n"), "split/time/valid.csv.gz": gzipped("0\n"),
		},
	},
	{name: "npy of links", files: files{"g.npy": floats("(2, 3)", 0, 1, 2, 1, 2, 3)}, want: "0-1 1-2 2-3"},
	{name: "npy of points", files: files{"g.npy": floats("(1, 2)", 0.5, 1)}, err: "--features"},
}

func TestGraphFormats(t *testing.T) { runCases(t, graphCases) }

// The counts were made by other readers, which expected.csv names.
func TestPublishedFiles(t *testing.T) {
	f, err := os.Open(fixture.Data(t, "formats/expected.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	rows, err := csv.NewReader(f).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range slices.Concat(rows[1:], [][]string{{"../word-association", "7209", "31791"}, {"../debian", "63436", "295300"}}) {
		t.Run(row[0], func(t *testing.T) {
			d, err := formats.Read(t.Context(), fixture.Data(t, "formats/"+row[0]), formats.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if got, want := fmt.Sprint(d.Nodes(), d.Graph.Links()), row[1]+" "+row[2]; got != want {
				t.Errorf("nodes and links: got %s, want %s", got, want)
			}
		})
	}
}

// Six files hold Knuth's weighted network, each in its own way.
func TestFormatsAgreeOnWeights(t *testing.T) {
	var want []float64
	for _, name := range []string{
		"lesmis", "formats/gml/lesmis.gml", "formats/graphml/igraph-lesmis.graphml", "formats/gexf/Les Miserables.gexf",
		"formats/metis/lesmis.graph", "formats/konect/out.moreno_lesmis",
	} {
		d, err := formats.Read(t.Context(), fixture.Data(t, name), formats.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var strengths []float64
		for v := range int32(d.Nodes()) {
			strengths = append(strengths, d.Graph.Strength(v))
		}
		if slices.Sort(strengths); want == nil {
			want = strengths
		} else if !slices.Equal(strengths, want) {
			t.Errorf("%s: strengths %v, want %v", name, strengths, want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"pubmed", "coauthor-physics", "debian", "com-dblp"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := formats.Read(b.Context(), fixture.Data(b, name), formats.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
