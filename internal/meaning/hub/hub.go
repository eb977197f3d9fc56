// Package hub brings a model's files from the Hugging Face Hub into the cache
// that other programs share. It sends nothing but the names of those files.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kith/kith/progress"
)

// Model is a repository at a commit, a branch or a tag.
type Model struct{ Name, Revision string }

// Valid reports whether the name is OWNER/MODEL, and both it and the revision are safe in a path.
func (m Model) Valid() bool {
	ok, _ := regexp.MatchString(`^\w[\w.-]*/\w[\w.-]*@\w[\w.-]*$`, m.Name+"@"+m.Revision)
	return ok
}

// cacheRoot follows huggingface_hub's rules.
func cacheRoot() string {
	home, _ := os.UserHomeDir()
	caches := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	return cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(cmp.Or(os.Getenv("HF_HOME"), filepath.Join(caches, "huggingface")), "hub"))
}

func (m Model) path(root string, parts ...string) string {
	return filepath.Join(root, "models--"+strings.ReplaceAll(m.Name, "/", "--"), filepath.Join(parts...))
}

// Cached is the folder that the model has or would have in the cache, and the
// commit that its revision stands for there. An invalid model has no folder.
func (m Model) Cached() (dir, commit string) {
	if !m.Valid() {
		return "", m.Revision
	}
	known, _ := os.ReadFile(m.path(cacheRoot(), "refs", m.Revision))
	commit = cmp.Or(strings.TrimSpace(string(known)), m.Revision)
	return m.path(cacheRoot(), "snapshots", commit), commit
}

// Request says what to download.
type Request struct {
	Needed, Optional []string // the last of the needed files comes last
	// Check may refuse the files in a folder, before the last one and once they are whole.
	Check    func(dir string, whole bool) error
	Progress progress.Func
}

// Download brings the files into the cache, and gives their commit. They gather
// in a folder of their own, so the cache gets all of them, checked, or nothing.
func (m Model) Download(ctx context.Context, r Request) (commit string, err error) {
	if !m.Valid() {
		return "", errors.New("that is no name of a model")
	}
	if slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE"))) {
		return "", errors.New("HF_HUB_OFFLINE is set")
	}
	if err := os.MkdirAll(cacheRoot(), 0o777); err != nil {
		return "", err
	}
	stage, err := os.MkdirTemp(cacheRoot(), ".download-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)

	commit, names, err := m.gather(ctx, r, stage)
	if err != nil {
		return "", err
	}
	for _, name := range names {
		to := m.path(cacheRoot(), "snapshots", commit, name)
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return "", err
		}
		if err := os.Rename(filepath.Join(stage, name), to); err != nil {
			return "", err
		}
	}
	if commit == m.Revision {
		return commit, nil
	}
	if err := os.MkdirAll(m.path(cacheRoot(), "refs"), 0o777); err != nil {
		return "", err
	}
	return commit, os.WriteFile(m.path(cacheRoot(), "refs", m.Revision), []byte(commit), 0o666)
}

// gather fetches the files into dir, all of one commit, and lists those that there are.
func (m Model) gather(ctx context.Context, r Request, dir string) (commit string, names []string, err error) {
	last := len(r.Needed) - 1
	for _, name := range slices.Concat(r.Needed[:last], r.Optional, r.Needed[last:]) {
		var report progress.Func
		if name == r.Needed[last] {
			if err := r.Check(dir, false); err != nil {
				return "", nil, err
			}
			report = r.Progress
		}
		commit, err = m.fetch(ctx, name, dir, report)
		switch absent := errors.Is(err, fs.ErrNotExist); {
		case err == nil:
			m.Revision, names = commit, append(names, name)
		case names == nil && ctx.Err() == nil:
			return "", nil, fmt.Errorf("the hub does not have it or cannot be reached; check the name, or give a folder (%w)", err)
		case !absent:
			return "", nil, fmt.Errorf("%s: %w", name, err)
		case slices.Contains(r.Needed, name):
			return "", nil, fmt.Errorf("it has no %s", name)
		}
	}
	return commit, names, r.Check(dir, true)
}
