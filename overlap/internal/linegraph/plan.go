package linegraph

import "github.com/kith/kith/graph"

// plan is how much of the exact method a graph can afford.
type plan struct {
	exactDegree int  // stars of a higher degree are sketched
	width       int  // how many labels a link keeps
	dense       bool // whether it has a column for every label
}

// newPlan keeps whole rows if nothing is sketched and they are short or fit in 200 MB.
func newPlan(g *graph.Graph, labels int) plan {
	highest := 0
	for v := range int32(g.Nodes()) {
		highest = max(highest, g.Degree(v))
	}
	limit := exactDegree(g, highest)
	if highest <= limit && (labels <= 16 || labels*g.Links() <= 16<<20) {
		return plan{limit, labels, true}
	}
	return plan{limit, min(labels, 8), false}
}

// exactDegree is the highest degree whose stars get exact similarities. That is
// every degree if they take up to 512 bytes a link, or 2 GiB. Otherwise it is as
// many as fit in 256 bytes a link, or 96 MB.
func exactDegree(g *graph.Graph, highest int) int {
	const (
		least = 128    // a sketch would be slower and save little
		most  = 16_384 // keeps a star's offsets within int32
	)
	stars := make([]int64, min(highest, most)+1) // by degree
	var values int64
	for v := range int32(g.Nodes()) {
		d := g.Degree(v)
		values += int64(d) * int64(d)
		if d <= most {
			stars[d]++
		}
	}
	links := int64(g.Links())
	if values <= max(128*links, 512<<20) && highest <= most {
		return highest
	}
	budget := max(64*links, 24<<20)
	for d, count := range stars {
		if budget -= count * int64(d) * int64(d); budget >= 0 {
			continue
		}
		// In a dense graph a few stars would take it all, and change nothing.
		if d <= least || 10*total(stars[least+1:d]) < total(stars[d:]) {
			return least
		}
		return d - 1
	}
	return most
}

func total(counts []int64) (sum int64) {
	for _, count := range counts {
		sum += count
	}
	return sum
}

func (p plan) newField(links int) field {
	if p.dense {
		return newDense(links, p.width)
	}
	return newSparse(links, p.width)
}

// Bytes estimates the most memory that Propagate holds beside the graph.
func Bytes(g *graph.Graph, labels int) int64 {
	const (
		perLink = 48 // its two ends, row sum, row of Y and final label, and scratch
		perNode = 64
	)
	p := newPlan(g, labels)
	bytes := perNode * int64(g.Nodes())
	for v := range int32(g.Nodes()) {
		if d := int64(g.Degree(v)); d > int64(p.exactDegree) {
			bytes += d * (4*orders + 1)
		} else {
			bytes += 4 * d * d
		}
	}
	perRow := 8 * p.width
	if p.dense {
		perRow = 4 * p.width
	}
	return bytes + int64(g.Links())*int64(perLink+3*perRow) // a row of F and its two halves
}
