package overlap

import (
	"fmt"

	"github.com/kith/kith/graph"
)

func heldBytes(g *graph.Graph) int64 { return 0 }

func (s settings) afford(need int64) error {
	if s.Memory > 0 && need > s.Memory {
		return fmt.Errorf("this needs %d MiB of memory, and the limit is %d MiB", need>>20, s.Memory>>20)
	}
	return nil
}
