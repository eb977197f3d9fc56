package english

import "testing"

func TestCount(t *testing.T) {
	for want, got := range map[string]string{
		"0 nodes": Count(0, "node"), "1 community": Count(1, "community"), "2,708 communities": Count(2708, "community"),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
