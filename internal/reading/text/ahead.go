package text

import (
	"context"
	"io"
)

const chunkSize = 128 << 10

// ahead reads, unpacks and decodes on its own goroutine while the caller parses.
type ahead struct {
	ctx     context.Context
	stop    context.CancelFunc
	full    chan chunk
	empty   chan []byte
	current chunk
	used    int
}

type chunk struct {
	data []byte
	err  error
}

// readAhead reads r, and closes source when it ends or the result is closed.
func readAhead(ctx context.Context, r io.Reader, source io.Closer) *ahead {
	const chunks = 4
	a := &ahead{full: make(chan chunk, chunks), empty: make(chan []byte, chunks)}
	a.ctx, a.stop = context.WithCancel(ctx)
	for range chunks {
		a.empty <- nil
	}
	go func() {
		defer source.Close()
		for c := (chunk{}); c.err == nil; a.full <- c {
			select {
			case c.data = <-a.empty:
			case <-a.ctx.Done():
				return
			}
			if c.data == nil {
				c.data = make([]byte, 0, chunkSize)
			}
			for len(c.data) < chunkSize && c.err == nil {
				var n int
				n, c.err = r.Read(c.data[len(c.data):chunkSize])
				c.data = c.data[:len(c.data)+n]
			}
		}
	}()
	return a
}

func (a *ahead) Read(p []byte) (int, error) {
	for a.used == len(a.current.data) {
		if a.current.err != nil {
			return 0, a.current.err
		}
		if a.current.data != nil {
			a.empty <- a.current.data[:0]
		}
		a.current, a.used = chunk{}, 0
		select {
		case a.current = <-a.full:
		case <-a.ctx.Done():
		}
		if err := a.ctx.Err(); err != nil {
			a.current = chunk{err: err}
		}
	}
	n := copy(p, a.current.data[a.used:])
	a.used += n
	return n, nil
}

func (a *ahead) Close() error {
	a.stop()
	return nil
}
