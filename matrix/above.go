package matrix

// Above sets matrices with the same columns one above another, without copying
// them. There must be at least one.
func Above(parts ...Rows) Rows { return above(parts) }

type above []Rows

func (a above) Shape() (rows, cols int) {
	for _, part := range a {
		partRows, partCols := part.Shape()
		rows, cols = rows+partRows, partCols
	}
	return rows, cols
}

func (a above) ReadRows(dst []float32, lo, hi int) error {
	first := 0
	for _, part := range a {
		rows, cols := part.Shape()
		if from, to := max(lo, first), min(hi, first+rows); from < to {
			if err := part.ReadRows(dst[(from-lo)*cols:], from-first, to-first); err != nil {
				return err
			}
		}
		first += rows
	}
	return nil
}
