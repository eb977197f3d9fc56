package table

import "context"

// Vectors are the columns of a typed table that hold lists of numbers. Their
// cells in the table's rows are only a mark.
type Vectors struct {
	Columns []int
	Names   []string // of those that Each reads
	Each    func(ctx context.Context, visit func(row int, vector []float32)) error
}
