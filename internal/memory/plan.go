package memory

import "slices"

// Plan lists what a job takes, in the order in which it takes it.
type Plan struct {
	kept  []Need
	peaks []Need // of each step, with all that is kept by then
}

// Keep adds what stays in memory from here to the job's end.
func (p *Plan) Keep(needs ...Need) {
	p.kept = append(p.kept, needs...)
	p.Step()
}

// Step adds what one step takes at once, and gives back.
func (p *Plan) Step(needs ...Need) {
	p.peaks = append(p.peaks, Sum(slices.Concat(p.kept, needs)...))
}

// Fits reports whether the job can run under a limit; 0 is none.
func (p *Plan) Fits(limit int64) bool { return limit == 0 || p.peak(limit) <= usable(limit) }

// Least is about the lowest limit, from the given one up, under which the job
// fits. It has a little to spare, since data that is read under it may lie differently.
func (p *Plan) Least(limit int64) int64 {
	const mebibyte = 1 << 20
	for limit = max(limit, 1); !p.Fits(limit); {
		limit = p.peak(limit)/7*8 + mebibyte
	}
	return limit + limit/50
}

func (p *Plan) peak(limit int64) (bytes int64) {
	for _, peak := range p.peaks {
		bytes = max(bytes, peak(limit))
	}
	return bytes
}

// usable leaves the collector room to work in.
func usable(limit int64) int64 { return limit / 8 * 7 }
