package reading

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kith/kith/internal/reading/codec"
	"github.com/kith/kith/internal/reading/table"
	"github.com/kith/kith/internal/reading/text"
)

// frame is a table with typed columns, in one file or in a folder of parts, as
// Spark, Dask and DuckDB write it.
type frame struct {
	*Reader
	codec   codec.Codec
	path    string
	parts   []string
	columns []codec.Column // those of any part
}

// RowNumbers is the title of an index that has no name and only counts the
// rows. It may hold the ids, but is no attribute.
const RowNumbers = "Unnamed: 0 (pandas' index)"

func (r *Reader) openFrame(path string, c codec.Codec, kind TableKind) (*table.Table, error) {
	f := &frame{Reader: r, codec: c, path: path, parts: []string{path}}
	if isFolder(path) {
		if f.parts = partsOf(path); len(f.parts) == 0 {
			return nil, fmt.Errorf("%s is a folder with no Parquet files in it", path)
		}
	}
	if err := f.findColumns(); err != nil {
		return nil, err
	}
	f.placeIndex(kind)
	kind.Header, kind.NoHeader = true, false
	vectors := f.takeVectors(kind)
	t, err := table.Open(text.Name(path), &sheetRows{&frameRows{frame: f}, r.Ctx, text.Name(path), func() {}}, kind.Options)
	if err == nil {
		t.Vectors = vectors
	}
	return t, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// partsOf lists the Parquet files under a folder, but for the writers' own
// bookkeeping, which starts with _ or a dot.
func partsOf(dir string) (parts []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.ContainsAny(filepath.Base(name)[:1], "_.") && !strings.Contains(name, "="); {
		case err != nil || !hidden && !entry.IsDir() && (Suffix(name) == "parquet" || Suffix(name) == "pq"):
			parts = append(parts, filepath.Join(dir, name)) // opening it reports the error
		case hidden && entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
	return parts
}

var partName = regexp.MustCompile(`(?i)^([_.]|part[-._]|data_\d|[0-9a-f-]{8,}[-_.]|\d+[-_.]|[^=]+=)`)

// IsPartFolder reports whether path is a folder that holds one Parquet table,
// by its own name or by those of its entries.
func IsPartFolder(path string) bool {
	if !isFolder(path) {
		return false
	}
	entries, _ := os.ReadDir(path)
	foreign := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !partName.MatchString(e.Name()) })
	return (!foreign || Suffix(path) == "parquet") && len(partsOf(path)) > 0
}

// partitions are the columns that a part's folders stand for, as team=red does.
func (f *frame) partitions(part string) (names, values []string) {
	below, _ := filepath.Rel(f.path, filepath.Dir(part))
	for folder := range strings.SplitSeq(filepath.ToSlash(below), "/") {
		if name, value, found := strings.Cut(folder, "="); found {
			if plain, err := url.PathUnescape(value); err == nil {
				value = plain
			}
			names, values = append(names, name), append(values, strings.TrimPrefix(value, "__HIVE_DEFAULT_PARTITION__"))
		}
	}
	return names, values
}

func (f *frame) findColumns() error {
	known := map[string]int{}
	for _, part := range f.parts {
		opened, file, err := openTyped(f.Reader, part, f.codec.OpenFrame)
		if err != nil {
			return err
		}
		columns := opened.Columns()
		file.Close()
		names, _ := f.partitions(part)
		for _, name := range names {
			columns = append(columns, codec.Column{Name: name, Field: name})
		}
		for _, c := range columns {
			if at, seen := known[c.Field]; seen {
				f.columns[at].Length = max(f.columns[at].Length, c.Length)
			} else {
				known[c.Field], f.columns = len(f.columns), append(f.columns, c)
			}
		}
	}
	if len(f.columns) == 0 {
		return fmt.Errorf("%s has no columns", f.path)
	}
	return nil
}

// placeIndex keeps an index of numbers without a name only where it may hold
// the ids: elsewhere it is what is left of the rows' places.
func (f *frame) placeIndex(kind TableKind) {
	index := &f.columns[0]
	if !index.Index || index.Name != "" || len(f.columns) == 1 {
		return
	}
	if !index.Whole {
		index.Name = "index"
		return
	}
	first, has := f.columns[1], func(keys []string) bool {
		return slices.ContainsFunc(f.columns, func(c codec.Column) bool { return slices.Contains(keys, table.Key(c.Name)) })
	}
	var wanted bool
	switch key := table.Key(first.Name); {
	case kind.is(LinkTable) || has(NodeKeys) || index.Counted && len(f.parts) > 1:
	case kind.is(NodeRows) || len(f.columns) == 2:
		wanted = true
	case kind.is(FeatureTable):
		wanted = first.Numeric && (!first.Whole || !isThing(key) && !strings.HasSuffix(key, "id")) && !has(FeatureKeys)
	}
	if index.Name = RowNumbers; !wanted {
		f.columns = f.columns[1:]
	}
}

// frameRows gives the names of the columns, then the rows of each part.
type frameRows struct {
	*frame
	opened int // parts
	rows   table.Rows
	file   io.Closer
	fixed  map[int]string // the cells that all rows of this part share
	line   int
}

func (p *frameRows) Line() int { return p.line }

func (p *frameRows) ReadRow() ([]string, error) {
	if p.line++; p.line == 1 {
		var header []string
		for _, c := range p.columns {
			header = append(header, c.Name)
		}
		return header, nil
	}
	for {
		if p.rows != nil {
			row, err := p.rows.ReadRow()
			if err == nil && len(p.fixed) > 0 {
				for c, cell := range p.fixed {
					row[c] = cell
				}
			}
			if !errors.Is(err, io.EOF) {
				return row, err
			}
		}
		if err := p.nextPart(); err != nil {
			return nil, err
		}
	}
}

func (p *frameRows) nextPart() error {
	if p.Close(); p.opened == len(p.parts) {
		return io.EOF
	}
	part := p.parts[p.opened]
	opened, file, err := openTyped(p.Reader, part, p.codec.OpenFrame)
	if err != nil {
		return err
	}
	p.opened, p.rows, p.file, p.fixed = p.opened+1, opened.Read(p.columns), file, map[int]string{}
	names, values := p.partitions(part)
	for c, column := range p.columns {
		if at := slices.Index(names, column.Field); at >= 0 {
			p.fixed[c] = values[at]
		} else if column.Field == vectorMark {
			p.fixed[c] = vectorMark
		}
	}
	return nil
}

func (p *frameRows) Close() (err error) {
	if p.rows != nil {
		err, p.rows = errors.Join(p.rows.Close(), p.file.Close()), nil
	}
	return err
}
