package formats

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
)

// The files of an Open Graph Benchmark folder, as positions in sources.companions.
const (
	ogbCount = iota
	ogbFeatures
	ogbLabels
	ogbTrain // then validation and test
)

// locateOGB recognises a data set's folder, or the raw folder inside it.
func locateOGB(dir string) (sources, bool) {
	find := func(dir, stem string) string {
		for _, name := range []string{stem + ".csv.gz", stem + ".csv"} {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return filepath.Join(dir, name)
			}
		}
		return ""
	}
	for _, raw := range []string{filepath.Join(dir, "raw"), dir} {
		s := sources{graph: find(raw, "edge"), format: "ogb"}
		s.companions = []string{find(raw, "num-node-list"), find(raw, "node-feat"), find(raw, "node-label"), "", "", ""}
		if s.graph == "" || s.companions[ogbCount] == "" {
			continue
		}
		splits := filepath.Join(raw, "..", "split")
		entries, _ := os.ReadDir(splits)
		if at := slices.IndexFunc(entries, os.DirEntry.IsDir); at >= 0 && s.companions[ogbLabels] != "" {
			for i, stem := range []string{"train", "valid", "test"} {
				s.companions[ogbTrain+i] = find(filepath.Join(splits, entries[at].Name()), stem)
			}
		}
		return s, true
	}
	return sources{}, false
}

// eachNumberRow visits the rows of a CSV file without a header; an empty path has none.
func (r *reader) eachNumberRow(path string, visit func(row int, cells []string) error) error {
	if path == "" {
		return nil
	}
	s, err := r.scan(path)
	if err != nil {
		return err
	}
	defer s.Close()
	s.SetSeparator(',')
	return eachRow(s, "#", func(cells []string) error {
		if len(cells) == 1 && cells[0] == "" {
			return nil
		}
		return visit(s.Line()-1, cells)
	})
}

func (r *reader) readOGB(files sources) error {
	if len(files.companions) == 0 {
		return fmt.Errorf("%s is not an Open Graph Benchmark folder, with edge.csv.gz and num-node-list.csv.gz", files.graph)
	}
	info, err := os.Stat(files.graph)
	if err != nil {
		return text.Plain(files.graph, err)
	}
	var n int
	err = r.eachNumberRow(files.companions[ogbCount], func(row int, cells []string) (err error) {
		if row > 0 {
			return errors.New("the data set has many graphs, and kith reads one")
		}
		n, err = parseCount(cells[0])
		return cmp.Or(err, checkClaim(n, int(info.Size()), "nodes"))
	})
	if err != nil {
		return err
	}
	if err := r.addNumbered(files.graph, n, countFrom(0)); err != nil {
		return err
	}
	return r.sideBySide([]func(*reader) error{
		func(r *reader) error { return r.readOGBLinks(files.graph, n) },
		func(r *reader) error { return r.readOGBFeatures(files.companions[ogbFeatures], n) },
		func(r *reader) error { return r.readOGBLabels(files.companions[ogbLabels:], n) },
	})
}

func (r *reader) readOGBLinks(path string, n int) error {
	return r.eachNumberRow(path, func(_ int, cells []string) error {
		if len(cells) != 2 {
			return errors.New("want the numbers of two nodes")
		}
		u, errU := parseNode(cells[0], 0, n)
		v, errV := parseNode(cells[1], 0, n)
		if errU != nil || errV != nil {
			return cmp.Or(errU, errV)
		}
		r.b.Connect(u, v, 0)
		return nil
	})
}

func (r *reader) readOGBFeatures(path string, n int) error {
	if r.Features != "" || r.LinksOnly {
		return nil
	}
	r.b.Features.Reset(path)
	numbers := number.Parser{Mark: '.'}
	var vector []float32
	rows := 0
	err := r.eachNumberRow(path, func(_ int, cells []string) error {
		if rows > 0 && len(cells) != len(vector) {
			return fmt.Errorf("the row has %d values where the first has %d", len(cells), len(vector))
		}
		if rows == n {
			return fmt.Errorf("there are more rows than the %d nodes", n)
		}
		vector = vector[:0]
		for _, cell := range cells {
			x, err := numbers.Parse(cell)
			if err != nil || math.Abs(x) > math.MaxFloat32 {
				return fmt.Errorf("value %s is not a finite number", english.Quote(cell))
			}
			vector = append(vector, float32(x))
		}
		r.b.Features.AddVector(strconv.Itoa(rows), vector)
		rows++
		return nil
	})
	if err == nil && rows > 0 && rows < n {
		err = fmt.Errorf("%s has %d rows for %d nodes", path, rows, n)
	}
	return err
}

// readOGBLabels reads a class for each node, or a 0 or 1 for each of several
// tasks, and then the three lists of nodes that split them.
func (r *reader) readOGBLabels(paths []string, n int) error {
	if paths[0] == "" {
		return nil
	}
	labels := &numberedLabels{id: countFrom(0)}
	err := r.eachNumberRow(paths[0], func(row int, cells []string) error {
		if row >= n {
			return fmt.Errorf("there are more rows than the %d nodes", n)
		}
		for task, cell := range cells {
			if len(cells) == 1 {
				labels.add(row, cell)
			} else if cell == "1" || cell == "1.0" {
				labels.add(row, strconv.Itoa(task))
			}
		}
		return nil
	})
	labels.finish(n, &r.b.Labels)
	for i, into := range []*dataset.Members{&r.b.Train, &r.b.Val, &r.b.Test} {
		if err != nil {
			break
		}
		err = r.eachNumberRow(paths[1+i], func(_ int, cells []string) error {
			v, err := parseNode(cells[0], 0, n)
			if err == nil {
				labels.copyTo(into, int(v))
			}
			return err
		})
	}
	return err
}
