//go:build !linux

package machine

// addressSpace is unknown: macOS and Windows do not enforce `ulimit -v`.
func addressSpace() (uint64, error) { return 0, nil }
