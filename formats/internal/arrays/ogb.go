package arrays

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
	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/number"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
)

// The files of an Open Graph Benchmark folder, as positions in sources.companions.
const (
	ogbCount = iota
	ogbFeatures
	ogbLabels
	ogbTrain // then validation and test
)

// LocateOGB recognises a data set's folder, or the raw folder inside it.
func LocateOGB(dir string) (reading.Sources, bool) {
	find := func(dir, stem string) string {
		for _, name := range []string{stem + ".csv.gz", stem + ".csv"} {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return filepath.Join(dir, name)
			}
		}
		return ""
	}
	for _, raw := range []string{filepath.Join(dir, "raw"), dir} {
		s := reading.Sources{Graph: find(raw, "edge"), Format: "ogb"}
		s.Companions = []string{find(raw, "num-node-list"), find(raw, "node-feat"), find(raw, "node-label"), "", "", ""}
		if s.Graph == "" || s.Companions[ogbCount] == "" {
			continue
		}
		splits := filepath.Join(raw, "..", "split")
		entries, _ := os.ReadDir(splits)
		if at := slices.IndexFunc(entries, os.DirEntry.IsDir); at >= 0 && s.Companions[ogbLabels] != "" {
			for i, stem := range []string{"train", "valid", "test"} {
				s.Companions[ogbTrain+i] = find(filepath.Join(splits, entries[at].Name()), stem)
			}
		}
		return s, true
	}
	return reading.Sources{}, false
}

// eachNumberRow visits the rows of a CSV file without a header; an empty path has none.
func eachNumberRow(r *reading.Reader, path string, visit func(row int, cells []string) error) error {
	if path == "" {
		return nil
	}
	s, err := r.Scan(path)
	if err != nil {
		return err
	}
	defer s.Close()
	s.SetSeparator(',')
	return reading.EachCells(s, "#", func(cells []string) error {
		if len(cells) == 1 && cells[0] == "" {
			return nil
		}
		return visit(s.Line()-1, cells)
	})
}

// ReadOGB reads the folder that LocateOGB found.
func ReadOGB(r *reading.Reader, files reading.Sources) error {
	if len(files.Companions) == 0 {
		return fmt.Errorf("%s is not an Open Graph Benchmark folder, with edge.csv.gz and num-node-list.csv.gz", files.Graph)
	}
	info, err := os.Stat(files.Graph)
	if err != nil {
		return text.Plain(files.Graph, err)
	}
	var n int
	err = eachNumberRow(r, files.Companions[ogbCount], func(row int, cells []string) (err error) {
		if row > 0 {
			return errors.New("the data set has many graphs, and kith reads one")
		}
		n, err = reading.ParseCount(cells[0])
		return cmp.Or(err, links.CheckClaim(n, int(info.Size()), "nodes"))
	})
	if err != nil {
		return err
	}
	if err := links.AddNumbered(r, files.Graph, n, links.CountFrom(0)); err != nil {
		return err
	}
	return r.SideBySide([]func(*reading.Reader) error{
		func(r *reading.Reader) error { return readOGBLinks(r, files.Graph, n) },
		func(r *reading.Reader) error { return readOGBFeatures(r, files.Companions[ogbFeatures], n) },
		func(r *reading.Reader) error { return readOGBLabels(r, files.Companions[ogbLabels:], n) },
	})
}

func readOGBLinks(r *reading.Reader, path string, n int) error {
	return eachNumberRow(r, path, func(_ int, cells []string) error {
		if len(cells) != 2 {
			return errors.New("want the numbers of two nodes")
		}
		u, errU := reading.ParseNode(cells[0], 0, n)
		v, errV := reading.ParseNode(cells[1], 0, n)
		if errU != nil || errV != nil {
			return cmp.Or(errU, errV)
		}
		r.Builder.Connect(u, v, 0)
		return nil
	})
}

func readOGBFeatures(r *reading.Reader, path string, n int) error {
	if r.Features != "" || r.LinksOnly {
		return nil
	}
	r.Builder.Features.Reset(path)
	numbers := number.Parser{Mark: '.'}
	var vector []float32
	rows := 0
	err := eachNumberRow(r, path, func(_ int, cells []string) error {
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
		r.Builder.Features.AddVector(strconv.Itoa(rows), vector)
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
func readOGBLabels(r *reading.Reader, paths []string, n int) error {
	if paths[0] == "" {
		return nil
	}
	labels := &numberedLabels{id: links.CountFrom(0)}
	err := eachNumberRow(r, paths[0], func(row int, cells []string) error {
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
	labels.finish(n, &r.Builder.Labels)
	for i, into := range []*dataset.Members{&r.Builder.Train, &r.Builder.Val, &r.Builder.Test} {
		if err != nil {
			break
		}
		err = eachNumberRow(r, paths[1+i], func(_ int, cells []string) error {
			v, err := reading.ParseNode(cells[0], 0, n)
			if err == nil {
				labels.copyTo(into, int(v))
			}
			return err
		})
	}
	return err
}
