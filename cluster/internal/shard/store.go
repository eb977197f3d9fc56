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
	// Moved is the bytes so far, either way.
	Moved() int64
}

func put(ctx context.Context, store Store, key string, o modelfile.Object) error {
	return store.Put(ctx, key, func(w io.Writer) error { return modelfile.WriteObject(w, o) })
}

func get(ctx context.Context, store Store, key string, o modelfile.Object) error {
	return getInto(ctx, store, key, o, nil)
}

// getInto fetches an object into the heap or, if it is large for a space, into a mapped file.
func getInto(ctx context.Context, store Store, key string, o modelfile.Object, space *scratch.Space) error {
	var contents []byte
	err := store.Get(ctx, key, func(r io.Reader, size int64) (err error) {
		if !space.Keeps(size) {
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
	if err := modelfile.ReadObject(contents, o); err != nil {
		return fmt.Errorf("%s in the store: %w", key, err)
	}
	return nil
}

// array is an object that is one array.
type array[T modelfile.Element] struct{ values []T }

func (a *array[T]) Bind(b *modelfile.Binder) { modelfile.Bind(b, "values", &a.values) }

// transfers is how many objects are moved at once, to hide a store's latency.
const transfers = 8
