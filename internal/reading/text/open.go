// Package text opens files, compressed or not, and cuts them into lines and cells.
package text

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Compressed data may unpack to FreeSize bytes plus MaxRatio times its own size.
const (
	FreeSize = 256 << 20
	MaxRatio = 500
)

// ErrBomb reports data that unpacks past the limit.
var ErrBomb = fmt.Errorf("it unpacks to more than %d times its size, which is the limit; unpack it first", MaxRatio)

// Name is what messages call a path.
func Name(path string) string {
	if path == Stdin {
		return "stdin"
	}
	return path
}

// File is a file's bytes, unpacked if they are gzip or zstd.
type File struct {
	*bufio.Reader
	Name   string
	Packed bool
	OS     *os.File
	raw    *counter
	unpack io.Closer
}

// Open opens a file or Stdin.
func Open(path string) (*File, error) {
	f := &File{Name: Name(path), OS: os.Stdin}
	if path != Stdin {
		var err error
		if f.OS, err = os.Open(path); err != nil {
			return nil, Plain(path, err)
		}
	}
	f.raw = &counter{r: f.OS}
	f.Reader = bufio.NewReaderSize(f.raw, 1<<16)
	var unpacked io.ReadCloser
	var err error
	switch magic, _ := f.Peek(4); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		unpacked, err = gzip.NewReader(f.Reader)
	case bytes.Equal(magic, []byte("\x28\xb5\x2f\xfd")):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(f.Reader, zstd.WithDecoderConcurrency(1)); err == nil {
			unpacked = decoder.IOReadCloser()
		}
	default:
		return f, nil
	}
	if err != nil {
		return nil, errors.Join(Plain(f.Name, err), f.Close())
	}
	f.Packed, f.unpack = true, unpacked
	f.Reader = bufio.NewReaderSize(&counter{r: unpacked, packed: f.raw}, 1<<16)
	return f, nil
}

// Watch has f report how many bytes it has read from the disk.
func (f *File) Watch(report func(read int64)) { f.raw.watch = report }

// Close closes the file.
func (f *File) Close() error {
	if f.unpack != nil {
		f.unpack.Close()
	}
	if f.OS == os.Stdin {
		return nil
	}
	return f.OS.Close()
}

// Plain words an error as "name: cause".
func Plain(name string, err error) error {
	if cause := new(fs.PathError); errors.As(err, &cause) {
		err = cause.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%s: the file ends too soon; it may have been cut short", name)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// counter counts the bytes read, and limits them if they come from packed ones.
type counter struct {
	r      io.Reader
	n      int64
	packed *counter
	watch  func(int64)
}

func (c *counter) Read(p []byte) (int, error) {
	if c.packed != nil && c.n > FreeSize+MaxRatio*c.packed.n {
		return 0, ErrBomb
	}
	n, err := c.r.Read(p)
	if c.n += int64(n); c.watch != nil && n > 0 {
		c.watch(c.n)
	}
	return n, err
}

// Scan takes over f, to read it as text: in the encoding that its byte-order
// mark gives, else the named one, else UTF-8.
func (f *File) Scan(ctx context.Context, encoding string) (*Scanner, error) {
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			f.Close()
			return nil, fmt.Errorf("--encoding %q is unknown; try windows-1252, latin1, utf-16le, shift_jis or gbk", encoding)
		}
		if named != unicode.UTF8 { // whose decoder would hide bad bytes
			decoder = named.NewDecoder()
		}
	}
	ahead := readAhead(ctx, transform.NewReader(f, unicode.BOMOverride(decoder)), f)
	s := NewScanner(f.Name, ahead)
	s.closer = ahead
	return s, nil
}
