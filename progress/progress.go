// Package progress defines how long work tells its caller how far it is.
package progress

// Func receives the state of a stage, such as "training": done of total steps.
// A total of 0 means that the length is unknown. It may be called from several
// goroutines at once and should return quickly.
type Func func(stage string, done, total int)

// Report calls f, unless f is nil.
func (f Func) Report(stage string, done, total int) {
	if f != nil {
		f(stage, done, total)
	}
}
