package hub

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gomlx/go-huggingface/hub"
)

// transfer adds what the client lacks: a context, progress and checksums. It
// takes a file that was cut short for a whole one.
type transfer struct {
	Request
	repo  *hub.Repo
	files []file
	total atomic.Int64 // bytes
}

type file struct {
	name, path string
	checksum   string // SHA-256, or for a small file git's SHA-1
}

// watch runs the transfer, and reports how much has arrived in the folder blobs.
func (t *transfer) watch(ctx context.Context, blobs string) error {
	const stage, unit = "downloading the encoder (MB)", 1e6
	done, total := make(chan error, 1), func() int { return int(t.total.Load()/unit) + 1 }
	go func() { done <- t.run(ctx) }()
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			// The client cannot be stopped. Soon it has either ended, or only writes to a file that it has open.
			select {
			case <-done:
			case <-time.After(time.Second):
			}
			return ctx.Err()
		case err := <-done:
			if err == nil {
				t.Progress.Report(stage, total(), total())
			}
			return err
		case <-tick:
			var arrived int64
			entries, _ := os.ReadDir(blobs)
			for _, entry := range entries {
				if info, err := entry.Info(); err == nil {
					arrived += info.Size()
				}
			}
			if arrived > 0 {
				t.Progress.Report(stage, min(total(), int(arrived/unit)), total())
			}
		}
	}
}

func (t *transfer) run(ctx context.Context) error {
	if err := t.list(); err != nil {
		return err
	}
	for i := range t.files {
		if err := t.describe(ctx, &t.files[i]); err != nil {
			return fmt.Errorf("%s: %w", t.files[i].name, err)
		}
	}
	for i := range t.files {
		f := &t.files[i]
		err := ctx.Err()
		if err == nil {
			f.path, err = t.repo.DownloadFile(f.name)
		}
		if err == nil {
			err = f.verify()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, rootCause(err))
		}
		if left := len(t.files) - 1 - i; left <= 1 {
			if err := t.Check(strings.TrimSuffix(f.path, f.name), left == 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// describe asks for a file's size and checksum, which the hub gives as it
// redirects to the store that has the file.
func (t *transfer) describe(ctx context.Context, f *file) error {
	address, _ := t.repo.FileURL(f.name) // list has seen it work
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, address, nil)
	if err != nil {
		return err
	}
	if token := os.Getenv("HF_TOKEN"); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	client := http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		const mostRedirects = 10
		if next.Response.Header.Get(hub.HeaderXLinkedETag) != "" || len(earlier) > mostRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("the hub answers %s", response.Status)
	}
	size, _ := strconv.ParseInt(response.Header.Get(hub.HeaderXLinkedSize), 10, 64)
	t.total.Add(max(size, response.ContentLength))
	f.checksum = strings.Trim(cmp.Or(response.Header.Get(hub.HeaderXLinkedETag), response.Header.Get("ETag")), `W/"`)
	if _, err := hex.DecodeString(f.checksum); err != nil || f.checksum == "" {
		return errors.New("the hub gives no checksum")
	}
	return nil
}

func (f *file) verify() error {
	contents, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer contents.Close()
	hash := sha256.New()
	if len(f.checksum) == 2*sha1.Size {
		info, err := contents.Stat()
		if err != nil {
			return err
		}
		hash = sha1.New()
		fmt.Fprintf(hash, "blob %d\x00", info.Size())
	}
	if _, err := io.Copy(hash, contents); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != f.checksum {
		return errors.New("it arrived damaged or cut short; try again")
	}
	return nil
}
