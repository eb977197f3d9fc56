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

func (s *memoryStore) Get(_ context.Context, key string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	contents, found := s.objects[key]
	if !found {
		return nil, fmt.Errorf("there is no %s", key)
	}
	return bytes.Clone(contents), nil
}

func (s *memoryStore) Remove(_ context.Context, folder string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.objects, func(key string, _ []byte) bool { return strings.HasPrefix(key, folder+"/") })
	return nil
}

// inProcess is a coordinator with one worker, which does each step and finishes
// it so many times.
func inProcess(shards, times int, worker *Worker) *Coordinator {
	store := &memoryStore{objects: map[string][]byte{}}
	return &Coordinator{Store: store, Shards: shards, Threads: 1, Run: func(ctx context.Context, job Job, reached func(int)) error {
		for step := job.From; step < job.Until; step = job.Next(step) {
			for i := range shards * times {
				if err := worker.Do(ctx, store, job, step, i%shards); err != nil {
					return err
				}
			}
			for range times {
				if err := job.Finish(ctx, store, step); err != nil {
					return err
				}
				reached(job.Next(step))
			}
		}
		return nil
	}}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
