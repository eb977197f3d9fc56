package kith_test

import (
	"strings"
	"testing"

	"github.com/kith/kith"
)

func TestOverlapRefusesWhatWouldNotFitInMemory(t *testing.T) {
	d := small(t)
	if _, err := kith.Overlap(t.Context(), d, kith.OverlapOptions{Memory: 1 << 10}); err == nil || !strings.Contains(err.Error(), "MiB of memory") {
		t.Errorf("got %v", err)
	}
	if r, err := kith.Overlap(t.Context(), d, kith.OverlapOptions{Memory: 64 << 20}); err != nil || r.Summary.Communities != 3 {
		t.Errorf("got %+v, %v", r, err)
	}
}
