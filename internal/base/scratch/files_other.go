//go:build !unix

package scratch

import "math"

func openFileLimit() uint64 { return math.MaxUint64 }
