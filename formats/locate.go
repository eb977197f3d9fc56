package formats

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/arrays"
	"github.com/kith/kith/formats/internal/graphs"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
)

func locate(path string, o Options) (reading.Sources, error) {
	s := reading.Sources{Graph: path}
	if path != Stdin {
		info, err := os.Stat(path)
		if err != nil {
			return s, text.Plain(path, err)
		}
		if info.IsDir() && !reading.IsPartFolder(path) {
			if s, err = locateInFolder(path, o); err != nil {
				return s, err
			}
		}
	}
	if strings.HasSuffix(strings.ToLower(s.Graph), graphs.PubmedNodes) {
		s.Format = "content"
	}
	s.Format = cmp.Or(strings.ToLower(strings.TrimPrefix(o.Format, ".")), s.Format, reading.TableFormat(s.Graph))
	if s.Format == "content" {
		s.Companions = []string{graphs.CitationsOf(s.Graph)}
	}
	if o.Format != "" && !isReadable(s.Format) {
		return s, fmt.Errorf("--format %q is unknown; kith reads %s", o.Format, strings.Join(readableExtensions(), ", "))
	}
	for _, path := range o.More {
		other, err := locate(path, Options{Encoding: o.Encoding, Members: o.Members, Thesaurus: o.Thesaurus})
		if err != nil {
			return s, err
		}
		s.More, s.Skipped = slices.Concat(s.More, []string{other.Graph}, other.More), append(s.Skipped, other.Skipped...)
	}
	s.Nodes = cmp.Or(o.Nodes, s.Nodes)
	if o.Features != "" {
		s.Features, s.Vectors = o.Features, ""
		if isMatrix(o.Features) {
			s.Features, s.Vectors = "", o.Features
		}
	}
	if s.Members[1] = cmp.Or(o.Seeds, s.Members[1]); o.Seeds == None {
		s.Members[1] = ""
	}
	fromStdin := slices.DeleteFunc(append([]string{path, o.Nodes, o.Features, o.Seeds, o.Thesaurus}, o.More...), func(path string) bool { return path != Stdin })
	if len(fromStdin) > 1 {
		return s, errors.New("only one file can come from stdin")
	}
	return s, nil
}

func isMatrix(path string) bool {
	return slices.Contains([]string{"npy", "npz", "mtx"}, reading.Suffix(path))
}

func locateInFolder(dir string, o Options) (reading.Sources, error) {
	s, isOGB := arrays.LocateOGB(dir)
	if isOGB {
		return s, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return s, text.Plain(dir, err)
	}
	var names []string
	for _, entry := range entries {
		// Editors and spreadsheets leave hidden lock files beside the real ones.
		if name := entry.Name(); name[0] != '.' && name[0] != '~' && (isReadable(reading.Suffix(name)) || entry.IsDir() && reading.IsPartFolder(filepath.Join(dir, name))) {
			names = append(names, name)
		}
	}
	choose := func(into *string, match func(name string) bool) {
		found := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !match(name) })
		if len(found) > 1 && *into == "" && err == nil {
			err = fmt.Errorf("%s has both %s and %s; remove one, or name the files to read", dir, found[0], found[1])
		}
		if len(found) > 0 && *into == "" {
			*into = filepath.Join(dir, found[0])
		}
	}
	called := func(stems ...string) func(string) bool {
		return func(name string) bool {
			stem, _ := reading.SplitName(name)
			return slices.Contains(stems, stem)
		}
	}
	endsIn := func(word string) func(string) bool { // as in Gephi's "name [Edges].csv"
		return func(name string) bool {
			stem, _ := reading.SplitName(name)
			before, ok := strings.CutSuffix(strings.TrimSuffix(stem, "]"), word)
			return ok && strings.TrimRight(before, "-_. [") != before
		}
	}
	choose(&s.Graph, called("edges"))
	choose(&s.Graph, called("relationships", "create_final_relationships")) // as GraphRAG names them
	choose(&s.Graph, called("links", "edgelist", "graph"))
	if s.Nodes = o.Nodes; s.Graph == "" {
		choose(&s.Graph, endsIn("edges"))
		choose(&s.Nodes, called("nodes"))
		choose(&s.Nodes, endsIn("nodes"))
	}
	choose(&s.Nodes, called("nodes"))
	choose(&s.Nodes, called("entities", "create_final_entities"))
	if o.Features == "" {
		choose(&s.Features, func(name string) bool { return called("features")(name) && !isMatrix(name) })
		choose(&s.Vectors, func(name string) bool { return called("features")(name) && isMatrix(name) })
	}
	s.Members[1] = o.Seeds
	for i, stem := range []string{"labels", "train", "val", "test"} {
		choose(&s.Members[i], func(name string) bool { return called(stem)(name) && !isMatrix(name) })
		choose(&s.Members[i], called(stem))
	}
	choose(&s.Graph, func(name string) bool {
		return reading.Suffix(name) == "content" || strings.HasSuffix(strings.ToLower(name), graphs.PubmedNodes)
	})
	if s.Graph == "" {
		findExports(&s, dir, names, o)
	}
	choose(&s.Graph, func(name string) bool {
		return textFormats[reading.Suffix(name)] != nil && !slices.Contains(s.All(), filepath.Join(dir, name))
	})
	if s.Graph == "" && err == nil {
		err = fmt.Errorf("%s has no file of links, such as edges.csv, and no export; name the file to read", dir)
	}
	return s, err
}
