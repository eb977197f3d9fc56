package cluster

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob/memblob"
	"gocloud.dev/blob/s3blob"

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
		if stores[i], err = openStore(t.Context(), dir, fit); err != nil {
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

func TestABucketRemovesWholeFoldersOnly(t *testing.T) {
	s := &store{location: location{URL: "mem://", Prefix: "fit"}, bucket: memblob.OpenBucket(nil)}
	for _, key := range []string{"1/a", "1/b/c", "10/a"} {
		if err := s.Put(t.Context(), key, func(io.Writer) error { return nil }); err != nil {
			t.Fatal(err)
		}
	}
	err := errors.Join(s.Remove(t.Context(), "1"), s.find(t.Context(), "10/a"))
	if gone := s.find(t.Context(), "1/b/c"); err != nil || !errors.Is(gone, fs.ErrNotExist) {
		t.Errorf("got %v, and then %v", err, gone)
	}
}

// S3 bills the parts of an upload until it is completed or aborted.
func TestACancelledUploadIsAborted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var aborted atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Query().Has("uploads"):
			_, _ = io.WriteString(w, "<InitiateMultipartUploadResult><UploadId>7</UploadId></InitiateMultipartUploadResult>")
		case r.Method == http.MethodDelete:
			aborted.Store(r.URL.Query().Get("uploadId") == "7")
		default:
			cancel()
		}
	}))
	defer server.Close()
	service := s3.New(s3.Options{BaseEndpoint: &server.URL, Region: "test", UsePathStyle: true, Credentials: aws.AnonymousCredentials{}})
	bucket, err := s3blob.OpenBucket(ctx, service, "bucket", nil)
	if err != nil {
		t.Fatal(err)
	}
	err = (&store{bucket: bucket}).Put(ctx, "large", func(w io.Writer) error {
		_, err := w.Write(make([]byte, 40<<20))
		return err
	})
	if err == nil || !aborted.Load() {
		t.Errorf("got %v; aborted: %t", err, aborted.Load())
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
