package machine

import (
	"errors"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func TestTheLeastKnownLimitHolds(t *testing.T) {
	unknown := func() (uint64, error) { return 5, errors.New("no container") }
	if got := least(memlimit.Limit(8000), unknown, memlimit.Limit(2000), memlimit.Limit(0)); got != 1800 {
		t.Errorf("got %d, want 1800", got)
	}
}
