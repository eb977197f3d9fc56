package cluster

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"gocloud.dev/blob/fileblob"
	"gocloud.dev/blob/s3blob"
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
