package shard

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"sync"
)

// digest names some work by all that decides its result. So a resumed fit finds
// what it has done, and never takes that of other data or settings for its own.
func digest(values ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(values) // they are plain data
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// digestingStore notes a hash of each object that is put.
type digestingStore struct {
	Store
	mu     sync.Mutex
	hashes map[string][]byte
}

func (s *digestingStore) Put(ctx context.Context, key string, write func(io.Writer) error) error {
	hash := sha256.New()
	err := s.Store.Put(ctx, key, func(w io.Writer) error {
		hash.Reset() // the store may try again
		return write(io.MultiWriter(w, hash))
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hashes[key] = hash.Sum(nil)
	return err
}
