package reading

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading/text"
)

// Scan opens a text file.
func (r *Reader) Scan(path string) (*text.Scanner, error) {
	f, err := text.Open(path)
	if err != nil {
		return nil, err
	}
	start, _ := f.Peek(200)
	for magic, advice := range map[string]string{
		"PK\x03\x04":       "a zip archive; unpack it, or give --format xlsx or npz if it is one of those",
		"PAR1\x15":         "Parquet; name it .parquet, or give --format parquet",
		"\x93NUMPY":        "a NumPy array, where a table was expected; name it .npy, or save it as CSV",
		"\xd0\xcf\x11\xe0": "an old or encrypted Excel workbook; save it as xlsx or CSV",
		"BZh91AY":          "packed with bzip2; unpack it, or use gzip or zstd",
		"\xfd7zXZ":         "packed with xz; unpack it, or use gzip or zstd",
	} {
		if bytes.HasPrefix(start, []byte(magic)) {
			f.Close()
			return nil, fmt.Errorf("%s is %s", f.Name, advice)
		}
	}
	if info, err := f.OS.Stat(); err == nil && path == r.Main && r.Progress != nil && info.Size() > 1<<20 {
		f.Watch(func(read int64) { r.Progress.Report("reading", int(read>>10), int(info.Size()>>10)) })
	}
	r.Found.Meet(Text)
	encoding := r.Encoding
	if encoding == "" {
		encoding = declaredEncoding(start)
	}
	return f.Scan(r.Ctx, encoding)
}

// RandomAccess is a file, or what it unpacks to.
type RandomAccess struct {
	io.ReaderAt
	io.Closer
	Size int64
}

// OpenRandom opens a file to be read at any place, and unpacks it if need be.
func (r *Reader) OpenRandom(path string) (RandomAccess, error) {
	f, err := text.Open(path)
	if err != nil {
		return RandomAccess{}, err
	}
	if info, err := f.OS.Stat(); err == nil && info.Mode().IsRegular() && !f.Packed {
		return RandomAccess{f.OS, f, info.Size()}, nil
	}
	defer f.Close()
	data, err := scratch.ReadAll(r.Space, f)
	if err != nil {
		return RandomAccess{}, text.Plain(f.Name, err)
	}
	return RandomAccess{scratch.Reader(data), io.NopCloser(nil), int64(len(data))}, nil
}

// declaredEncoding gives the encoding that an XML declaration names, if any.
func declaredEncoding(start []byte) (name string) {
	decoder := xml.NewDecoder(bytes.NewReader(start))
	decoder.CharsetReader = func(charset string, input io.Reader) (io.Reader, error) {
		// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
		if !strings.HasPrefix(strings.ToLower(charset), "utf") {
			name = charset
		}
		return input, nil
	}
	decoder.RawToken() //nolint:errcheck // the file need not be XML
	return name
}
