package meaning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kith/kith/internal/meaning/hub"
	"github.com/kith/kith/progress"
)

// Identity is what a model file records of its encoder.
type Identity struct {
	Name     string `json:"name"`               // on the hub, or a folder's absolute path
	Revision string `json:"revision,omitempty"` // the hub's commit; empty for a folder
	SHA256   string `json:"sha256"`             // of its files
}

// pinned are the encoders that kith knows by a short name.
var pinned = map[string]Identity{
	"english": {
		"sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		"7d5c66341d6bb1ea912fe2f73cb7f87b410e1277ef85b755bf5eb9768ddcdaff",
	},
	"multilingual": {
		"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
		"8094685c1ebee4684132428ace476647359d6b55234da744a5b77fbc26db21de",
	},
}

// Named is the encoder that a user means by a folder, by a short name or by
// OWNER/MODEL[@REVISION] on the hub. The empty name is the default. What is not
// known until the encoder is opened is left empty.
func Named(name string) (Identity, error) {
	if id, ok := pinned[strings.ToLower(cmp.Or(name, "english"))]; ok {
		return id, nil
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		dir, err := filepath.Abs(name)
		return Identity{Name: dir}, err
	}
	model, revision, _ := strings.Cut(name, "@")
	if !strings.Contains(model, "/") {
		model = "sentence-transformers/" + model
	}
	for _, id := range pinned {
		if id.Name == model && cmp.Or(revision, id.Revision) == id.Revision {
			return id, nil
		}
	}
	id := Identity{Name: model, Revision: cmp.Or(revision, "main")}
	if !id.onHub().Valid() {
		return id, fmt.Errorf("the encoder %s is neither a folder nor a name such as english, multilingual or OWNER/MODEL", name)
	}
	return id, nil
}

func (id Identity) onHub() hub.Model { return hub.Model{Name: id.Name, Revision: id.Revision} }

// ErrAbsent is the cause of a failure to open an encoder that is not on this machine.
var ErrAbsent = errors.New("not on this machine")

// Open loads the encoder from its folder or the hub's cache. It never uses the network.
func (id Identity) Open() (*Encoder, error) {
	dir := id.Name
	if id.Revision != "" {
		dir, id.Revision = id.onHub().Cached()
	}
	if !hasAll(dir, weightsFile) && (id.Revision != "" || id.SHA256 != "") {
		return nil, fmt.Errorf("the encoder %s is %w", id.Name, ErrAbsent)
	}
	e, err := load(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot use the encoder %s: %w", id.Name, err)
	}
	if id.SHA256 = cmp.Or(id.SHA256, e.SHA256); id.SHA256 != e.SHA256 {
		return nil, fmt.Errorf("the files in %s are damaged, or not those of the encoder that is needed", dir)
	}
	e.Identity = id
	return e, nil
}

// Fetch is Open, but first downloads a model of the hub that is not in the cache.
func (id Identity) Fetch(ctx context.Context, report progress.Func) (*Encoder, error) {
	if id.Revision == "" {
		return id.Open()
	}
	// Another program may have cached only some of the files.
	if dir, _ := id.onHub().Cached(); hasAll(dir, slices.Concat(neededFiles, []string{modulesFile})...) {
		if e, err := id.Open(); err == nil {
			return e, nil
		}
	}
	commit, err := id.onHub().Download(ctx, hub.Request{Needed: neededFiles, Optional: optionalFiles, Progress: report, Check: id.check})
	if err != nil {
		return nil, fmt.Errorf("cannot download the encoder %s: %w", id.Name, err)
	}
	id.Revision = commit
	return id.Open()
}

// check refuses a download that kith cannot run, before its weights come, or that is not the pinned one.
func (id Identity) check(dir string, whole bool) error {
	if !whole {
		_, err := readConfig(dir)
		return err
	}
	sum, err := digest(dir)
	if err == nil && cmp.Or(id.SHA256, sum) != sum {
		err = errors.New("its files do not have the checksum that kith expects")
	}
	return err
}

func hasAll(dir string, names ...string) bool {
	return dir != "" && !slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err != nil
	})
}
