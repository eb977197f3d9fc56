package kith_test

import (
	"bytes"
	"errors"
	"reflect"
	"sync"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/search"
)

func TestASavedModelAnswersAndSavesTheSame(t *testing.T) {
	d := small(t)
	fitted := fit(t, d, quick)
	path, contents := saved(t, fitted)
	opened, err := kith.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	for _, o := range []kith.SearchOptions{{}, {Paper: true}, {Method: search.Groups}, {Method: search.Core, K: 2}} {
		want, wantErr := fitted.Search(t.Context(), d.Labels.Names[0], o)
		got, err := opened.Search(t.Context(), d.Labels.Names[0], o)
		if err := errors.Join(wantErr, err); err != nil {
			t.Fatal(err)
		}
		if len(got.Communities) == 0 || !reflect.DeepEqual(got.Communities, want.Communities) {
			t.Errorf("%+v: got %d communities, want %d and the same", o, len(got.Communities), len(want.Communities))
		}
	}
	if _, again := saved(t, opened); !bytes.Equal(again, contents) {
		t.Error("saving an opened model changed it")
	}
}

func TestCloseDuringSearches(t *testing.T) {
	path, _ := saved(t, fit(t, small(t), quick))
	m, err := kith.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	var searching, done sync.WaitGroup
	for range 8 {
		searching.Add(1)
		done.Go(func() {
			first, err := m.Search(t.Context(), "", kith.SearchOptions{})
			searching.Done()
			for err == nil {
				_, err = m.Search(t.Context(), "", kith.SearchOptions{})
			}
			// A result outlives the mapping.
			if !errors.Is(err, kith.ErrClosed) || first.Communities[0].Members[0].ID[0] == 0 {
				t.Errorf("got %v", err)
			}
		})
	}
	searching.Wait()
	if err := errors.Join(m.Close(), m.Close()); err != nil {
		t.Error(err)
	}
	done.Wait()
}

func TestAnIndexSearchesButCannotBeSaved(t *testing.T) {
	m, err := kith.Index(t.Context(), small(t), 0)
	if err != nil {
		t.Fatal(err)
	}
	if r, err := m.Search(t.Context(), "", kith.SearchOptions{Method: search.Groups}); err != nil || len(r.Communities) == 0 {
		t.Errorf("got %+v, %v", r, err)
	}
	if err := m.Save(t.Context(), t.TempDir()+"/m.kith"); !errors.Is(err, kith.ErrUntrained) {
		t.Errorf("got %v", err)
	}
}
