// Package explorer shows a model's communities in a browser: from a server
// with a JSON API, or from a report, which is the same page with the API's
// answers recorded in it.
//
// The page's source is in web, and go generate bundles it into assets.
package explorer

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

// Options steers a server or a report. The zero value is the default.
type Options struct {
	Hosts   []string      // names to answer to, besides localhost
	Timeout time.Duration // for one request; default DefaultTimeout
	Seed    uint64
	Threads int
	// Note, if set, is told what the operator should know.
	Note func(format string, args ...any)
}

// DefaultTimeout is how long a request may take.
const DefaultTimeout = 30 * time.Second

// Server is the explorer's page and API.
type Server struct {
	options Options
	routes  *http.ServeMux

	mu      sync.Mutex
	current *atlas // nil once closed
	retire  chan struct{}
	atlases sync.WaitGroup
}

// NewServer makes a server of subject. The caller must close it.
func NewServer(subject *Subject, options Options) (*Server, error) {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	if options.Note == nil {
		options.Note = func(string, ...any) {}
	}
	s := &Server{options: options, routes: http.NewServeMux()}
	for pattern, answer := range endpoints {
		s.routes.Handle(pattern, s.handler(answer))
	}
	s.routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = writePage(w, "", nil) // only the connection can fail
	})
	s.routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { s.fail(w, noSuchPath(r)) })
	return s, s.Replace(subject)
}

// Replace shows another subject. Requests under way finish on the old one,
// which is then released.
func (s *Server) Replace(subject *Subject) error {
	started := make(chan error, 1)
	s.atlases.Go(func() {
		if subject.Release != nil {
			defer subject.Release()
		}
		err := withAtlas(subject, s.options, func(a *atlas) error {
			retire := s.swap(a)
			started <- nil
			<-retire
			a.requests.Wait()
			return nil
		})
		if err != nil {
			started <- err
		}
	})
	return <-started
}

// swap retires the current atlas for a, and gives the signal of a's own retirement.
func (s *Server) swap(a *atlas) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		close(s.retire)
	}
	s.current, s.retire = a, make(chan struct{})
	return s.retire
}

// enter gives the current atlas, if any, with one more request counted on it.
func (s *Server) enter() *atlas {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		s.current.requests.Add(1)
	}
	return s.current
}

// Close waits for the requests under way, and releases the subject.
func (s *Server) Close() {
	s.swap(nil)
	s.atlases.Wait()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	if err := s.admit(r); err != nil {
		s.fail(w, err)
		return
	}
	s.routes.ServeHTTP(w, r)
}

// Serve answers on listener until ctx ends, and then gives the requests under
// way a moment to finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	const grace = 3 * time.Second
	server := &http.Server{
		Handler:        s,
		MaxHeaderBytes: 64 << 10,
		ReadTimeout:    10 * time.Second,
		WriteTimeout:   s.options.Timeout + time.Minute,
		IdleTimeout:    2 * time.Minute,
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	_ = server.Shutdown(ctx) // Close cancels what is left
	return nil
}
