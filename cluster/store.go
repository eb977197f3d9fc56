package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/s3/transfermanager"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	"gocloud.dev/blob/s3blob"
	"gocloud.dev/gcerrors"

	"github.com/kith/kith/internal/base/parallel"
)

// location is where one fit keeps its objects.
type location struct {
	URL    string // of a bucket
	Dir    string // or else a folder that every machine mounts
	Prefix string // the fit's own folder within either
}

// locate reads a store as users write it: a folder, file:///folder, or a URL such
// as s3://bucket/folder.
func locate(store, fit string) (location, error) {
	l := location{Dir: store, Prefix: fit}
	if strings.Contains(store, "://") {
		u, err := url.Parse(store)
		if err != nil {
			return l, fmt.Errorf("the store is not a URL: %w", errors.Unwrap(err)) // which leaves out any password
		}
		if u.User != nil {
			return l, errors.New("the store's URL is sent to Temporal, so it must hold no credentials; set them in the environment")
		}
		if u.Scheme != fileblob.Scheme {
			return locateBucket(u, fit), nil
		}
		if l.Dir, err = folderOf(u); err != nil {
			return l, err
		}
	}
	if l.Dir == "" {
		return l, errors.New("no store was named")
	}
	var err error
	l.Dir, err = filepath.Abs(l.Dir)
	return l, err
}

func folderOf(u *url.URL) (string, error) {
	switch {
	case u.RawQuery != "":
		return "", fmt.Errorf("the store %s is a folder, which takes no options", u)
	case u.Host == "." || u.Host == "..":
		return u.Host + u.Path, nil
	case u.Host != "" && u.Host != "localhost":
		return "", fmt.Errorf("the store %s names a host; write file:///%s%s or a plain path", u, u.Host, u.Path)
	}
	if drive := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(drive) != "" {
		return drive, nil
	}
	return u.Path, nil
}

func locateBucket(u *url.URL, fit string) location {
	prefix := strings.TrimPrefix(strings.Trim(u.Path, "/")+"/"+fit, "/")
	// Objects carry their own checksums, and the SDK would log each read from a
	// store that sends none.
	const validation = "response_checksum_validation"
	if query := u.Query(); u.Scheme == s3blob.Scheme && !query.Has(validation) {
		query.Set(validation, "when_required")
		u.RawQuery = query.Encode()
	}
	u.Path = ""
	return location{URL: u.String(), Prefix: prefix}
}

func (l location) String() string {
	bucket, _, _ := strings.Cut(l.URL, "?")
	return bucket + l.Dir
}

// store is a shard.Store in a blob bucket.
type store struct {
	location
	patience
	bucket *blob.Bucket
	moved  atomic.Int64
}

func (s *store) Moved() int64 { return s.moved.Load() }

const probeKey = "probe"

// A transfer that takes longer has stalled, and would hold up a fit for ever.
const transferTime = 20 * time.Minute

func (s *store) key(name string) string { return strings.TrimSuffix(s.Prefix+"/"+name, "/") }
func (s *store) path(name string) string {
	return filepath.Join(s.Dir, filepath.FromSlash(s.key(name)))
}

func (l location) open(ctx context.Context) (*store, error) {
	s := &store{location: l}
	var err error
	if l.Dir == "" {
		s.bucket, err = blob.OpenBucket(ctx, l.URL)
	} else { // the folder may be on another disk than the temporary files
		s.bucket, err = fileblob.OpenBucket(l.Dir, &fileblob.Options{NoTempDir: true, Metadata: fileblob.MetadataDontWrite})
	}
	if err != nil {
		return nil, s.failure("open", err)
	}
	return s, nil
}

func (s *store) failure(verb string, err error) error {
	if err == nil {
		return nil
	}
	if gcerrors.Code(err) == gcerrors.NotFound && strings.HasPrefix(verb, "read") { // waiting would not bring it
		return fmt.Errorf("cannot %s the store %s: %w", verb, s.location, fs.ErrNotExist)
	}
	if gcerrors.Code(err) != gcerrors.Unknown && errors.Unwrap(err) != nil {
		err = errors.Unwrap(err) // the driver's own words
	}
	return setback{fmt.Errorf("cannot %s the store %s: %w", verb, s.location, err)}
}

func (s *store) Put(ctx context.Context, key string, write func(io.Writer) error) error {
	return s.persist(ctx, func() error { return s.put(ctx, key, write) })
}

func (s *store) put(ctx context.Context, key string, write func(io.Writer) error) error {
	ctx, abandon := context.WithTimeout(ctx, transferTime)
	defer abandon()
	w, err := s.bucket.NewWriter(ctx, s.key(key), &blob.WriterOptions{ContentType: "application/octet-stream", BeforeWrite: s.abortInTime})
	if err != nil {
		return s.failure("write to", err)
	}
	if err := write(meter{w, &s.moved}); err != nil {
		abandon()
		_ = w.Close()
		return s.failure("write to", err)
	}
	return s.failure("write to", w.Close())
}

// abortInTime lets a cancelled upload to S3 delete its parts, which are billed until
// then. Without a FailTimeout the SDK would try that with the cancelled context.
func (s *store) abortInTime(as func(any) bool) error {
	var service *s3.Client
	var uploader *transfermanager.Client
	if s.bucket.As(&service) && as(&uploader) {
		*uploader = *transfermanager.New(service, func(o *transfermanager.Options) {
			o.FailTimeout, o.RequestChecksumCalculation = requestTime, service.Options().RequestChecksumCalculation
		})
	}
	return nil
}

type meter struct {
	io.Writer
	bytes *atomic.Int64
}

func (m meter) Write(p []byte) (int, error) {
	m.bytes.Add(int64(len(p)))
	return m.Writer.Write(p)
}

// openStore checks a store as users write it, and leaves an object by which
// workers can tell that they see the same one.
func openStore(ctx context.Context, name, fit string) (*store, error) {
	l, err := locate(name, fit)
	if err != nil {
		return nil, err
	}
	s, err := l.open(ctx)
	if err != nil {
		return nil, err
	}
	// Some stores would make a mistyped bucket rather than refuse to write to it.
	hasty, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	_, _, err = s.bucket.ListPage(hasty, blob.FirstPageToken, 1, &blob.ListOptions{Prefix: s.Prefix + "/"})
	if err = s.failure("reach", err); err == nil {
		err = s.failure("write to", s.bucket.WriteAll(ctx, s.key(probeKey), []byte(fit), nil))
	}
	if err != nil {
		_ = s.bucket.Close()
		return nil, err
	}
	return s, nil
}

// find checks that an object can be read.
func (s *store) find(ctx context.Context, key string) error {
	return s.Get(ctx, key, func(io.Reader, int64) error { return nil })
}

func (s *store) Get(ctx context.Context, key string, read func(io.Reader, int64) error) error {
	return s.persist(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, transferTime)
		defer cancel()
		r, err := s.bucket.NewReader(ctx, s.key(key), nil)
		if err == nil {
			defer r.Close()
			s.moved.Add(r.Size())
			err = read(r, r.Size())
		}
		return s.failure("read "+key+" from", err)
	})
}

// Remove takes "" for all of the fit's objects.
func (s *store) Remove(ctx context.Context, name string) error {
	if s.Dir != "" { // the bucket would leave the folders behind
		return s.failure("clean", os.RemoveAll(s.path(name)))
	}
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	const pageSize, atOnce = 1000, 16
	var err error
	for page := blob.FirstPageToken; page != nil && err == nil; {
		var objects []*blob.ListObject
		if objects, page, err = s.bucket.ListPage(ctx, page, pageSize, &blob.ListOptions{Prefix: s.key(name) + "/"}); err != nil {
			break
		}
		err = parallel.Try(ctx, atOnce, len(objects), 1, func(_, i, _ int) error {
			if err := s.bucket.Delete(ctx, objects[i].Key); gcerrors.Code(err) != gcerrors.NotFound {
				return err
			}
			return nil
		})
	}
	return s.failure("clean", err)
}
