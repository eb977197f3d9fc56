package shard

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"strings"
	"sync"
	"testing"

	"github.com/kith/kith/internal/base/list"
)

// memoryStore is a Store in a map.
type memoryStore struct {
	mu      sync.Mutex
	objects map[string][]byte
}

func (s *memoryStore) Put(_ context.Context, key string, write func(io.Writer) error) error {
	var contents bytes.Buffer
	err := write(&contents)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.objects[key] = contents.Bytes()
	return err
}

func (s *memoryStore) Get(_ context.Context, key string, read func(io.Reader, int64) error) error {
	s.mu.Lock()
	contents, found := s.objects[key]
	s.mu.Unlock()
	if !found {
		return fmt.Errorf("%s: %w", key, fs.ErrNotExist)
	}
	return read(bytes.NewReader(contents), int64(len(contents)))
}

func (s *memoryStore) Remove(_ context.Context, name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.objects, func(key string, _ []byte) bool { return key == name || strings.HasPrefix(key, name+"/") })
	return nil
}

func newMemoryStore() *memoryStore { return &memoryStore{objects: map[string][]byte{}} }

// inProcess is a coordinator with one worker.
func inProcess(store Store, shards int, worker *Worker) *Coordinator {
	c := &Coordinator{Store: store, Shards: shards, Threads: 1}
	c.Run = func(ctx context.Context, r *Run) error {
		shards := list.Indices[int](r.Shards)
		for step := r.Next(); step < r.Steps; step++ {
			for _, shard := range shards {
				if _, err := worker.Do(ctx, store, r.Folder, step, shard, shards); err != nil {
					return err
				}
			}
			for range 2 { // as after an answer that was lost
				if _, err := r.Finish(ctx, store, step); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return c
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
