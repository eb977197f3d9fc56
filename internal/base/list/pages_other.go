//go:build !linux

package list

// Large makes a slice that is to be read at random.
func Large[T any](n int) []T { return make([]T, n) }
