package cluster

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gocloud.dev/blob/memblob"

	"github.com/kith/kith/internal/base/fixture"
)

func TestLocate(t *testing.T) {
	here, _ := os.Getwd()
	const quiet = "response_checksum_validation=when_required"
	for store, want := range map[string]location{
		"a b":                          {Dir: filepath.Join(here, "a b"), Prefix: "fit"},
		"file://./a%20b":               {Dir: filepath.Join(here, "a b"), Prefix: "fit"},
		"s3://bucket":                  {URL: "s3://bucket?" + quiet, Prefix: "fit"},
		"S3://bucket/a/b/?region=moon": {URL: "s3://bucket?region=moon&" + quiet, Prefix: "a/b/fit"},
	} {
		if got, err := locate(store, "fit"); got != want || err != nil {
			t.Errorf("%s: got %#v, %v", store, got, err)
		}
	}
	for store, want := range map[string]string{
		"":                        "no store",
		"file://mnt/shared":       "write file:///mnt/shared",
		"s3://key:secret@bucket":  "no credentials",
		"s3://key:secret@buck et": "not a URL",
	} {
		if _, err := locate(store, "fit"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", store, err, want)
		}
	}
}

func TestAFailedWriteLeavesNoObjectAndCleaningLeavesOthersAlone(t *testing.T) {
	dir := t.TempDir()
	var stores [2]*store
	for i, fit := range []string{"fit", "fit2"} {
		var err error
		if stores[i], err = (location{Dir: dir, Prefix: fit}).open(t.Context()); err != nil {
			t.Fatal(err)
		}
		if err := stores[i].probe(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	broken := errors.New("broken")
	err := stores[0].Put(t.Context(), "half", func(w io.Writer) error {
		_, _ = w.Write([]byte("half"))
		return broken
	})
	if missing := stores[0].find(t.Context(), "half"); !errors.Is(err, broken) || missing == nil {
		t.Errorf("the write gave %v, and the read %v", err, missing)
	}
	if err := stores[0].Remove(t.Context(), ""); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != "fit2" {
		t.Errorf("left %v", left)
	}
}

func TestABucketListsAndRemovesWholeNamesOnly(t *testing.T) {
	s := &store{location{URL: "mem://", Prefix: "fit"}, memblob.OpenBucket(nil)}
	for _, key := range []string{"open/1", "open/10", "open/2/a", "opened/3"} {
		if err := s.Put(t.Context(), key, func(io.Writer) error { return nil }); err != nil {
			t.Fatal(err)
		}
	}
	err := errors.Join(s.Remove(t.Context(), "open/1"), s.Remove(t.Context(), "open/2"))
	if names, listed := s.List(t.Context(), "open"); err != nil || listed != nil || !slices.Equal(names, []string{"10"}) {
		t.Errorf("got %q, %v, %v", names, err, listed)
	}
}

func TestOnlyKithClusterLinksTemporalAndGocloud(t *testing.T) {
	const module = "github.com/kith/kith"
	list := exec.Command(fixture.Program(t, "go"), "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	list.Dir = fixture.Root(t)
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), module+"/cmd/kith ") {
		t.Fatalf("go list gave %v and %q", err, out)
	}
	for line := range strings.Lines(string(out)) {
		name, deps, _ := strings.Cut(strings.TrimPrefix(line, module), " ")
		may := name == "/cluster" || name == "/internal/app/clustercli" || name == "/cmd/kith-cluster"
		for _, heavy := range []string{"go.temporal.io/", "gocloud.dev/"} {
			if strings.Contains(deps, heavy) != may {
				t.Errorf("package %s%s links %s: %t", module, name, heavy, !may)
			}
		}
	}
}
