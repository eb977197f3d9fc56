package parallel

// RandomStep is what a generator adds to its state for each number.
const RandomStep = 0x9e3779b97f4a7c15

// Random is the number that a generator in the given state draws next (SplitMix64;
// Steele, Lea and Flood, 2014), so any thread can draw it in any order. States
// that differ in one bit give unrelated numbers.
func Random(state uint64) uint64 {
	x := state + RandomStep
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
