package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/s3/transfermanager"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	"gocloud.dev/gcerrors"

	"github.com/kith/kith/internal/base/parallel"
)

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
		return s.failure("clean", os.RemoveAll(filepath.Join(s.Dir, s.key(name))))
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
