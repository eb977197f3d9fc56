package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/kith/kith/internal/base/atomicfile"
)

// A ticket is a coordinator's note, on its own disk, of where its work is. The work
// itself says which data and settings it is of; see package shard.
type ticket struct {
	Name   string `json:"name"` // of the fit's folder in the store, its task queue and its workflows
	Store  string `json:"store"`
	Shards int    `json:"shards"` // 0 until there are workers

	folder  string // "" if no note is kept
	resumed bool   // an earlier attempt wrote it
	lock    *flock.Flock
}

func randomName() string { return strings.ToLower(rand.Text()[:8]) }

func newFitName() string { return "kith-" + time.Now().UTC().Format("20060102-150405-") + randomName() }

// Nothing else is taken for the name of a folder to delete.
var fitName = regexp.MustCompile(`^kith-\d{8}-\d{6}-[a-z2-7]{8}$`)

// isKept reports whether a later attempt could find the work.
func (t *ticket) isKept() bool { return t.folder != "" }

func (t *ticket) path() string { return filepath.Join(t.folder, "cluster.json") }

// claimTicket gives the one that is in a folder, or else a new one.
func claimTicket(folder string) (*ticket, error) {
	t := &ticket{Name: newFitName(), folder: folder}
	if folder == "" {
		return t, nil
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	t.lock = flock.New(filepath.Join(folder, "cluster.lock"))
	// A file system that has no locks gives an error, and is no reason to stop.
	if locked, err := t.lock.TryLock(); !locked && err == nil {
		return nil, fmt.Errorf("another fit is using %s; wait for it, or choose another output", folder)
	}
	contents, err := os.ReadFile(t.path())
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	if t.Name, t.resumed = "", true; err == nil && (json.Unmarshal(contents, t) != nil || !fitName.MatchString(t.Name) || t.Shards < 0 || t.Shards > MaxShards) {
		err = errors.New("it is damaged")
	}
	if err != nil {
		t.release()
		return nil, fmt.Errorf("cannot resume from %s; delete it to train afresh: %w", t.path(), err)
	}
	return t, nil
}

func (t *ticket) save(ctx context.Context) error {
	if !t.isKept() {
		return nil
	}
	return atomicfile.Write(ctx, t.path(), func(w io.Writer) error { return json.NewEncoder(w).Encode(t) })
}

func (t *ticket) discard() {
	if t.isKept() {
		_ = os.Remove(t.path())
	}
}

// release also removes the folder, if nothing is left in it.
func (t *ticket) release() {
	if t.isKept() {
		_ = t.lock.Unlock()
		_ = os.Remove(t.lock.Path())
		_ = os.Remove(t.folder)
	}
}
