// Command gen writes the demo's sample into a folder, from the output of
// `apt-cache dumpavail` on its standard input.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/kith/kith/graph"
)

const (
	seedsPerSection = 10
	// A library with few users says that they do related work; libc says nothing.
	mostSharers = 6
	// Smaller components are mostly one program and its data files.
	smallestComponent = 10
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: apt-cache dumpavail | gen FOLDER")
	}
	apps, err := readApplications(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	apps = connected(apps)
	for name, rows := range tables(apps) {
		if err := write(filepath.Join(os.Args[1], name), rows); err != nil {
			log.Fatal(err)
		}
	}
}

func write(path string, rows [][]string) error {
	var text bytes.Buffer
	var err error
	if filepath.Ext(path) == ".gz" {
		packed := gzip.NewWriter(&text)
		err = errors.Join(csv.NewWriter(packed).WriteAll(rows), packed.Close())
	} else {
		err = csv.NewWriter(&text).WriteAll(rows)
	}
	return errors.Join(err, os.WriteFile(path, text.Bytes(), 0o666))
}

func link(apps []application) *graph.Graph {
	users := map[string][]int32{}
	for v, app := range apps {
		for _, name := range app.needs {
			users[name] = append(users[name], int32(v))
		}
	}
	var links graph.Builder
	for v, app := range apps {
		for _, u := range users[app.name] {
			links.Add(int32(v), u)
		}
		delete(users, app.name)
	}
	for _, sharers := range users {
		if len(sharers) > mostSharers {
			continue
		}
		for i, v := range sharers {
			for _, u := range sharers[:i] {
				links.Add(v, u)
			}
		}
	}
	g, _ := links.Build(len(apps), 1)
	return g
}

func connected(apps []application) []application {
	component, count := link(apps).Components()
	sizes := make([]int, count)
	for _, c := range component {
		sizes[c]++
	}
	var kept []application
	for v, app := range apps {
		if sizes[component[v]] >= smallestComponent {
			kept = append(kept, app)
		}
	}
	return kept
}

func tables(apps []application) map[string][][]string {
	nodes, edges := [][]string{{"id", "keywords"}}, [][]string{{"source", "target"}}
	labels, train := [][]string{{"node", "label"}}, [][]string{{"node", "label"}}
	for _, app := range apps {
		nodes = append(nodes, []string{app.name, strings.Join(app.keywords, "; ")})
		labels = append(labels, []string{app.name, app.section})
	}
	for l := range link(apps).All() {
		edges = append(edges, []string{apps[l.Source].name, apps[l.Target].name})
	}
	seeds := map[string]int{}
	for _, v := range rand.New(rand.NewPCG(1, 1)).Perm(len(apps)) {
		if seeds[apps[v].section]++; seeds[apps[v].section] <= seedsPerSection {
			train = append(train, labels[1+v])
		}
	}
	return map[string][][]string{"nodes.csv": nodes, "edges.csv.gz": edges, "labels.csv": labels, "train.csv": train}
}
