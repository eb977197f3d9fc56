package features

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/matrix"
)

// MaxVocabulary bounds a network's first layer. The rarest words go first.
const MaxVocabulary = 1 << 17

// idfPower softens the inverse document frequency: at full strength a network
// with few seeds learns their rare words by heart.
const idfPower = 0.5

// vocabulary is the sparse columns that a network learns from.
type vocabulary struct {
	names  dataset.Strings
	scales []float32 // from each column's inverse document frequency, or 1
}

func newVocabulary(m *matrix.Sparse, names *dataset.Strings, idf bool, keep func(col, nodes int) bool) vocabulary {
	nodes := make([]int, m.Cols)
	for cols := range mapped.Chunks(m.Indices) {
		for _, col := range cols {
			nodes[col]++
		}
	}
	var kept []int
	for col, count := range nodes {
		if keep(col, count) {
			kept = append(kept, col)
		}
	}
	if len(kept) > MaxVocabulary {
		slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(nodes[b], nodes[a]) })
		kept = kept[:MaxVocabulary]
		slices.Sort(kept)
	}
	var v vocabulary
	for _, col := range kept {
		scale := 1.0
		if idf {
			scale = math.Pow(1+math.Log(float64(1+m.Rows())/float64(1+nodes[col])), idfPower)
		}
		v.names.Append(names.View(col))
		v.scales = append(v.scales, float32(scale))
	}
	return v
}

func (v *vocabulary) bind(b *modelfile.Binder, name string) {
	modelfile.BindStrings(b, name, &v.names)
	modelfile.Bind(b, name+".scales", &v.scales)
}

func (v *vocabulary) valid() bool { return v.names.Valid() && len(v.scales) == v.names.Len() }

// sparseBlock is a matrix seen through a vocabulary.
type sparseBlock struct {
	source  *matrix.Sparse
	places  []int32 // of each source column in the vocabulary, or -1
	ordered bool    // whether places keeps the columns' order
	scales  []float32
}

func (v *vocabulary) block(m *matrix.Sparse, names *dataset.Strings) sparseBlock {
	known := dataset.NewIndex(v.names)
	b := sparseBlock{source: m, places: make([]int32, m.Cols), ordered: true, scales: v.scales}
	last := int32(-1)
	for col := range b.places {
		place, _ := known.Find(names.View(col))
		if b.places[col] = place; place >= 0 {
			b.ordered, last = b.ordered && place > last, place
		}
	}
	return b
}

// joinSparse sets blocks side by side. Each is scaled on its own, to a row sum
// of 1 if plain and else to unit length, so that none swamps another.
func joinSparse(blocks []sparseBlock, plain bool) (*matrix.Sparse, error) {
	var space *scratch.Space
	rows, cols, entries := blocks[0].source.Rows(), 0, 0
	for _, b := range blocks {
		cols, entries = cols+len(b.scales), entries+len(b.source.Indices)
		space = cmp.Or(space, scratch.SpaceOf(b.source.Indices))
	}
	w := scratch.NewSparseWriter(space, rows, cols, entries)
	var joined rowEntries
	for row := range rows {
		joined.cols, joined.values = joined.cols[:0], joined.values[:0]
		first := 0
		for i := range blocks {
			start := len(joined.values)
			blocks[i].appendRow(&joined, row, first)
			normalise(joined.values[start:], plain, len(blocks))
			first += len(blocks[i].scales)
		}
		w.Append(joined.cols, joined.values)
	}
	return w.Matrix()
}

// appendRow adds a row's known columns to dst, numbered from first.
func (b *sparseBlock) appendRow(dst *rowEntries, row, first int) {
	start := len(dst.values)
	cols, values := b.source.Row(row)
	for i, col := range cols {
		if place := b.places[col]; place >= 0 {
			dst.cols = append(dst.cols, int32(first)+place)
			dst.values = append(dst.values, max(-largestValue, min(largestValue, values[i]))*b.scales[place])
		}
	}
	scratch.Done(b.source, row, row+1)
	if !b.ordered {
		sort.Sort(rowEntries{dst.cols[start:], dst.values[start:]})
	}
}

// largestValue leaves room in a float32 for the inverse document frequency.
const largestValue = math.MaxFloat32 / 64

func normalise(values []float32, plain bool, blocks int) {
	var sum, squares float64
	for _, v := range values {
		sum += math.Abs(float64(v))
		squares += float64(v) * float64(v)
	}
	norm := math.Sqrt(squares * float64(blocks))
	if plain {
		norm = sum * float64(blocks)
	}
	if norm > 0 {
		scale := 1 / norm
		for i, v := range values {
			values[i] = float32(float64(v) * scale)
		}
	}
}

type rowEntries struct {
	cols   []int32
	values []float32
}

func (r rowEntries) Len() int           { return len(r.cols) }
func (r rowEntries) Less(i, j int) bool { return r.cols[i] < r.cols[j] }
func (r rowEntries) Swap(i, j int) {
	r.cols[i], r.cols[j] = r.cols[j], r.cols[i]
	r.values[i], r.values[j] = r.values[j], r.values[i]
}
