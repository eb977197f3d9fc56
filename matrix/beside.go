package matrix

import "slices"

// Beside sets matrices with the same rows side by side, without copying them.
// It passes over nil ones, and is nil if there are no others.
func Beside(parts ...Rows) Rows {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part Rows) bool { return part == nil })
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return beside(parts)
}

type beside []Rows

func (b beside) Shape() (rows, cols int) {
	for _, part := range b {
		partRows, partCols := part.Shape()
		rows, cols = partRows, cols+partCols
	}
	return rows, cols
}

func (b beside) ReadRows(dst []float32, lo, hi int) error {
	_, width := b.Shape()
	first := 0
	for _, part := range b {
		_, cols := part.Shape()
		block := NewDense(hi-lo, cols)
		if err := part.ReadRows(block.Data, lo, hi); err != nil {
			return err
		}
		for row := range block.Rows {
			copy(dst[row*width+first:], block.Row(row))
		}
		first += cols
	}
	return nil
}
