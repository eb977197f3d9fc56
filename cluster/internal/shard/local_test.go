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

func (*memoryStore) Moved() int64 { return 0 }

func newMemoryStore() *memoryStore { return &memoryStore{objects: map[string][]byte{}} }

// inProcess is a coordinator with one worker.
func inProcess(store Store, shards int, worker *Worker) *Coordinator {
	c := &Coordinator{Store: store, Shards: shards, Threads: 1}
	c.Run = func(ctx context.Context, job string, advance Advance) error {
		for step := NoStep; ; {
			if _, err := advance(step, Effort{}); err != nil { // as if the answer were lost
				return err
			}
			var err error
			if step, err = advance(step, Effort{}); err != nil || step == NoStep {
				return err
			}
			if _, err := worker.Do(ctx, store, Task{job, step, 0, 1}); err != nil {
				return err
			}
		}
	}
	return c
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
