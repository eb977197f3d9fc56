package palette

import "testing"

func TestColoursAreDistinctThenRepeat(t *testing.T) {
	for _, hex := range []func(int) string{Hex, HexOnDark} {
		seen := map[string]bool{}
		for i := -1; i < Size; i++ {
			seen[hex(i)] = true
		}
		if len(seen) != Size+1 || hex(Size+2) != hex(2) {
			t.Errorf("%d distinct colours; %s and %s should be one", len(seen), hex(Size+2), hex(2))
		}
	}
	if got := Hex(0); got != "#0072b2" {
		t.Errorf("the first colour is %s", got)
	}
}
