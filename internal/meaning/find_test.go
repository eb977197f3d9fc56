package meaning

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kith/kith/internal/base/fixture"
)

const commit = "0123456789abcdef0123456789abcdef01234567"

// toyHub serves a toy encoder as lab/toy, as the hub does: the weights by a
// redirect to a store that has other ETags. send delivers them.
func toyHub(t *testing.T, send func(w http.ResponseWriter, weights []byte)) (home string, requests *atomic.Int32) {
	dir, requests := fixture.Encoder(t, "radio antenna"), &atomic.Int32{}
	weights, _ := os.ReadFile(filepath.Join(dir, weightsFile))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		contents, _ := os.ReadFile(filepath.Join(dir, path.Base(r.URL.Path)))
		w.Header().Set("X-Repo-Commit", commit)
		switch folder, name := path.Split(r.URL.Path); {
		case name == "store":
			w.Header().Set("ETag", `"stored"`)
			if w.Header().Set("Content-Length", fmt.Sprint(len(weights))); r.Method == http.MethodGet {
				send(w, bytes.Clone(weights))
			}
		case contents == nil || folder != "/lab/toy/resolve/"+commit+"/" && folder != "/lab/toy/resolve/main/":
			http.NotFound(w, r)
		case name == weightsFile:
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(weights)))
			http.Redirect(w, r, "/store", http.StatusFound)
		default:
			w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(contents), contents))))
			_, _ = w.Write(contents)
		}
	}))
	t.Cleanup(server.Close)
	home = t.TempDir()
	for name, value := range map[string]string{"HF_ENDPOINT": server.URL, "HF_HOME": home, "HF_HUB_CACHE": "", "HF_HUB_OFFLINE": "", "HF_TOKEN": ""} {
		t.Setenv(name, value)
	}
	return home, requests
}

func whole(w http.ResponseWriter, weights []byte) { _, _ = w.Write(weights) }

func TestDownloadsOnceAndOnlyWhenAsked(t *testing.T) {
	home, requests := toyHub(t, whole)
	id, _ := Named("lab/toy")
	if _, err := id.Open(); !errors.Is(err, ErrAbsent) || requests.Load() > 0 {
		t.Fatalf("Open gave %v after %d requests", err, requests.Load())
	}
	var finished bool
	e, err := id.Fetch(t.Context(), func(_ string, done, total int) { finished = done == total })
	if err != nil || e.Revision != commit || !finished {
		t.Fatalf("got %+v, %v; progress finished: %v", e, err, finished)
	}
	if !hasAll(filepath.Join(home, "hub", "models--lab--toy"), "refs/main", "snapshots/"+commit+"/"+weightsFile) {
		t.Error("the files are not where huggingface_hub looks")
	}
	requests.Store(0)
	for _, again := range []Identity{id, e.Identity} {
		if same, err := again.Fetch(t.Context(), nil); err != nil || same.Identity != e.Identity || requests.Load() > 0 {
			t.Errorf("the second time gave %v after %d requests", err, requests.Load())
		}
	}

	weights := filepath.Join(home, "hub", "models--lab--toy", "snapshots", commit, weightsFile)
	if err := os.Truncate(weights, 5000); err != nil {
		t.Fatal(err)
	}
	if _, err := e.Fetch(t.Context(), nil); err != nil {
		t.Errorf("a damaged cache was not mended: %v", err)
	}
}

func TestBrokenDownloadsLeaveNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, c := range []struct {
		want string
		id   Identity
		send func(http.ResponseWriter, []byte)
	}{
		{"cut short", Identity{"lab/toy", "main", ""}, func(w http.ResponseWriter, weights []byte) { whole(w, weights[:999]) }},
		{"damaged", Identity{"lab/toy", "main", ""}, func(w http.ResponseWriter, weights []byte) { weights[9999]++; whole(w, weights) }},
		{"checksum that kith expects", Identity{"lab/toy", commit, "other"}, whole},
		{"check the name", Identity{"lab/none", "main", ""}, whole},
		{"no name of a model", Identity{"../..", "main", ""}, whole},
		{"canceled", Identity{"lab/toy", "main", ""}, func(http.ResponseWriter, []byte) { cancel() }},
	} {
		t.Run(c.want, func(t *testing.T) {
			home, _ := toyHub(t, c.send)
			if _, err := c.id.Fetch(ctx, nil); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
			_ = filepath.WalkDir(home, func(name string, entry fs.DirEntry, _ error) error {
				if name != home && entry.Name() != "hub" {
					t.Errorf("%s is left", name)
				}
				return nil
			})
		})
	}
}

func TestNamed(t *testing.T) {
	for name, want := range map[string]Identity{
		"": pinned["english"], "all-MiniLM-L6-v2": pinned["english"], "Multilingual": pinned["multilingual"],
		"lab/toy": {"lab/toy", "main", ""}, "lab/toy@v1.0": {"lab/toy", "v1.0", ""},
		"./absent": {}, "/no/such/folder": {}, "lab/toy@../x": {}, "two words": {},
	} {
		if got, err := Named(name); (err != nil) != (want == Identity{}) || err == nil && got != want {
			t.Errorf("%q is %v, %v; want %v", name, got, err, want)
		}
	}
}

func TestFaultyFoldersAreRefused(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{networkFile, `"bert"`, `"gpt2"`, `kind "gpt2"`},
		{networkFile, `"hidden_size":64`, `"hidden_size":128`, "by 128 floats"},
		{networkFile, `"intermediate_size":64`, `"intermediate_size":6400000000`, "floats"},
		{networkFile, `"num_hidden_layers":1`, `"num_hidden_layers":2000000000`, "lacks encoder.layer.1"},
		{networkFile, `"num_attention_heads":2`, `"num_attention_heads":0`, "make no network"},
		{networkFile, `"gelu"`, `"relu"`, "relu"},
		{modulesFile, "Pooling", "Dense", "module Dense"},
		{tokeniserFile, "BertPreTokenizer", "ByteLevel", "ByteLevel"},
		{tokeniserFile, `"[CLS]",1`, `"[CLS]",999`, "token 999"},
		{weightsFile, "{", "version https", "git lfs"},
		{weightsFile, "\x00\x00\x80\x3f", "\x00\x00\xc0\x7f", "not finite"},
		{weightsFile, "\x00\x00\x80\x3f", "", "cut short"},
	} {
		dir := fixture.Encoder(t, "radio")
		contents, _ := os.ReadFile(filepath.Join(dir, c.file))
		if err := os.WriteFile(filepath.Join(dir, c.file), bytes.Replace(contents, []byte(c.old), []byte(c.new), 1), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := (Identity{Name: dir}).Open(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q: got %v, want %s", c.new, c.old, err, c.want)
		}
	}
}
