// Package splitmix makes random numbers from counters (SplitMix64; Steele, Lea
// and Flood, 2014), so that any thread can draw the same ones in any order.
package splitmix

// Step is what a generator adds to its state for each number.
const Step = 0x9e3779b97f4a7c15

// Next is the number that a generator in the given state draws next. States
// that differ in one bit give unrelated numbers.
func Next(state uint64) uint64 {
	x := state + Step
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
