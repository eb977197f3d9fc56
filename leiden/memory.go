package leiden

import "github.com/kith/kith/internal/base/parallel"

// Bytes is the most memory that Find takes besides the graph. It has two
// contractions of the graph at once, which may each be as large as the graph; with
// clear communities they are far smaller.
func (o Options) Bytes(nodes, links int, weighted bool) int64 {
	perLink := int64(36)
	if weighted {
		perLink += 8
	}
	return perLink*int64(links) + (126+30*int64(min(parallel.Workers(o.Threads), 8)))*int64(nodes)
}
