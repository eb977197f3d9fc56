package formats

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/text"
)

func locate(path string, o Options) (sources, error) {
	s := sources{graph: path}
	if path != Stdin {
		info, err := os.Stat(path)
		if err != nil {
			return s, text.Plain(path, err)
		}
		if info.IsDir() && !isPartFolder(path) {
			if s, err = locateInFolder(path, o); err != nil {
				return s, err
			}
		}
	}
	if strings.HasSuffix(strings.ToLower(s.graph), pubmedNodes) {
		s.format = "content"
	}
	s.format = cmp.Or(strings.ToLower(strings.TrimPrefix(o.Format, ".")), s.format, tableFormat(s.graph))
	if s.format == "content" {
		s.companions = []string{citationsOf(s.graph)}
	}
	if o.Format != "" && !isReadable(s.format) {
		return s, fmt.Errorf("--format %q is unknown; kith reads %s", o.Format, strings.Join(readableExtensions(), ", "))
	}
	for _, path := range o.More {
		other, err := locate(path, Options{Encoding: o.Encoding, Members: o.Members, Thesaurus: o.Thesaurus})
		if err != nil {
			return s, err
		}
		s.more, s.skipped = slices.Concat(s.more, []string{other.graph}, other.more), append(s.skipped, other.skipped...)
	}
	s.nodes = cmp.Or(o.Nodes, s.nodes)
	if o.Features != "" {
		s.features, s.vectors = o.Features, ""
		if isMatrix(o.Features) {
			s.features, s.vectors = "", o.Features
		}
	}
	if s.members[1] = cmp.Or(o.Seeds, s.members[1]); o.Seeds == None {
		s.members[1] = ""
	}
	fromStdin := slices.DeleteFunc(append([]string{path, o.Nodes, o.Features, o.Seeds, o.Thesaurus}, o.More...), func(path string) bool { return path != Stdin })
	if len(fromStdin) > 1 {
		return s, errors.New("only one file can come from stdin")
	}
	return s, nil
}

func isMatrix(path string) bool {
	return slices.Contains([]string{"npy", "npz", "mtx"}, extension(path))
}

func locateInFolder(dir string, o Options) (sources, error) {
	s, isOGB := locateOGB(dir)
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
		if name := entry.Name(); name[0] != '.' && name[0] != '~' && (isReadable(extension(name)) || entry.IsDir() && isPartFolder(filepath.Join(dir, name))) {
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
			stem, _ := split(name)
			return slices.Contains(stems, stem)
		}
	}
	endsIn := func(word string) func(string) bool { // as in Gephi's "name [Edges].csv"
		return func(name string) bool {
			stem, _ := split(name)
			before, ok := strings.CutSuffix(strings.TrimSuffix(stem, "]"), word)
			return ok && strings.TrimRight(before, "-_. [") != before
		}
	}
	choose(&s.graph, called("edges"))
	choose(&s.graph, called("relationships", "create_final_relationships")) // as GraphRAG names them
	choose(&s.graph, called("links", "edgelist", "graph"))
	if s.nodes = o.Nodes; s.graph == "" {
		choose(&s.graph, endsIn("edges"))
		choose(&s.nodes, called("nodes"))
		choose(&s.nodes, endsIn("nodes"))
	}
	choose(&s.nodes, called("nodes"))
	choose(&s.nodes, called("entities", "create_final_entities"))
	if o.Features == "" {
		choose(&s.features, func(name string) bool { return called("features")(name) && !isMatrix(name) })
		choose(&s.vectors, func(name string) bool { return called("features")(name) && isMatrix(name) })
	}
	s.members[1] = o.Seeds
	for i, stem := range []string{"labels", "train", "val", "test"} {
		choose(&s.members[i], func(name string) bool { return called(stem)(name) && !isMatrix(name) })
		choose(&s.members[i], called(stem))
	}
	choose(&s.graph, func(name string) bool {
		return extension(name) == "content" || strings.HasSuffix(strings.ToLower(name), pubmedNodes)
	})
	if s.graph == "" {
		findExports(&s, dir, names, o)
	}
	choose(&s.graph, func(name string) bool {
		return textFormats[extension(name)] != nil && !slices.Contains(s.all(), filepath.Join(dir, name))
	})
	if s.graph == "" && err == nil {
		err = fmt.Errorf("%s has no file of links, such as edges.csv, and no export; name the file to read", dir)
	}
	return s, err
}
