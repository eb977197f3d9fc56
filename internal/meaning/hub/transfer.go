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
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/kith/kith/progress"
)

// The requests are those of huggingface_hub. Its Go counterpart, gomlx/go-huggingface, needs Go 1.27.

// ask fails with fs.ErrNotExist if the hub has no such file.
func (m Model) ask(ctx context.Context, method, name string) (*http.Response, error) {
	endpoint := strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	request, err := http.NewRequestWithContext(ctx, method, fmt.Sprintf("%s/%s/resolve/%s/%s", endpoint, m.Name, m.Revision, name), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity") // so that the length is known
	if token := os.Getenv("HF_TOKEN"); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	if _ = response.Body.Close(); response.StatusCode == http.StatusNotFound {
		return nil, fs.ErrNotExist
	}
	return nil, fmt.Errorf("the hub answers %s", response.Status)
}

// fetch saves a file of the model in dir, checked, and gives the commit that it is of.
func (m Model) fetch(ctx context.Context, name, dir string, report progress.Func) (commit string, err error) {
	head, err := m.ask(ctx, http.MethodHead, name)
	if err != nil {
		return "", err
	}
	defer head.Body.Close()
	// The hub tells of a large file as it redirects to a store, whose own ETag is no checksum.
	checksum := head.Header.Get("ETag")
	for r := head; r != nil; r = r.Request.Response {
		commit, checksum = cmp.Or(r.Header.Get("X-Repo-Commit"), commit), cmp.Or(r.Header.Get("X-Linked-Etag"), checksum)
	}
	if m.Revision = commit; !m.Valid() {
		return "", errors.New("the hub names no commit for it")
	}
	response, err := m.ask(ctx, http.MethodGet, name)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	return commit, save(filepath.Join(dir, name), response, strings.Trim(checksum, `W/"`), report)
}

// save takes a checksum that is a SHA-256 or, for a small file, git's SHA-1.
func save(path string, response *http.Response, checksum string, report progress.Func) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	const stage, megabyte = "downloading the encoder (MB)", 1e6
	total := int(max(response.ContentLength, 0)/megabyte) + 1
	var size int64
	for err == nil {
		report.Report(stage, min(int(size/megabyte), total-1), total)
		var n int64
		n, err = io.CopyN(file, response.Body, megabyte)
		size += n
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) { // the checksum tells of the second
		return err
	}
	report.Report(stage, total, total)

	hash := sha256.New()
	if len(checksum) == 2*sha1.Size {
		hash = sha1.New()
		fmt.Fprintf(hash, "blob %d\x00", size)
	}
	if _, err := io.Copy(hash, io.NewSectionReader(file, 0, size)); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != checksum {
		return cmp.Or(context.Cause(response.Request.Context()), errors.New("it arrived damaged or cut short; try again"))
	}
	return file.Close()
}
