package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/formats"
)

// standIns makes a folder with a small network under each name that the
// manual gives to the reader's own files.
func standIns(t *testing.T) string {
	t.Helper()
	const nodes, linksEach = 200, 8
	topics := []string{"ham radio", "dark matter", "machine learning", "text editor"}
	id := func(v int) string {
		if v < 2 {
			return []string{"ada", "BRIGHT"}[v]
		}
		return fmt.Sprint("n", v)
	}
	rng, lines := rand.New(rand.NewPCG(1, 2)), map[string][]string{
		"links.csv": {"source,target"}, "known.csv": {"node,label"}, "labels.csv": {"node,label"},
		"people.csv": {"id,about,department,year,citations"}, "scopus.csv": {"Title,Authors"},
		"savedrecs.txt": {"PT\tAU\tTI\tDE\tC1\tCR\tPY\tDI"}, "names.txt": {"label\treplace by", "n2\tn3"},
		"mail.csv": {"from,to,sent,subject"}, "topics.txt": topics, "mesh.graph": {fmt.Sprint(nodes, nodes)},
	}
	add := func(file, format string, args ...any) {
		lines[file] = append(lines[file], fmt.Sprintf(format, args...))
	}
	var links [][]formats.Value
	for v := range nodes {
		topic := v % len(topics)
		for i := range linksEach {
			u := rng.IntN(nodes)
			switch teams := 5 * len(topics); {
			case i > 2:
				u += v%teams - u%teams
			case i > 0:
				u += topic - u%len(topics)
			}
			add("links.csv", "%s,%s", id(v), id(u))
			add("mail.csv", "%s,%s,%d-03-14,%s", id(v), id(u), 2005+i, topics[topic])
			add("scopus.csv", "paper %d.%d,%s; %s", v, i, id(v), id(u))
			links = append(links, []formats.Value{formats.Text(id(v)), formats.Text(id(u))})
		}
		add("people.csv", "%s,%s word%d,floor %d,%d,%d", id(v), topics[topic], rng.IntN(30), rng.IntN(3), 2005+rng.IntN(20), rng.IntN(100))
		near := func() int { return topic + len(topics)*rng.IntN(nodes/len(topics)) }
		add("savedrecs.txt", "J\t%s; %s\tOn %s, part %d\t%[3]s; word%[5]d\tUniv %d, Norway; Univ Kent, England\t10.1/%d; 10.1/%d; 10.1/%d\t%d\t10.1/%[4]d",
			id(v), id(near()), topics[topic], v, near()%40, topic, near(), near(), near(), 2005+v%20)
		add("labels.csv", "%s,%s", id(v), topics[topic])
		add("mesh.graph", "%d %d", (v+nodes-1)%nodes+1, (v+1)%nodes+1)
		if v < nodes/5 {
			add("known.csv", "%s,%s", id(v), topics[topic])
		}
	}

	dir := t.TempDir()
	for name, file := range lines {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.Join(file, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	table := formats.Table{Fields: []formats.Field{formats.TextField("source"), formats.TextField("target")}, Rows: slices.Values(links)}
	if err := formats.Write(t.Context(), filepath.Join(dir, "links.xlsx"), table); err != nil {
		t.Fatal(err)
	}
	shell(t, dir, `
		for folder in data big grown; do
			mkdir $folder; cp links.csv $folder/edges.csv; cp people.csv $folder/nodes.csv; cp known.csv $folder/train.csv
		done
		cp links.csv words.csv
		cp savedrecs.txt papers.csv
		tail -n +2 links.csv | tr , ' ' | gzip > links.txt.gz
		kith fit data -o model.kith
		kith fit data --model gcn --layers 2 --epochs 20 -o two-layers.kith
		kith fit data --model gcn --layers 4 --epochs 20 -o four-layers.kith
		kith export model.kith --embeddings -o points.npy
		kith tune data --lr 0.01,0.1 --epochs 5 -o runs.csv
		kith overlap links.csv -o found.csv --links link-labels.csv
		kith communities model.kith -o names.csv
		cp names.csv communities.csv
		kith partition links.csv -k 2 -o coarse.csv
		cp found.csv fine.csv`)
	return dir
}
