package shard

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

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
		return fmt.Errorf("there is no %s", key)
	}
	return read(bytes.NewReader(contents), int64(len(contents)))
}

func (s *memoryStore) List(_ context.Context, folder string) (names []string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range s.objects {
		if name, found := strings.CutPrefix(key, folder+"/"); found {
			names = append(names, name)
		}
	}
	return names, nil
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
	c.Run = func(ctx context.Context, folder string, lead Lead) error {
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error { return lead(ctx, func() {}) })
		group.Go(func() error {
			_, err := worker.Follow(ctx, store, folder, list.Indices[int](c.Shards))
			return err
		})
		return group.Wait()
	}
	return c
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
