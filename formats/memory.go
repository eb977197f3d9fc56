package formats

import (
	"errors"

	"github.com/kith/kith/dataset"
)

// errFull stops the reading once the builder has no room. Read puts the
// builder's refusal in its place.
var errFull = errors.New("there is no room for the nodes")

// addTo adds what is waiting to a builder's own size.
func (w *waiting) addTo(size *dataset.Size) {
	for _, n := range []*nodeTable{w.nodes, w.attributes} {
		if n == nil || len(n.held) == 0 {
			continue
		}
		size.Nodes = max(size.Nodes, n.rows())
		for _, c := range n.held[1:] { // one has the ids
			if n.Numeric(c) {
				size.Numbers++
			} else {
				size.TextBytes += len(n.columns[c].Bytes)
			}
		}
	}
	if m := w.byRow; m != nil {
		size.NamedFeatures, size.FeatureValues = max(size.NamedFeatures, m.cols), max(size.FeatureValues, m.entries.Len())
	}
}

// spare is how many bytes a reader may hold, for a format that cannot be streamed.
func (r *reader) spare() int64 { return max(r.space.Limit()/2, 32<<20) }

// afford fails unless a reader may hold so many bytes.
func (r *reader) afford(bytes int64) error {
	if bytes > r.spare() {
		return &dataset.SizeError{Need: 2 * bytes, Limit: r.Memory}
	}
	return nil
}
