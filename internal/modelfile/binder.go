package modelfile

import "github.com/kith/kith/matrix"

// Binder ties variables to tensors' names, so that one description of a layout
// serves both ways. The zero Binder collects the variables for Write; one from
// File.Binder sets them.
type Binder struct {
	file    *File
	tensors []Tensor
	err     error
}

// Binder sets variables to f's tensors.
func (f *File) Binder() *Binder { return &Binder{file: f} }

// Reading reports whether b sets variables.
func (b *Binder) Reading() bool { return b.file != nil }

// Version is the format that is being read or written.
func (b *Binder) Version() int {
	if b.Reading() {
		return b.file.version
	}
	return Version
}

// Tensors is what b has collected.
func (b *Binder) Tensors() []Tensor { return b.tensors }

// Err is the first tensor that was missing or of the wrong kind.
func (b *Binder) Err() error { return b.err }

// Present tells whether an optional tensor is there: in the file when reading,
// and else as the writer says.
func (b *Binder) Present(name string, written bool) bool {
	if b.Reading() {
		_, written = b.file.entries[name]
	}
	return written
}

// Bind ties a slice to a name.
func Bind[T Element](b *Binder, name string, values *[]T) {
	if !b.Reading() {
		b.tensors = append(b.tensors, Slice(name, *values))
	} else if b.err == nil {
		*values, b.err = Get[T](b.file, name)
	}
}

// BindOptional is Bind for a slice that may be nil.
func BindOptional[T Element](b *Binder, name string, values *[]T) {
	if b.Present(name, *values != nil) {
		Bind(b, name, values)
	}
}

// BindMatrix ties a matrix to a name. Reading sets it to a *matrix.Dense.
func BindMatrix(b *Binder, name string, m *matrix.Rows) {
	if !b.Reading() {
		b.tensors = append(b.tensors, Matrix(name, *m))
	} else if b.err == nil {
		*m, b.err = b.file.Matrix(name)
	}
}
