package shard

import (
	"context"
	"fmt"
	"io"

	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/modelfile"
)

// Store is the storage that the machines of one fit share. Each key is written
// whole or not at all, and writing it again gives the same bytes.
type Store interface {
	Put(ctx context.Context, key string, write func(io.Writer) error) error
	// Get fails with fs.ErrNotExist if there is no such object.
	Get(ctx context.Context, key string, read func(r io.Reader, size int64) error) error
	// Remove deletes the objects below a folder, if there are any.
	Remove(ctx context.Context, folder string) error
}

// An object is something kept in a Store: its exported fields as JSON, and the
// arrays that it binds.
type object interface{ bind(*modelfile.Binder) }

func put(ctx context.Context, store Store, key string, o object) error {
	var b modelfile.Binder
	o.bind(&b)
	return store.Put(ctx, key, func(w io.Writer) error { return modelfile.Write(w, o, b.Tensors()) })
}

func get(ctx context.Context, store Store, key string, o object) error {
	return read(ctx, store, key, nil, func(contents []byte) error { return decode(contents, o) })
}

// read fetches an object into the heap or, if it is large for a space, into a mapped file.
func read(ctx context.Context, store Store, key string, space *scratch.Space, decode func([]byte) error) error {
	var contents []byte
	err := store.Get(ctx, key, func(r io.Reader, size int64) (err error) {
		if space != nil {
			contents, err = scratch.ReadAll(space, r)
			return err
		}
		contents = make([]byte, size)
		_, err = io.ReadFull(r, contents)
		return err
	})
	if err != nil {
		return err
	}
	if err := decode(contents); err != nil {
		return fmt.Errorf("%s in the store: %w", key, err)
	}
	return nil
}

func decode(contents []byte, o object) error {
	file, err := modelfile.Parse(contents)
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
	o.bind(b)
	return b.Err()
}

// array is an object that is one array.
type array[T modelfile.Element] struct{ values []T }

func (a *array[T]) bind(b *modelfile.Binder) { modelfile.Bind(b, "values", &a.values) }

// transfers is how many objects are moved at once, to hide a store's latency.
const transfers = 8
