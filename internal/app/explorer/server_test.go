package explorer

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// These requests go straight to the handler, over no connection.
func TestGuards(t *testing.T) {
	s := newSite(t, newSubject(t, 10), Options{Hosts: []string{"Kith.example"}})
	for _, c := range []struct {
		method, host, site, body string
		fromAfar                 bool
		want                     int
	}{
		{host: "localhost:7707", want: 200},
		{host: "127.0.0.1", want: 200},
		{host: "[::1]:7707", want: 200},
		{host: "kith.EXAMPLE:443", want: 200},
		{host: "other.example", want: 403},
		{host: "localhost.example", want: 403},
		{host: "127.0.0.1.example", want: 403},
		{host: "", want: 403},
		{host: "192.0.2.1", want: 403},
		{host: "192.0.2.1", fromAfar: true, want: 200},
		{host: "other.example", fromAfar: true, want: 403},
		{host: "localhost", site: "same-origin", want: 200},
		{host: "localhost", site: "cross-site", want: 403},
		{host: "localhost", method: "POST", want: 405},
		{host: "localhost", body: "q=radio", want: 413},
	} {
		local := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}
		if c.fromAfar {
			local.IP = net.IPv4(192, 0, 2, 2)
		}
		ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, local)
		r, w := httptest.NewRequestWithContext(ctx, c.method, "/api/info", strings.NewReader(c.body)), httptest.NewRecorder()
		r.Host = c.host
		r.Header.Set("Sec-Fetch-Site", c.site)
		if s.ServeHTTP(w, r); w.Code != c.want {
			t.Errorf("%+v: %d %s", c, w.Code, w.Body)
		}
	}
}

// stall takes every searcher, so that searches wait until resume is called.
func stall(s *Server) (resume func()) {
	a := s.enter()
	defer a.requests.Done()
	for range cap(a.searchers) {
		a.searchers <- struct{}{}
	}
	return func() {
		for range cap(a.searchers) {
			<-a.searchers
		}
	}
}

// start makes a request in the background of a synctest bubble, and lets it get as far as it can.
func start(ctx context.Context, s *Server, path string) <-chan *httptest.ResponseRecorder {
	done := make(chan *httptest.ResponseRecorder, 1)
	go func() {
		w := httptest.NewRecorder()
		s.ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost"+path, nil))
		done <- w
	}()
	synctest.Wait()
	return done
}

func inBubble(t *testing.T, test func(t *testing.T, s *Server)) {
	synctest.Test(t, func(t *testing.T) {
		subject := newSubject(t, 10)
		s, err := NewServer(subject, Options{})
		check(t, err)
		defer s.Close()
		test(t, s)
	})
}

func TestSlowSearchTimesOutAndHoldsNothingElseUp(t *testing.T) {
	inBubble(t, func(t *testing.T, s *Server) {
		stall(s)
		began, slow := time.Now(), start(t.Context(), s, "/api/search?q=radio")
		if w := <-start(t.Context(), s, "/api/node?id=n5"); w.Code != http.StatusOK || len(slow) > 0 {
			t.Errorf("beside a slow search, a node gives %d", w.Code)
		}
		if w := <-slow; w.Code != http.StatusServiceUnavailable || time.Since(began) != DefaultTimeout || !strings.Contains(w.Body.String(), "--timeout") {
			t.Errorf("after %v: %d %s", time.Since(began), w.Code, w.Body)
		}
	})
}

func TestAbandonedSearchStopsAndAnotherCallerTakesOver(t *testing.T) {
	inBubble(t, func(t *testing.T, s *Server) {
		resume := stall(s)
		ctx, abandon := context.WithCancel(t.Context())
		abandoned, patient := start(ctx, s, "/api/search?q=radio"), start(t.Context(), s, "/api/search?q=radio")
		abandon()
		if synctest.Wait(); len(abandoned) == 0 || len(patient) > 0 {
			t.Fatal("the abandoned search, and only that, should have ended")
		}
		resume()
		if w := <-patient; w.Code != http.StatusOK {
			t.Errorf("%d %s", w.Code, w.Body)
		}
	})
}

func TestReplacedSubjectOutlivesItsRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var released atomic.Bool
		old := newSubject(t, 10)
		old.Release = func() { released.Store(old.Model.Close() == nil) }
		s, err := NewServer(old, Options{})
		check(t, err)
		defer s.Close()
		resume := stall(s)
		waiting := start(t.Context(), s, "/api/search?q=radio")
		check(t, s.Replace(newSubject(t, 20)))
		fresh := <-start(t.Context(), s, "/api/info")
		if !strings.Contains(fresh.Body.String(), `"nodes":60`) || released.Load() {
			t.Fatalf("released %v; info %s", released.Load(), fresh.Body)
		}
		resume()
		w := <-waiting
		if synctest.Wait(); w.Code != http.StatusOK || !released.Load() || w.Header().Get("Kith-Revision") == fresh.Header().Get("Kith-Revision") {
			t.Errorf("released %v; %d %v", released.Load(), w.Code, w.Header())
		}
	})
}

func TestFollowKeepsTheLastGoodFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "title")
	inBubble(t, func(t *testing.T, s *Server) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		var opened atomic.Int32
		go s.Follow(ctx, NewWatch(path), func(context.Context) (*Subject, error) {
			opened.Add(1)
			title, err := os.ReadFile(path)
			if string(title) == "damaged" {
				return nil, errors.New("damaged")
			}
			subject := newSubject(t, 10)
			subject.Title = string(title)
			return subject, err
		})
		for i, step := range [][2]string{{"second", "second"}, {"damaged", "second"}, {"third", "third"}} {
			check(t, os.WriteFile(path, []byte(step[0]), 0o600))
			time.Sleep(2 * time.Second)
			if w := <-start(ctx, s, "/api/info"); !strings.Contains(w.Body.String(), step[1]) || int(opened.Load()) != i+1 {
				t.Errorf("after %q and %d openings: %.40s", step[0], opened.Load(), w.Body)
			}
		}
	})
}

func TestManyClientsAcrossReplacements(t *testing.T) {
	s := newSite(t, newSubject(t, 20), Options{})
	var clients sync.WaitGroup
	for client := range 32 {
		clients.Go(func() {
			q := fmt.Sprintf("?q=%s&k=%d", topics[client%3], 1+client%4)
			for _, path := range []string{"search" + q, "search/network" + q, "search/1" + q, "search/1/network" + q, "node?id=n5", "communities/network", "complete?prefix=r&name=n"} {
				if status, body, err := fetch(s.url + "/api/" + path); err != nil || status != http.StatusOK {
					t.Errorf("%s: %d %s %v", path, status, body, err)
				}
			}
		})
		if client%4 == 0 {
			next := newSubject(t, 20+client)
			next.Release = func() { next.Model.Close() }
			check(t, s.Replace(next))
		}
	}
	clients.Wait()
}

func TestShutdownFinishesRequestsUnderWay(t *testing.T) {
	s, err := NewServer(newSubject(t, 10), Options{})
	check(t, err)
	defer s.Close()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	closed := make(chan struct{})
	s.routes.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) {
		stop()
		<-closed
	})
	stopped := make(chan error)
	go func() { stopped <- s.Serve(ctx, notifyingListener{listener, closed}) }()
	if status, _, err := fetch("http://" + listener.Addr().String() + "/slow"); status != http.StatusOK {
		t.Errorf("%d %v", status, err)
	}
	check(t, <-stopped)
}

type notifyingListener struct {
	net.Listener
	closed chan struct{}
}

func (l notifyingListener) Close() error {
	defer close(l.closed)
	return l.Listener.Close()
}
