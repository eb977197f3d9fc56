package memory

import (
	"errors"
	"io"
	"runtime/debug"

	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// Budget gives a job's steps room, and owns the files that stand in for memory.
// The zero value has no limit.
type Budget struct {
	limit, kept int64
	tight       bool
	dir         string
	files       []io.Closer
}

// Budget is for following p under a limit, with files in dir.
func (p *Plan) Budget(limit int64, dir string) *Budget {
	return &Budget{limit: limit, kept: Sum(p.kept...)(limit), tight: !p.Fits(limit / 2), dir: dir}
}

// FitsTwoSteps reports whether any two of the plan's steps may run at once.
func (b *Budget) FitsTwoSteps() bool { return !b.tight }

// Spare is all that a step may take for itself, or 0 if there is no limit.
func (b *Budget) Spare() int64 {
	if b.limit == 0 {
		return 0
	}
	return max(1, usable(b.limit)-b.kept)
}

// Store is a matrix in memory or in a file. Its rows must be written before they are read.
type Store interface {
	matrix.Rows
	WriteRows(lo int, block *matrix.Dense) error
}

// Matrix is in the heap if it is a small part of the limit. Otherwise it is in
// a file, until b is closed or matrix.Close is called on it.
func (b *Budget) Matrix(rows, cols int) Store {
	if b.limit == 0 || Floats(rows, cols)(b.limit) <= mostMatrixBytes(b.limit) {
		return matrix.NewDense(rows, cols)
	}
	return b.File(rows, cols)
}

// File is a matrix in a file that lasts until b is closed.
func (b *Budget) File(rows, cols int) *scratch.Matrix {
	m := scratch.NewMatrix(b.dir, rows, cols)
	b.files = append(b.files, m)
	return m
}

// FreeGarbage comes between steps, and acts where memory is tight: the collector
// would wait until the next step had made its large arrays.
func (b *Budget) FreeGarbage() {
	if b.limit > 0 && b.kept > b.limit/16 {
		debug.FreeOSMemory()
	}
}

// Close removes the files.
func (b *Budget) Close() (err error) {
	for _, file := range b.files {
		err = errors.Join(err, file.Close())
	}
	b.files = nil
	return err
}
