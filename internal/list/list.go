// Package list has the few operations on slices that package slices lacks.
package list

// Indices lists 0 to n-1.
func Indices[T int | int32 | int64](n int) []T { return Number(make([]T, n)) }

// Number sets each element of s to its own index, and returns s.
func Number[T int | int32 | int64](s []T) []T {
	for i := range s {
		s[i] = T(i)
	}
	return s
}

// Resize gives s the length n and unspecified contents. It reallocates with
// room to spare, so that jobs of a like size allocate nothing.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/8+16)
	}
	return s[:n]
}

// Pick lists the values at the given positions.
func Pick[T any](values []T, positions []int32) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = values[at]
	}
	return picked
}
