package parallel

// Drawn reports whether an unordered pair is in a random sample of the given
// share of all pairs. The key chooses the sample.
func Drawn(key uint64, u, v int32, share float64) bool {
	return int64(Random(key*RandomStep+uint64(min(u, v))<<32+uint64(max(u, v)))>>32) < int64(share*(1<<32))
}
