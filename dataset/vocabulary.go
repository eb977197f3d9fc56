package dataset

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/kith/kith/matrix"
)

// maxVocabulary bounds a network's first layer. The rarest words go first.
const maxVocabulary = 1 << 17

// idfPower softens the inverse document frequency: at full strength a network
// with few seeds learns their rare words by heart.
const idfPower = 0.5

// Vocabulary is the sparse columns that a network learns from.
type Vocabulary struct {
	Names  Strings
	Scales []float32 // from each column's inverse document frequency, or 1
}

func newVocabulary(m *matrix.Sparse, names *Strings, idf bool, keep func(col, nodes int) bool) Vocabulary {
	nodes := make([]int, m.Cols)
	for _, col := range m.Indices {
		nodes[col]++
	}
	var kept []int
	for col, count := range nodes {
		if keep(col, count) {
			kept = append(kept, col)
		}
	}
	if len(kept) > maxVocabulary {
		slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(nodes[b], nodes[a]) })
		kept = kept[:maxVocabulary]
		slices.Sort(kept)
	}
	var v Vocabulary
	for _, col := range kept {
		scale := 1.0
		if idf {
			scale = math.Pow(1+math.Log(float64(1+m.Rows())/float64(1+nodes[col])), idfPower)
		}
		v.Names.Append(names.View(col))
		v.Scales = append(v.Scales, float32(scale))
	}
	return v
}

// sparseBlock is a matrix seen through a vocabulary.
type sparseBlock struct {
	source  *matrix.Sparse
	places  []int32 // of each source column in the vocabulary, or -1
	ordered bool    // whether places keeps the columns' order
	scales  []float32
}

func (v *Vocabulary) block(m *matrix.Sparse, names *Strings) sparseBlock {
	known := make(map[string]int32, v.Names.Len())
	for i := range v.Names.Len() {
		known[v.Names.View(i)] = int32(i) + 1
	}
	b := sparseBlock{source: m, places: make([]int32, m.Cols), ordered: true, scales: v.Scales}
	last := int32(-1)
	for col := range b.places {
		place := known[names.View(col)] - 1
		if b.places[col] = place; place >= 0 {
			b.ordered, last = b.ordered && place > last, place
		}
	}
	return b
}

// joinSparse sets blocks side by side. Each is scaled on its own, to a row sum
// of 1 if plain and else to unit length, so that none swamps another.
func joinSparse(blocks []sparseBlock, plain bool) *matrix.Sparse {
	rows, entries := blocks[0].source.Rows(), 0
	for _, b := range blocks {
		entries += len(b.source.Indices)
	}
	m := &matrix.Sparse{Offsets: make([]int64, rows+1), Indices: make([]int32, 0, entries), Values: make([]float32, 0, entries)}
	for row := range rows {
		m.Cols = 0
		for i := range blocks {
			start := len(m.Values)
			blocks[i].appendRow(m, row)
			normalise(m.Values[start:], plain, len(blocks))
			m.Cols += len(blocks[i].scales)
		}
		m.Offsets[row+1] = int64(len(m.Values))
	}
	return m
}

// appendRow adds a row's known columns to m, numbered from m.Cols.
func (b *sparseBlock) appendRow(m *matrix.Sparse, row int) {
	start := len(m.Values)
	cols, values := b.source.Row(row)
	for i, col := range cols {
		if place := b.places[col]; place >= 0 {
			m.Indices = append(m.Indices, int32(m.Cols)+place)
			m.Values = append(m.Values, max(-largestValue, min(largestValue, values[i]))*b.scales[place])
		}
	}
	if !b.ordered {
		sort.Sort(rowEntries{m.Indices[start:], m.Values[start:]})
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
