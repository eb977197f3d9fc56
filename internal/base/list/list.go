// Package list has the few operations on slices that package slices lacks.
package list

import (
	"cmp"
	"math"
	"slices"
)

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
		return Large[T](n + n/8 + 16)[:n]
	}
	return s[:n]
}

// Pick lists the values at the given positions.
func Pick[T any](values []T, positions []int32) []T {
	return PickInto(make([]T, len(positions)), values, positions)
}

// PickInto is Pick into a slice that it may reuse.
func PickInto[T any](picked, values []T, positions []int32) []T {
	picked = Resize(picked, len(positions))
	for i, at := range positions {
		picked[i] = values[at]
	}
	return picked
}

// First is the first n elements of s, or all if it has fewer.
func First[T any](s []T, n int) []T { return slices.Clip(s[:min(n, len(s))]) }

// SortDown sorts items by falling key, and those with equal keys by their own
// value. It returns items.
func SortDown[T, K cmp.Ordered](items []T, key func(T) K) []T {
	slices.SortFunc(items, func(a, b T) int { return cmp.Or(cmp.Compare(key(b), key(a)), cmp.Compare(a, b)) })
	return items
}

// Ranked lists the positions of keys, that of the largest first and equal ones in order.
func Ranked[K cmp.Ordered](keys []K) []int32 {
	return SortDown(Indices[int32](len(keys)), func(i int32) K { return keys[i] })
}

// Has reports whether an ascending list holds a value.
func Has[T cmp.Ordered](ascending []T, value T) bool {
	_, found := slices.BinarySearch(ascending, value)
	return found
}

// OneIf is 1 or 0. It compiles without a branch, for loops that count or keep
// elements by a condition that could not be predicted.
func OneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Largest is the place of the first of the largest values.
func Largest(values []float32) int32 {
	most := int64(math.MinInt64)
	for i, x := range values {
		// As integers they are compared without a branch, which could not be predicted.
		bits := int32(math.Float32bits(x))
		most = max(most, int64(bits^(bits>>31&math.MaxInt32))<<32|int64(^uint32(i)))
	}
	return ^int32(most)
}

// Median is the upper middle of values, or zero if there are none.
func Median[T cmp.Ordered](values []T) (middle T) {
	if len(values) > 0 {
		middle = slices.Sorted(slices.Values(values))[len(values)/2]
	}
	return middle
}
