//go:build !linux

package mapped

// Elsewhere the system is left to evict clean pages when it wants them.

func dropPages([]byte) {}

func avoidHugePages([]byte) {}
