package kith

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/atomicfile"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/internal/modelfile"
)

// checkpointFolder is a learn.Store. Its files are named by a hash of all that
// training depends on, so a fit of other data never takes them for its own.
type checkpointFolder struct {
	dir string
	// fingerprint reads every feature, so it waits until a fit proves long.
	fingerprint func() ([]byte, error)
}

const checkpointExtension = ".kith-state"

func newCheckpointFolder(dir string, task *learn.Task) *checkpointFolder {
	return &checkpointFolder{dir, sync.OnceValues(func() ([]byte, error) {
		var b modelfile.Binder
		modelfile.BindGraph(&b, "graph", task.Graph)
		modelfile.BindCover(&b, "seeds", &task.Seeds)
		if task.Val != nil {
			modelfile.BindCover(&b, "val", &task.Val)
		}
		if sparse := task.Features.Sparse; sparse != nil {
			modelfile.BindSparse(&b, "sparse", sparse, sparse.Cols)
		}
		if task.Features.Dense != nil {
			modelfile.BindMatrix(&b, "dense", &task.Features.Dense)
		}
		if profile := task.Views[learn.Profile].Dense; profile != nil {
			modelfile.BindMatrix(&b, "profile", &profile)
		}
		hash := sha256.New()
		err := modelfile.Write(hash, kernel.Path(), b.Tensors())
		return hash.Sum(nil), err
	})}
}

func (f *checkpointFolder) path(key string) (string, error) {
	fingerprint, err := f.fingerprint()
	hash := sha256.Sum256(append([]byte(key), fingerprint...))
	return blockFolder(f.dir).path(hash[:]), err
}

func (f *checkpointFolder) Load(key string) (saved learn.Snapshot, err error) {
	if _, err := os.Stat(f.dir); errors.Is(err, fs.ErrNotExist) {
		return saved, nil
	}
	path, err := f.path(key)
	if err != nil {
		return saved, err
	}
	contents, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return saved, nil
	}
	if err == nil {
		saved.State = &gnn.State{}
		err = modelfile.ReadObject(contents, learn.StateFile(saved.State, &saved.History))
	}
	if err != nil {
		return learn.Snapshot{}, fmt.Errorf("cannot resume from %s; delete it to train afresh: %w", path, err)
	}
	return saved, nil
}

func (f *checkpointFolder) Save(ctx context.Context, key string, s learn.Snapshot) error {
	path, err := f.path(key)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return err
	}
	return atomicfile.Write(ctx, path, func(w io.Writer) error { return modelfile.WriteObject(w, learn.StateFile(s.State, &s.History)) })
}

// blockFolder is the folder of checkpoints, as the encoding of text uses it.
type blockFolder string

func (dir blockFolder) path(key []byte) string {
	return filepath.Join(string(dir), fmt.Sprintf("%x%s", key[:16], checkpointExtension))
}

func (dir blockFolder) Read(key []byte) []byte {
	block, _ := os.ReadFile(dir.path(key)) // what cannot be read is encoded again
	return block
}

func (dir blockFolder) Write(ctx context.Context, key, block []byte) error {
	if err := os.MkdirAll(string(dir), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(ctx, dir.path(key), func(w io.Writer) error { _, err := w.Write(block); return err })
}

// RemoveCheckpoints deletes what fits saved in FitOptions.Checkpoints, and the
// folder if nothing else is in it. Call it once the model is safe.
func RemoveCheckpoints(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.Contains(entry.Name(), checkpointExtension) { // half-written ones too
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	if len(entries) > 0 {
		_ = os.Remove(dir)
	}
}
