package formats

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/npy"
	"github.com/kith/kith/formats/internal/text"
)

// readNPY reads an array of links, or a square matrix.
func (r *reader) readNPY(files sources) error {
	f, err := text.Open(files.graph)
	if err != nil {
		return err
	}
	defer f.Close()
	data, err := io.ReadAll(f)
	if err != nil {
		return text.Plain(f.Name, err)
	}
	a, err := npy.Parse(data)
	if err != nil {
		return text.Plain(f.Name, err)
	}
	if len(a.Shape) == 2 && a.Shape[0] == a.Shape[1] && a.Shape[0] > 2 && !a.IsText() {
		if m := denseEntries(a); a.Shape[0] > 3 || m.isSymmetric() {
			return r.addAdjacency(f.Name, m, countFrom(0))
		}
	}
	w := r.newWeigher()
	defer w.finish(f.Name)
	if err := eachPair(a, func(_, source, target, weight int) error {
		if weight < 0 {
			return w.link(a.Text(source), a.Text(target), "")
		}
		return w.link(a.Text(source), a.Text(target), a.Text(weight))
	}); err != nil {
		return text.Plain(f.Name, err)
	}
	return nil
}

// eachPair visits an array with a link in each row, or in each column as PyTorch
// Geometric has it. It gives the link's number and its elements' positions; that
// of the weight is -1 if there is none.
func eachPair(a *npy.Array, visit func(link, source, target, weight int) error) error {
	if len(a.Shape) != 2 || a.Shape[0] != 2 && a.Shape[1] != 2 && a.Shape[1] != 3 {
		return fmt.Errorf("an array of shape %v is neither a list of links nor a square matrix; give features with --features", a.Shape)
	}
	byColumn := a.Shape[0] == 2 && a.Shape[1] != 2
	links, at := a.Shape[0], a.Index
	if byColumn {
		links, at = a.Shape[1], func(link, end int) int { return a.Index(end, link) }
	}
	for i := range links {
		weight := -1
		if !byColumn && a.Shape[1] == 3 {
			weight = at(i, 2)
		}
		if a.Kind == 'f' && (a.Number(at(i, 0)) != math.Trunc(a.Number(at(i, 0))) || a.Number(at(i, 1)) != math.Trunc(a.Number(at(i, 1)))) {
			return fmt.Errorf("link %d: its ends are not whole numbers; give features with --features", i)
		}
		if err := visit(i, at(i, 0), at(i, 1), weight); err != nil {
			return fmt.Errorf("link %d: %w", i, err)
		}
	}
	return nil
}

func denseEntries(a *npy.Array) *sparseEntries {
	m := &sparseEntries{rows: a.Shape[0], cols: a.Shape[1]}
	for row := 0; row < m.rows && m.cols > 0; row++ {
		for col := range m.cols {
			m.add(int32(row), int32(col), a.Number(a.Index(row, col)))
		}
	}
	return m
}

// archive is an npz file with the arrays that SciPy, PyTorch Geometric or the
// benchmark collections of Shchur and others put there.
type archive struct {
	*npy.Archive
	io.Closer
	name string
}

func openArchive(path string) (*archive, error) {
	f, err := openRandom(path)
	if err != nil {
		return nil, err
	}
	a, err := npy.OpenArchive(f, f.size)
	if err != nil {
		f.Close()
		return nil, text.Plain(text.Name(path), err)
	}
	return &archive{a, f, text.Name(path)}, nil
}

func (a *archive) fail(err error) { a.Err = cmp.Or(a.Err, err) }

// lacks reports what went wrong, or else that there is no array of the kind wanted.
func (a *archive) lacks(what string) error {
	if len(a.Pickled) > 0 {
		a.fail(fmt.Errorf("array %q: %w", a.Pickled[0], npy.ErrPickled))
	}
	a.fail(fmt.Errorf("it has no %s; its arrays are %q", what, a.Names[:min(len(a.Names), 30)]))
	return text.Plain(a.name, a.Err)
}

func (a *archive) numbers(names ...string) *npy.Array {
	array := a.Get(names...)
	if array != nil && array.IsText() {
		a.fail(fmt.Errorf("array %q has strings, not numbers", names[0]))
		return nil
	}
	return array
}

func (a *archive) strings(names ...string) []string {
	var list []string
	if array := a.Get(names...); array != nil {
		for i := range array.Len() {
			list = append(list, array.Text(i))
		}
	}
	return list
}

// sparse reads a matrix in SciPy's CSR, CSC or COO form, from the first of the
// prefixes that has one, or gives nil.
func (a *archive) sparse(prefixes ...string) *sparseEntries {
	at := slices.IndexFunc(prefixes, func(prefix string) bool { return slices.Contains(a.Names, prefix+"shape") })
	if at < 0 {
		return nil
	}
	p := prefixes[at]
	shape, data, format := a.numbers(p+"shape"), a.numbers(p+"data"), strings.Join(a.strings(p+"format"), "")
	starts, rows, cols := a.numbers(p+"indptr"), a.numbers(p+"row"), a.numbers(p+"indices", p+"col")
	if shape == nil || shape.Len() != 2 || data == nil || cols == nil || cols.Len() != data.Len() || format == "bsr" ||
		starts == nil && (rows == nil || rows.Len() != data.Len()) {
		a.fail(errors.New("its sparse matrix is not in CSR, CSC or COO form"))
		return nil
	}
	size := func(i int) int { return int(max(0, min(shape.Number(i), math.MaxInt32))) }
	m := &sparseEntries{rows: size(0), cols: size(1)}
	major := 0
	for i := range data.Len() {
		row, col := 0.0, cols.Number(i)
		if starts == nil {
			row = rows.Number(i)
		} else {
			for major+1 < starts.Len() && starts.Number(major+1) <= float64(i) {
				major++
			}
			if row = float64(major); format == "csc" {
				row, col = col, row
			}
		}
		if !(row >= 0 && row < float64(m.rows) && col >= 0 && col < float64(m.cols)) {
			a.fail(fmt.Errorf("its sparse matrix has an entry at (%v, %v), outside its shape", row, col))
			return nil
		}
		m.add(int32(row), int32(col), data.Number(i))
	}
	return m
}

// links reads a sparse or dense matrix, or a list of pairs of numbers.
func (a *archive) links() *sparseEntries {
	if m := a.sparse("adj_", "adj_matrix.", "adj.", ""); m != nil {
		return m
	}
	if dense := a.numbers("adj", "adj_matrix", "adjacency", "A"); dense != nil && len(dense.Shape) == 2 {
		return denseEntries(dense)
	}
	pairs, weights := a.numbers("edge_index", "edges", "edge_list"), a.numbers("edge_weight", "edge_weights", "weights")
	if pairs == nil {
		return nil
	}
	m := &sparseEntries{}
	a.fail(eachPair(pairs, func(link, source, target, weight int) error {
		u, v, value := pairs.Number(source), pairs.Number(target), 1.0
		if !(min(u, v) >= 0 && max(u, v) < dataset.MaxNodes) {
			return fmt.Errorf("nodes must be numbered from 0 to %d", dataset.MaxNodes-1)
		}
		if weight >= 0 {
			value = pairs.Number(weight)
		} else if weights != nil && link < weights.Len() {
			value = weights.Number(link)
		}
		m.rows = max(m.rows, int(u)+1, int(v)+1)
		m.entries = append(m.entries, entry{int32(u), int32(v), float32(value)})
		return nil
	}))
	if perNode := a.Get(slices.Concat(npzLabels, npzVectors)...); perNode != nil && len(perNode.Shape) > 0 {
		m.rows = max(m.rows, perNode.Shape[0])
	}
	m.cols = m.rows
	return m
}

var (
	npzVectors = []string{"attr_matrix", "x", "X", "features", "node_features", "node_feat", "feat"}
	npzLabels  = []string{"labels", "y", "label", "node_labels", "node_label"}
)

func (r *reader) readNPZ(files sources) error {
	a, err := openArchive(files.graph)
	if err != nil {
		return err
	}
	defer a.Close()
	m := a.links()
	if m == nil || a.Err != nil {
		return a.lacks("sparse matrix, edge_index or adj")
	}
	id := countFrom(0)
	if names := a.strings("node_names", "ids"); len(names) == m.rows {
		id = func(v int) string { return names[v] }
	}
	if err := r.addAdjacency(a.name, m, id); err != nil {
		return err
	}
	if attributes := a.sparse("attr_", "attr_matrix."); attributes != nil {
		err = r.addSparseFeatures(a.name, attributes, a.strings("attr_names"))
	} else if vectors := a.numbers(npzVectors...); vectors != nil {
		err = r.setArray(a.name, vectors)
	}
	if err != nil {
		return err
	}
	if r.addArchiveLabels(a, m.rows, id); a.Err != nil {
		return text.Plain(a.name, a.Err)
	}
	if slices.Sort(a.Pickled); len(a.Pickled) > 0 {
		r.notef("%s: pickled Python objects, which kith never loads, were skipped: %s.", a.name, strings.Join(slices.Compact(a.Pickled), ", "))
	}
	return nil
}

func (r *reader) setArray(name string, vectors *npy.Array) error {
	m, err := vectors.Matrix(name)
	if err != nil {
		return err
	}
	return r.setVectors(name, m)
}

// addArchiveLabels reads a class for each node or a matrix of memberships, and
// masks or lists that split them.
func (r *reader) addArchiveLabels(a *archive, n int, id func(int) string) {
	names, labels := a.strings("class_names"), make([][]string, n)
	add := func(v int, label string) {
		if class, err := strconv.Atoi(label); err == nil && class >= 0 && class < len(names) {
			label = names[class]
		}
		if label != "-1" {
			labels[v] = append(labels[v], label)
			r.b.Labels.Add(id(v), label)
		}
	}
	memberships := a.sparse("labels_", "labels.")
	if classes := a.Get(npzLabels...); classes != nil && classes.Len() == n {
		for v := range n {
			add(v, classes.Text(v))
		}
	} else if classes != nil && len(classes.Shape) == 2 && !classes.IsText() {
		memberships = denseEntries(classes)
	} else if classes != nil {
		a.fail(fmt.Errorf("it has %d labels for %d nodes", classes.Len(), n))
	}
	if memberships != nil && memberships.rows != n {
		a.fail(fmt.Errorf("it has %d rows of labels for %d nodes", memberships.rows, n))
	} else if memberships != nil {
		for _, e := range memberships.entries {
			add(int(e.row), strconv.Itoa(int(e.col)))
		}
	}
	for name, into := range map[string]*dataset.Members{"train": &r.b.Train, "val": &r.b.Val, "test": &r.b.Test} {
		split := a.numbers(name+"_mask", name+"_idx", "idx_"+name)
		for i := 0; split != nil && len(split.Shape) == 1 && i < split.Len(); i++ {
			v := int(split.Number(i))
			if slices.Contains(a.Names, name+"_mask") {
				v = v*(i+1) - 1
			}
			if v >= 0 && v < n {
				addLabels(into, id(v), labels[v])
			}
		}
	}
}

// readFeatureArchive is readFeatureMatrix for an npz file.
func (r *reader) readFeatureArchive(path string) (*sparseEntries, error) {
	a, err := openArchive(path)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	if m := a.sparse("attr_", "attr_matrix.", ""); m != nil {
		return m, nil
	}
	names := npzVectors
	if len(a.Names) == 1 {
		names = a.Names
	}
	if vectors := a.numbers(names...); vectors != nil {
		return nil, r.setArray(a.name, vectors)
	}
	return nil, a.lacks("sparse matrix, and no array named x or features")
}
