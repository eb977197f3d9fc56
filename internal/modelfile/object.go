package modelfile

import (
	"io"

	"github.com/kith/kith/internal/base/scratch"
)

// An Object is stored whole: its exported fields as JSON, and the arrays that it binds.
type Object interface{ Bind(*Binder) }

// WriteObject stores o with checksums.
func WriteObject(w io.Writer, o Object) error {
	var b Binder
	o.Bind(&b)
	return Write(w, o, b.Tensors())
}

// ReadObject checks what WriteObject wrote and sets o, whose arrays share its memory.
func ReadObject(contents []byte, o Object) error {
	file, err := Parse(contents)
	if err != nil {
		return err
	}
	if err := file.Verify(scratch.Reader(contents)); err != nil {
		return err
	}
	if err := file.Describe(o); err != nil {
		return err
	}
	b := file.Binder()
	o.Bind(b)
	return b.Err()
}
