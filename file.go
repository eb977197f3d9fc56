package kith

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/kith/kith/community"
	"github.com/kith/kith/internal/base/atomicfile"
	"github.com/kith/kith/internal/modelfile"
)

// The reasons for which Open and Load refuse a file.
var (
	ErrNotAModel = modelfile.ErrNotAModel
	ErrDamaged   = modelfile.ErrDamaged
	ErrTooNew    = modelfile.ErrTooNew
)

// Save writes the model as one file that needs no other. Any earlier file at
// path stays whole until the new one is complete.
func (m *Model) Save(ctx context.Context, path string) error {
	return m.View(func(*Contents) error {
		if m.recipe == nil {
			return ErrUntrained
		}
		return atomicfile.Write(ctx, path, func(w io.Writer) error { return m.encode(w, m.bindAll) })
	})
}

// Open maps a saved model into memory, after checking every byte of it. While
// it is open the file may be replaced, as Save does, but not written into. Windows
// lets nobody replace it until Close.
func Open(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	container, err := modelfile.Open(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	m, err := decode(container, file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), container.Close())
	}
	m.resources = append(m.resources, container)
	return m, nil
}

// Load is Open for a model's bytes, such as those of an embedded file. The
// model keeps using them, so they must not change.
func Load(contents []byte) (*Model, error) {
	container, err := modelfile.Parse(contents)
	if err != nil {
		return nil, err
	}
	return decode(container, bytes.NewReader(contents))
}

func (m *Model) encode(w io.Writer, bind func(*modelfile.Binder, *description)) error {
	var binder modelfile.Binder
	d, err := m.describe()
	if err != nil {
		return err
	}
	bind(&binder, d)
	return modelfile.Write(w, d, binder.Tensors())
}

func decode(container *modelfile.File, source io.ReaderAt) (*Model, error) {
	// Both passes read the whole file and neither needs the other.
	verified := make(chan error)
	go func() { verified <- container.Verify(source) }()
	m, err := assemble(container)
	if checksumErr := <-verified; checksumErr != nil {
		return nil, checksumErr
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return m, nil
}

func assemble(container *modelfile.File) (*Model, error) {
	m := &Model{}
	if err := m.bindFrom(container, m.bindAll); err != nil {
		return nil, err
	}
	if err := m.validate(); err != nil {
		return nil, err
	}
	m.contents.Data, _ = m.contents.Data.Choose(nil, nil) // format 1 has its ignored columns among the others
	if c := &m.contents; c.Tree == nil {                  // format 1 has one level
		c.Tree, c.Summary.Levels = community.FromCover(c.Communities, c.Confidence), 1
	}
	m.contents.Tree.Measure()
	return m, m.start()
}

func (m *Model) bindFrom(container *modelfile.File, bind func(*modelfile.Binder, *description)) error {
	var d description
	if err := container.Describe(&d); err != nil {
		return err
	}
	binder := container.Binder()
	if binder.Version() == 1 {
		if err := upgradeDescription(container, &d); err != nil {
			return err
		}
	}
	if err := m.adopt(&d); err != nil {
		return err
	}
	bind(binder, &d)
	return binder.Err()
}

// copyLearning is a model with m's encoder, recipe and summary, in memory of its own.
func (m *Model) copyLearning() (*Model, error) {
	var packed bytes.Buffer
	if err := m.encode(&packed, m.bindLearning); err != nil {
		return nil, err
	}
	container, err := modelfile.Parse(packed.Bytes())
	if err != nil {
		return nil, err
	}
	next := &Model{}
	return next, next.bindFrom(container, next.bindLearning)
}
