package arrays

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/npy"
	"github.com/kith/kith/internal/reading/text"
)

// archive is an npz file with the arrays that SciPy, PyTorch Geometric or the
// benchmark collections of Shchur and others put there.
type archive struct {
	*npy.Archive
	io.Closer
	name string
	r    *reading.Reader
}

func openArchive(r *reading.Reader, path string) (*archive, error) {
	f, err := r.OpenRandom(path)
	if err != nil {
		return nil, err
	}
	a, err := npy.OpenArchive(f, f.Size, r.Space)
	if err != nil {
		f.Close()
		return nil, text.Plain(text.Name(path), err)
	}
	return &archive{a, f, text.Name(path), r}, nil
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
func (a *archive) sparse(prefixes ...string) *links.Matrix {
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
	m := links.NewMatrix(a.r, size(0), size(1))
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
		if !(row >= 0 && row < float64(m.Rows) && col >= 0 && col < float64(m.Cols)) {
			a.fail(fmt.Errorf("its sparse matrix has an entry at (%v, %v), outside its shape", row, col))
			return nil
		}
		m.Add(int32(row), int32(col), data.Number(i))
	}
	return m
}

// links reads a sparse or dense matrix, or a list of pairs of numbers.
func (a *archive) links() *links.Matrix {
	if m := a.sparse("adj_", "adj_matrix.", "adj.", ""); m != nil {
		return m
	}
	if dense := a.numbers("adj", "adj_matrix", "adjacency", "A"); dense != nil && len(dense.Shape) == 2 {
		return denseEntries(a.r, dense)
	}
	pairs, weights := a.numbers("edge_index", "edges", "edge_list"), a.numbers("edge_weight", "edge_weights", "weights")
	if pairs == nil {
		return nil
	}
	if weights != nil && !slices.Contains(pairs.Shape, weights.Len()) {
		a.fail(fmt.Errorf("it has %d weights for links of the shape %v", weights.Len(), pairs.Shape))
	}
	m := links.NewMatrix(a.r, a.Rows(slices.Concat(npzLabels, npzVectors, []string{"node_names", "ids"})...), 0)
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
		m.Rows = max(m.Rows, int(u)+1, int(v)+1)
		if m.Add(int32(u), int32(v), value); value == 0 {
			m.Keep(int32(u), int32(v), 0) // a listed link, unlike a matrix's zero
		}
		return nil
	}))
	m.Cols = m.Rows
	return m
}
