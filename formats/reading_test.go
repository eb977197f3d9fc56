package formats_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/fixture"
)

type options = formats.Options

func TestDirection(t *testing.T) {
	const graphML = `<graphml><graph edgedefault="%s"><edge source="a" target="b"/><edge source="c" target="b" %s/></graph></graphml>`
	const gexf = `<gexf><graph %s><edges><edge source="a" target="b"/><edge source="c" target="b" %s/></edges></graph></gexf>`
	const plain, arcs, mixed = "a-b b-c", "a-b b-c | a>b c>b", "a-b b-c | a>b b>c c>b"
	runCases(t, []readCase{
		{name: "a plain table", files: edges("from,to\na,b\nc,b\n"), want: plain},
		{name: "--directed", files: edges("from,to\na,b\nc,b\n"), options: options{Directed: true}, want: arcs},
		{name: "each way keeps its weight", files: edges("a,b,2\nb,a,3\na,b,4\n"), options: options{Directed: true}, want: "a-b:9 | a>b:6 b>a:3"},
		{name: "listed nodes", files: files{"edges.csv": "a,b\nc,b\n", "nodes.csv": "id\nc\nb\na\n"}, options: options{Directed: true}, want: arcs},
		{name: "citations", files: edges("Cited DOI,Citing DOI\nb,a\nb,c\n"), want: arcs},
		{name: "citations the other way", files: edges("citing,cited\nb,a\n"), options: options{Source: "cited", Target: "citing"}, want: "a-b"},
		{name: "citations of anything", files: edges("cited_patent,citing_patent\nb,a\nb,c\n"), want: arcs},
		{name: "what a paper cites", files: edges("paper_id,cited_paper_id\na,b\nc,b\n"), want: arcs, note: "*"},
		{name: "what cites a paper", files: edges("paper,cited_by\nb,a\nb,c\n"), want: plain, note: "*"},
		{name: "followers", files: edges("follower,followee\na,b\nc,b\n"), want: arcs},
		{name: "--undirected", files: edges("citing,cited\na,b\nc,b\n"), options: options{Undirected: true}, want: plain},
		{name: "Gephi", files: edges("Source,Target,Type\na,b,Directed\nc,b,Directed\n"), want: arcs},
		{name: "Gephi's mutual links", files: edges("Source,Target,Type\na,b,Undirected\nc,b,Undirected\n"), want: plain},
		{name: "Gephi's mixture", files: edges("Source,Target,Type\nc,b,Undirected\na,b,Directed\n"), want: mixed},
		{name: "another kind of type", files: edges("Source,Target,Type\na,b,directed\nc,b,wrote\n"), want: plain, note: `not read: "Type"`},
		{name: "KONECT", files: files{"out.g": "% asym unweighted\na b\nc b\n"}, want: arcs},
		{name: "SNAP", files: files{"g.txt": "# Directed graph: g.txt\na\tb\nc\tb\n"}, want: arcs},
		{name: "GraphML", files: files{"g.xml": fmt.Sprintf(graphML, "directed", "")}, want: arcs},
		{name: "GraphML's mutual links", files: files{"g.xml": fmt.Sprintf(graphML, "undirected", "")}, want: plain},
		{name: "GraphML's mixture", files: files{"g.xml": fmt.Sprintf(graphML, "directed", `directed="false"`)}, want: mixed},
		{name: "GEXF by default", files: files{"g.xml": fmt.Sprintf(gexf, "", "")}, want: plain},
		{name: "GEXF's mixture", files: files{"g.xml": fmt.Sprintf(gexf, `defaultedgetype="directed"`, `type="mutual"`)}, want: mixed},
		{name: "GML, said last", files: files{"g.gml": `graph [ edge [ source "a" target "b" ] edge [ source "c" target "b" ] directed 1 ]`}, want: arcs},
		{name: "JSON, said last", files: files{"g.json": `{"links":[["a","b"],["c","b"]],"directed":true}`}, want: arcs},
		{name: "graphology", files: files{"g.json": `{"options":{"type":"mixed"},"edges":[{"source":"a","target":"b"},{"source":"c","target":"b","undirected":true}]}`}, want: mixed},
		{name: "JSON's neighbours", files: files{"g.json": `{"directed":false,"nodes":[{"id":"a"},{"id":"b"}],"adjacency":[[{"id":"b","weight":2}],[{"id":"a","weight":2}]]}`}, want: "a-b:2"},
		{name: "JSON's successors", files: files{"g.json": `{"directed":true,"nodes":[{"id":"a"},{"id":"b"}],"adjacency":[[{"id":"b","weight":2}],[{"id":"a","weight":2}]]}`}, want: "a-b:4 | a>b:2 b>a:2"},
		{name: "Pajek's mixture", files: files{"g.net": "*Vertices 3\n*Edges\n3 2\n*Arcs\n1 2\n"}, want: "1-2 2-3 | 1>2 2>3 3>2"},
		{name: "Pajek's empty arcs", files: files{"g.net": "*Vertices 2\n*Arcs\n*Edges\n1 2\n"}, want: "1-2"},
		{name: "a matrix", files: edges(",a,b,c\na,0,1,0\nb,0,0,0\nc,0,1,0\n"), options: options{Directed: true}, want: arcs, note: "matrix"},
		{name: "a symmetric matrix", files: files{"g.mtx": "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 3\n"}, options: options{Directed: true}, want: "1-2:3 | 1>2:3 2>1:3"},
	})
}

func TestTextAndTimeOfLinks(t *testing.T) {
	const log = "source,target,Description,weight,sent,body\na,b,met in Rome,2,2020-07-02,x\nb,a,NA,1,,y\nc,NULL,lost,1,2021-01-01,z\nb,c,works for,1,2019-01-01T10:00:00Z,z\n"
	runCases(t, []readCase{
		{name: "by default", files: edges(log), want: "a-b:3 b-c | Description/text ab=met in Rome ba= bc=works for", note: `not read: "sent", "body"`},
		{name: "by name", files: edges(log), options: options{Time: "Sent", LinkText: []string{"body"}}, want: "a-b:3 b-c | sent/time ab=2020.50 ba=NaN bc=2019.00 | body/text ab=x ba=y bc=z", note: "of the links: cells without a time: 1"},
		{name: "none", files: edges(log), options: options{LinkText: []string{"none"}}, want: "a-b:3 b-c", note: `"Description"`},
		{name: "ignored", files: edges(log), options: options{Ignore: []string{"description", "weight"}}, want: "a-b:2 b-c", note: "*"},
		{name: "as in a model", files: edges(log), want: "a-b:3 b-c | a>b:2 b>a b>c | sent/time ab=2020.50 ba=NaN bc=2019.00", note: "*",
			options: options{Like: &dataset.Dataset{Arcs: &graph.Arcs{}, LinkDetails: &dataset.LinkDetails{Columns: []dataset.Column{{Name: "sent", Role: dataset.Time}}}}}},
		{name: "GraphRAG's folder", want: "A-B | description/text AB=A hired B | id/kept | description/text B=a firm A=a cook", note: "*", files: files{
			"relationships.csv": "id,source,target,description\nr1,A,B,A hired B\n", "entities.csv": "id,title,description\ne1,B,a firm\ne2,A,a cook\n"}},
		{name: "links only", files: edges(log), options: options{Time: "sent", LinksOnly: true}, want: "a-b:3 b-c", note: "*"},
		{name: "no such text", files: edges(log), options: options{LinkText: []string{"x"}}, err: `no link has a column "x" for --link-text`},
		{name: "no such time", files: edges(log), options: options{Time: "x"}, err: `no node or link has a column "x" for --time`},
		{name: "no times", files: edges(log), options: options{Time: "body"}, err: "has no years or dates"},
		{name: "Unix times by number", files: edges("a b 1593648000\nb c 1546300800\n"), options: options{Time: "3"}, want: "a-b b-c | 3/time ab=2020.50 bc=2019.00"},
		{name: "nodes and links", files: files{"edges.csv": "source,target,year\na,b,2001\n", "nodes.csv": "id,Year\nb,1999\na,NA\n"}, options: options{Time: "year"},
			want: "a-b | year/time ab=2001.00 | Year/time b=1999 a=NaN", note: "of the nodes: cells without a time: 1"},
		{name: "NetworkX", files: edges("a b {'description': 'old, good friends', 'year': 2001}\nb c {}\n"), options: options{Time: "year"},
			want: "a-b b-c | description/text ab=old, good friends bc= | year/time ab=2001.00 bc=NaN", note: "*"},
		{name: "GraphML", want: "a-b b-c | description/text bc=knows", note: "--link-text none",
			files: files{"g.graphml": `<graphml><key id="d" for="edge" attr.name="description"/><graph><edge source="a" target="b"/><edge source="b" target="c"><data key="d">knows</data></edge></graph></graphml>`}},
		{name: "GEXF", options: options{Time: "start"}, want: "a-b | start/time ab=2003.00", note: `not read: "end"`,
			files: files{"g.gexf": `<gexf><graph><edges><edge source="a" target="b"><spells><spell start="2003" end="2004"/></spells></edge></edges></graph></gexf>`}},
	})
}

func TestMissingCells(t *testing.T) {
	const teams = "id,team\na,red\nb,NA\nc,#N/A\n"
	none := options{Missing: []string{}}
	runCases(t, []readCase{
		{name: "one end", files: edges("employee,manager\na,NULL\nb,a\nc,NULL\nd,\\N\n"), want: "a-b c d", note: `ends of links read as missing: 3 (NULL, \N); --missing none`},
		{name: "--missing none", files: edges("source,target\na,NULL\n"), options: none, want: "NULL-a"},
		{name: "both ends", files: edges("source,target\na,NAN\nNAN,b\n"), want: "NAN-a NAN-b", note: "--missing 'NAN' reads them as missing"},
		{name: "among words", files: edges("source,target\nALL,NONE\nNONE,SOME\nNULL,VOID\nALL,\\N\n"), want: "ALL-NONE NONE-SOME NULL-VOID", note: "read as missing: 1"},
		{name: "both ends of one row", files: edges("source,target\na,b\nNA,NA\nb,NA\n"), want: "a-b", note: "read as missing: 3"},
		{name: "named", files: edges("source,target\na,NAN\n\"NAN\",b\nb,?\na,NULL\n"), options: options{Missing: []string{"NAN", "?"}}, want: "NULL-a b", note: "3 (NAN, ?)"},
		{name: "quoted", files: edges("source,target\na,\"NA\"\nb,NA\n"), want: "NA-a b", note: "read as missing: 1"},
		{name: "quoted late", files: edges(strings.Repeat("a,a\n", 1500) + "a,\"NA\"\n"), want: "NA-a", note: "were kept"},
		{name: "as R writes them", files: edges("\"from\",\"to\"\n\"a\",NA\nNA,\"b\"\n\"a\",\"b\"\n"), want: "a-b", note: "read as missing: 2"},
		{name: "listed", files: files{"edges.csv": "source,target,weight\nZA,NA,2\nZA,NULL,2\n", "nodes.csv": "id\nNA\nZA\n"}, want: "NA-ZA:2", note: "were kept"},
		{name: "names", files: edges("source,target\nNa,Nan\n"), want: "Na-Nan"},
		{name: "pandas' floats", files: edges("source,target\n1,2.0\n2,NaN\n"), want: "1-2", note: "read as missing: 1"},
		{name: "JSON's records", files: files{"g.json": `[{"source":"a","target":"NA"},{"source":"b","target":null}]`}, want: "NA-a b", note: "only one end"},
		{name: "JSON's links", files: files{"g.json": `{"links":[{"source":"a","target":"NA"},{"source":"b","target":NaN}]}`}, want: "NA-a b", note: "null end, left out: 1"},
		{name: "adjacency list", files: files{"g.adjlist": "a None nan\nnan\n"}, want: "a-nan", note: "1 (None)"},
		{name: "weights", files: edges("source,target,weight\na,b,NULL\nb,c,3\nc,d,\nd,e,#DIV/0!\n"), want: "a-b b-c:3 c-d d-e", note: "which weigh 1: 3"},
		{name: "GML's weights", files: files{"g.gml": "graph [ edge [ source 1 target 2 weight NAN ] edge [ source 2 target 3 weight 2 ] ]"}, want: "1-2 2-3:2", note: "which weigh 1: 1"},
		{name: "labels", files: files{"edges.csv": "a,b\nb,c\n", "nodes.csv": teams}, options: options{Label: "team"}, want: "a-b b-c | team/label | labels a=red", note: "labels read as missing: 2 (NA, #N/A)"},
		{name: "quoted labels", files: files{"edges.csv": "a,b\nb,c\n", "nodes.csv": "id,team\na,red\nb,NA\nc,\"NA\"\n"}, options: options{Label: "team"}, want: "a-b b-c | team/label | labels a=red c=NA", note: "being quoted"},
		{name: "text", files: files{"edges.csv": "a,b\nb,c\n", "nodes.csv": "id,land\na,ZA\nb,NULL\nc,\"NA\"\n"}, want: "a-b b-c | land/text a=ZA c=NA", note: "cells read as missing: 1 (NULL)"},
		{name: "seeds", files: files{"edges.csv": "a,b\nb,c\n", "train.csv": teams}, want: "a-b b-c | train a=red", note: "labels read as missing: 2"},
		{name: "seeds, as they stand", files: files{"edges.csv": "a,b\nb,c\n", "train.csv": teams}, options: none, want: "a-b b-c | train a=red b=NA c=#N/A"},
		{name: "numbers", files: files{"edges.csv": "a,b\nb,c\n", "nodes.csv": "id,age\na,30\nb,\\N\nc,-99\n"}, options: options{Missing: []string{"-99"}}, want: "a-b b-c | age/number a=30 b=NaN c=NaN", note: "treated as missing: 2"},
	})
}

func TestRepeatsAndLists(t *testing.T) {
	const triangle = "a-b a-c:2 b-c"
	runCases(t, []readCase{
		{name: "a log", files: edges("from,to\na,b\nb,a\na,b\nb,c\n"), want: "a-b:3 b-c", note: "--edge-weight none"},
		{name: "every row twice", files: edges("from,to\na,b\na,b\n"), want: "a-b:2", note: "--edge-weight none"},
		{name: "every link each way", files: edges("from,to\na,b\nb,c\nb,a\nc,b\n"), want: "a-b b-c"},
		{name: "--edge-weight none", files: edges("from,to\na,b\na,b\nb,c\n"), options: options{EdgeWeight: "none", Directed: true}, want: "a-b b-c | a>b b>c"},
		{name: "a multigraph", files: files{"g.json": `{"links":[["a","b"],["a","b"],["b","c"]]}`}, want: "a-b:2 b-c", note: "several times"},
		{name: "semicolons", files: edges("from,to\na,b; c\nb,c\nc,a\n"), want: triangle, note: "--list-separator none"},
		{name: "commas", files: edges("source,target\na,\"b, c\"\nb,c\nc,a\n"), want: triangle, note: "read as lists"},
		{name: "Python's lists", files: edges("source,target\na,\"['b', 'c']\"\nb,['c']\nc,['a']\nc,[]\n"), want: triangle, note: "read as lists"},
		{name: "JSON's lists", files: files{"g.json": `[{"from":"a","to":["b","c"]},{"from":"b","to":["c"]},{"from":"c","to":"a"}]`}, want: triangle, note: "read as lists"},
		{name: "names with commas", files: edges("from,to\n\"Po, C\",\"Lee, A; Yu, B\"\n\"Po, C\",\"Ma, D\"\n"), want: "Lee, A-Po, C Ma, D-Po, C Po, C-Yu, B", note: "read as lists"},
		{name: "places with commas", files: edges("from,to\nRome,\"Austin, TX\"\n"), want: "Austin, TX-Rome"},
		{name: "addresses", files: edges("From,To,Cc\nAnn <a@x>,\"\"\"Yu, B\"\" <b@x>, c@x\",\nb@x,,C <c@x>\n"), want: "a@x-b@x a@x-c@x b@x-c@x", note: `also run to the nodes in "Cc"`},
		{name: "the first list comes late", files: edges("from,to\n" + strings.Repeat("a,a\n", 1500) + "a,b;c\n"), want: "a-b a-c", note: "read as lists"},
		{name: "in doubt", files: edges("source,target\na,x; y\n"), want: "a-x; y", note: "--list-separator ';'"},
		{name: "by flag", files: edges("source,target,weight\na,x/y,2\n"), options: options{ListSeparator: "/"}, want: "a-x:2 a-y:2", note: "read as lists"},
		{name: "turned off", files: edges("from,to\na,b; c\n"), options: options{ListSeparator: "none"}, want: "a-b; c"},
	})
}

func TestTwoKindsOfNode(t *testing.T) {
	const ratings = "userId,movieId,stars,timestamp\n1,1,4,9\n1,2,5,9\n2,1,3,9\n"
	const apart = "movie:1-user:1 movie:1-user:2 movie:2-user:1"
	runCases(t, []readCase{
		{name: "by their names", files: edges(ratings), want: apart, note: "--one-mode"},
		{name: "with a table of one kind", files: files{"edges.csv": ratings, "nodes.csv": "movieId,name\n1,Up\n2,Jaws\n"}, want: apart + " | name/name movie:1=Up movie:2=Jaws", note: "kept apart"},
		{name: "an id that is shared late", files: edges("user,item\n" + strings.Repeat("1,2\n", 1500) + "2,NULL\n2,3\n"), want: "item:2-user:1:1500 item:3-user:2", note: "kept apart"},
		{name: "no shared id", files: edges("user,item\nann,1\nbo,1\n"), want: "1-ann 1-bo", note: "*"},
		{name: "--one-mode", files: edges("user,item\n1,2\n2,3\n"), options: options{OneMode: true}, want: "1-2 2-3", note: "*"},
		{name: "unknown kinds", files: edges("ship_id,port_id\n1,2\n2,3\n"), want: "1-2 2-3", note: "--two-mode"},
		{name: "friends", files: edges("user_id,friend_id\n1,2\n2,3\n"), want: "1-2 2-3", note: "*"},
		{name: "followers", files: edges("follower,followee\n1,2\n2,3\n"), want: "1-2 2-3 | 1>2 2>3"},
		{name: "KONECT", files: files{"out.g": "% bip unweighted\n1 1\n1 2\n"}, want: "source:1-target:1 source:1-target:2", note: "kept apart"},
		{name: "--two-mode", files: edges("ship,port\n1,1\n"), options: options{TwoMode: true}, want: "port:1-ship:1", note: "kept apart"},
		{name: "a matrix", files: files{"g.mtx": "%%MatrixMarket matrix coordinate real general\n1 2 2\n1 1 3\n1 2 1\n"}, options: options{TwoMode: true}, want: "column:1-row:1:3 column:2-row:1"},
	})
}

func TestNumbersOfOddSizes(t *testing.T) {
	runCases(t, []readCase{
		{name: "tiny", files: edges("a,b,1e-50\nb,c,9e-50\n"), want: "a-b b-c:9", note: "multiplied by 1e+50"},
		{name: "tiny in a matrix", files: files{"g.mtx": "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1e-60\n3 2 4e-60\n"}, want: "1-2 2-3:4", note: "multiplied"},
		{name: "tiny beside others", files: edges("a,b,1e-50\nb,c,2\n"), want: "a-b:1.1754944e-38 b-c:2", note: "raised to 1e-38: 1"},
		{name: "thousands with a point", files: edges("a;b;12\nb;c;1.300\n"), want: "a-b:12 b-c:1300", note: `"1.300" was read as 1300; --decimal`},
		{name: "thousandths", files: edges("a;b;12.000\nb;c;1.300\n"), want: "a-b:12 b-c:1.3", note: "--decimal"},
		{name: "thousandths as R writes them", files: edges("a\tb\t12\nb\tc\t1.125\n"), want: "a-b:12 b-c:1.125"},
		{name: "in a column", files: files{"edges.csv": "a,b\n", "nodes.csv": "id;cited\na;12\nb;1.300\n"}, want: "a-b | cited/number a=12 b=1300", note: "--decimal"},
	})
}

func TestNothingIsDroppedWithoutANote(t *testing.T) {
	runCases(t, []readCase{
		{name: "JSON's letter case", files: files{"g.json": `{"edges":[{"Source":"survey","Weight":7,"weight":2,"source":"a","target":"b"}]}`}, want: "a-b:2", note: `not read: "Source", "Weight"`},
		{name: "the same in records", files: files{"g.json": `[{"Source":"survey","source":"a","target":"b"}]`}, want: "a-b", note: `not read: "Source"`},
		{name: "JSON's other keys", files: files{"g.json": `{"meta":{"by":"me"},"graph":{},"edges":[["a","b"]]}`}, want: "a-b", note: `the graph's "meta"`},
		{name: "Pajek's attributes", files: files{"g.net": "*vertices 2\n1 a 0.0 0.0 ellipse club red ic Blue\n2 b 0.0 0.0 box club \"deep blue\"\n*edges\n1 2 2.0 kind x\n"},
			want: "a-b:2 | id/kept | club/text a=red b=deep blue", note: "not read: the drawing"},
		{name: "Pajek's other sections", files: files{"g.paj": "*Vertices 2\n*Edges\n1 2\n*Cluster c\n1\n"}, want: "1-2", note: `the section "*cluster"`},
		{name: "GML's lists", files: files{"g.gml": "graph [ node [ id 1 at [ x 4 ] ] node [ id 2 at [ x 5 ] graphics [ w 1 ] ] ]"}, want: "1 2 | at.x/number 1=4 2=5", note: "the drawing"},
		{name: "GraphML's own data", files: files{"g.graphml": `<graphml><key id="k" for="graph" attr.name="title"/><graph><data key="k">x</data><node id="a"/></graph></graphml>`}, want: "a", note: `the graph's "title"`},
		{name: "GEXF's changing values", want: "a b | score/number a=1 b=2", note: `values after the first of "score"`,
			files: files{"g.gexf": `<gexf><graph><node id="a"><attvalue for="score" value="1" end="1"/><attvalue for="score" value="5" start="1"/></node><node id="b"><attvalue for="score" value="2"/></node></graph></gexf>`}},
		{name: "multiline adjacency list", files: files{"g.adjlist": "# made\n# \nz 0\n1 2\n2 {'weight': 2}\nc {}\n2 1\nc {'weight': 3}\nc 0\n"}, want: "1-2:2 1-c 2-c:3 z", note: "weigh 1: 1"},
		{name: "the same cut short", files: files{"g.adjlist": "a 2\nb {}\n"}, err: "cut short"},
		{name: "the same by another name", files: files{"g.txt": "a 1\nb {}\nb 0\n"}, want: "a-b"},
	})
}

func TestIDsThatAreTheSameNumberStayApart(t *testing.T) {
	runCases(t, []readCase{{name: "zeros and signs", files: edges("7,07\n+7,7\n0,00\n4294967303,7\n"), want: "+7-7 0-00 07-7 4294967303-7"}})
}

// Each has words such as NULL or NAN among its ids.
func TestRealMarkersStayNodes(t *testing.T) {
	for name, nodes := range map[string]int{"flights": 3257, "word-association": 7209} {
		for _, path := range []string{name, name + "/edges.csv.gz"} {
			d, err := formats.Read(t.Context(), fixture.Data(t, path), options{})
			if err != nil || d.Nodes() != nodes {
				t.Errorf("%s: error %v, or not %d nodes", path, err, nodes)
			}
		}
	}
}

func TestGraphFilesKeepDirectionTextAndTime(t *testing.T) {
	edges("source,target,description,year\na,b,met,2003\nb,a,wrote,2002\na,b,met again,2001\nc,b,,2004\n").enter(t)
	for directed, want := range map[bool]string{
		true:  "a-b:3 b-c | a>b:2 b>a c>b | description/text ba=wrote ab=met; met again cb= | year/time ba=2002.00 ab=2001.00 cb=2004.00",
		false: "a-b:3 b-c | description/text ab=met; wrote; met again bc= | year/time ab=2001.00 bc=2004.00",
	} {
		d, err := formats.Read(t.Context(), "e.csv", options{Directed: directed, Time: "year"})
		if err != nil {
			t.Fatal(err)
		}
		byNode := formats.CoverTable(&d.IDs, cover.New(d.Nodes(), nil, nil), "")
		byLink := formats.Table{Fields: []formats.Field{formats.TextField("source"), formats.TextField("target")}, Rows: slices.Values([][]formats.Value{
			{formats.Text("b"), formats.Text("a")}, {formats.Text("b"), formats.Text("c")},
		})}
		for name, table := range map[string]formats.Table{"nodes.graphml": byNode, "nodes.gexf": byNode, "links.graphml": byLink} {
			table.Data = d
			if err := formats.Write(t.Context(), name, table); err != nil {
				t.Fatal(err)
			}
			back, err := formats.Read(t.Context(), name, options{Time: "year"})
			if err != nil {
				t.Fatal(err)
			}
			back.Columns = nil
			if got := describe(t, back); got != want && got != strings.ReplaceAll(want, "ab=", "ba=") {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
}
